"""A record: the comments and graph of one sentence, as they came."""

import re
from bisect import bisect_right
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import format_graph
from amrtool.corpus.support import parse_support
from amrtool.corpus.syntax import GraphError, parse

if TYPE_CHECKING:
    import penman

# What stands for a graph that could not be made. Its record says so with `::placeholder`.
PLACEHOLDER = "(a / amr-empty)"

# Values that quote a sentence or a graph run to the end of their line. Others stop at the next key.
_METADATA_LINE = re.compile(r"^[^\S\n]*#+[^\S\n]*(::.*)", re.MULTILINE)
_RUN_ON = re.compile(r"\n\s*+(?=[^#\s])")
_FIELD = re.compile(r"::(snt|tok|support)(?!\S)(.*)|::(\S+)((?:\s++(?!::)\S++)*)")
_NEAR = 4096  # up to this offset, counting lines is quicker than indexing them


def joined_sentences(comments: str) -> str:
    """Above a graph, a line that is no comment is the rest of the sentence."""
    return _RUN_ON.sub(" ", comments)


def read_fields(comments: str) -> list[tuple[str, str]]:
    """Return the `::key value` pairs in comment lines."""
    comments = joined_sentences(comments)
    return [
        (text_key or key, (text or value).strip())
        for line in _METADATA_LINE.findall(comments)
        for text_key, text, key, value in _FIELD.findall(line)
    ]


def read_metadata(comments: str) -> dict[str, str]:
    """A repeated key keeps its first value."""
    metadata: dict[str, str] = {}
    for key, value in read_fields(comments):
        metadata.setdefault(key, value)
    return metadata


def without_fields(comments: str, keys: Container[str]) -> str:
    """Take some `::key value` pairs out of comment lines, and drop the lines that this empties."""

    def kept(line: str) -> str:
        if not _METADATA_LINE.match(line):
            return line
        text = line.rstrip("\n")
        rest = _FIELD.sub(lambda field: "\0" if (field[1] or field[3]) in keys else field[0], text)
        rest = re.sub(r"\s*\0\s*$|\0\s*", "", rest)
        return rest + line[len(text) :] if "::" in rest else ""

    return "".join(map(kept, re.findall(r".+\n?|\n", comments)))


def metadata_lines(metadata: Mapping[str, str | None]) -> str:
    return "".join(f"# ::{key} {value}\n" for key, value in metadata.items() if value)


@lru_cache(maxsize=1)  # a record's findings are located together
def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


class Record(NamedTuple):
    """The records' texts, joined, are their file. The graph starts at `text[start]`."""

    text: str
    start: int
    file: str = "<string>"
    number: int = 1
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        """Return the text with the one blank line that other tools need after it."""
        return self.text.lstrip("\n").rstrip() + "\n\n"

    @classmethod
    def of(cls, metadata: Mapping[str, str | None], graph_text: str) -> "Record":
        return cls.under(metadata_lines(metadata), graph_text)

    @classmethod
    def under(cls, comments: str, graph_text: str) -> "Record":
        return cls(f"{comments}{graph_text}\n", len(comments))

    @property
    def metadata(self) -> dict[str, str]:
        return read_metadata(self.text[: self.start])

    @property
    def id(self) -> str | None:
        return self.metadata.get("id") or None

    @property
    def sentence(self) -> str | None:
        return sentence_of(self.metadata)

    @property
    def support(self) -> dict[tuple[str, str, str], float]:
        """The share of the vote for each (variable, role, target), from `merge --support`."""
        return parse_support(self.metadata.get("support", ""))

    @property
    def is_placeholder(self) -> bool:
        return "::placeholder" in self.text and "placeholder" in self.metadata

    def graph(self) -> Graph:
        """Parse the graph, or raise `GraphError`."""
        return parse(self.text, self.start)

    def to_penman(self) -> "penman.Graph":
        """Return the graph and its metadata as the penman library holds them."""
        import penman

        graph = penman.decode(format_graph(self.graph(), None))
        graph.metadata = self.metadata
        return graph

    def __repr__(self) -> str:
        text = " ".join(self.text[self.start :].split())
        return f"<Record {self.id or self.number}: {text[:60]}{'...' * (len(text) > 60)}>"

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column in the file of an offset in the text."""
        if offset < _NEAR:
            breaks, column = (
                self.text.count("\n", 0, offset),
                offset - self.text.rfind("\n", 0, offset),
            )
            return self.line + breaks, column + (0 if breaks else self.column - 1)
        starts = _line_starts(self.text)
        index = bisect_right(starts, offset) - 1
        return self.line + index, offset - starts[index] + (1 if index else self.column)

    def place(self, offset: int | None = None) -> str:
        line, column = self.position(self.start if offset is None else offset)
        return f"{self.file}:{line}:{column}"

    def describe(self, error: GraphError) -> str:
        return f"{self.place(error.offset)}: {error.rule}: {error}"

    def with_graph(self, graph_text: str) -> "Record":
        """Put another graph under the same comments, keeping the blank lines after it."""
        comments, old = self.text[: self.start], self.text[self.start :]
        if not old:
            comments, old = comments.rstrip() + "\n", comments[len(comments.rstrip()) :]
        text = comments + graph_text + old[len(old.rstrip()) :]
        return self._replace(text=text, start=len(comments))

    def with_metadata(self, metadata: Mapping[str, str | None]) -> "Record":
        """Add lines just above the graph, in place of earlier lines for the same keys."""
        head = self.text[: self.start]
        indent = head[len(head.rstrip(" \t")) :] if self.start < len(self.text) else ""
        keys = "|".join(map(re.escape, metadata))
        kept = re.sub(rf"(?m)^# ::(?:{keys})(?: (?!.* ::).*)?\n", "", head).rstrip()
        comments = (kept and kept + "\n") + metadata_lines(metadata) + indent
        return self._replace(text=comments + self.text[self.start :], start=len(comments))


def sentence_of(metadata: Mapping[str, str]) -> str | None:
    return metadata.get("snt") or metadata.get("tok") or None
