"""A record: the comments and graph of one sentence, as they came."""

import re
from bisect import bisect_right
from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING

from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import format_graph
from amrtool.corpus.positions import Positions
from amrtool.corpus.support import parse_support
from amrtool.corpus.syntax import GraphError, parse

if TYPE_CHECKING:
    import penman

# What stands for a graph that could not be made. Its record says so with `::placeholder`.
PLACEHOLDER = "(a / amr-empty)"

# Values that quote a sentence or a graph run to the end of their line. Others stop at the next key.
_METADATA_LINE = re.compile(r"^[^\S\n]*#+[^\S\n]*(::.*)", re.MULTILINE)
_RUN_ON = re.compile(r"\n\s*+(?=[^#\s])")
_FIELD = re.compile(r"::(snt|tok|support)(?!\S)(.*)|::(\S+)((?:[^\S\n]++(?!::)\S++)*)")
_NEAR = 4096  # up to this offset, counting lines is quicker than indexing them


def joined_sentences(comments: str) -> str:
    """Above a graph, a line that is no comment is the rest of the sentence."""
    return _RUN_ON.sub(" ", comments)


def read_fields(comments: str) -> list[tuple[str, str]]:
    """Return the `::key value` pairs in comment lines."""
    lines = "\n".join(_METADATA_LINE.findall(joined_sentences(comments)))
    return [
        (text_key or key, (text or value).strip())
        for text_key, text, key, value in _FIELD.findall(lines)
    ]


def without_fields(comments: str, keys: Container[str]) -> str:
    """Take some `::key value` pairs out of comment lines, and drop the lines that this empties."""

    def kept(line: str) -> str:
        if not _METADATA_LINE.match(line):
            return line
        text = line.rstrip("\n")
        rest = _FIELD.sub(lambda pair: "\0" if (pair[1] or pair[3]) in keys else pair[0], text)
        rest = re.sub(r"\s*\0\s*$|\0\s*", "", rest)
        return rest + line[len(text) :] if "::" in rest else ""

    return "".join(map(kept, re.findall(r".+\n?|\n", comments)))


def metadata_lines(metadata: Mapping[str, str | None]) -> str:
    return "".join(f"# ::{key} {value}\n" for key, value in metadata.items() if value)


@lru_cache(maxsize=1)  # a record's findings are located together
def _line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


def position(text: str, offset: int, line: int, column: int) -> tuple[int, int]:
    """Return the line and column of an offset in a text that begins at `line` and `column`."""
    if breaks := text.count("\n", 0, offset):
        return line + breaks, offset - text.rfind("\n", 0, offset)
    return line, column + offset


@dataclass(slots=True, unsafe_hash=True)
class Record:
    """The records' texts, joined, are their file. The graph starts at `text[start]`.

    The metadata and the graph are each read once, when they are first asked for.
    """

    text: str
    start: int
    file: str = "<string>"
    number: int = 1
    line: int = 1
    column: int = 1
    _metadata: dict[str, str] | None = field(default=None, init=False, compare=False)
    _parsed: Graph | GraphError | None = field(default=None, init=False, compare=False)

    def __reduce__(self) -> tuple[type["Record"], tuple[str, int, str, int, int, int]]:
        return type(self), (self.text, self.start, self.file, self.number, self.line, self.column)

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
        """A repeated key keeps its first value."""
        if self._metadata is None:
            fields = read_fields(self.text[: self.start])
            self._metadata = dict(fields)
            if len(self._metadata) < len(fields):
                self._metadata.update(reversed(fields))
        return self._metadata

    @property
    def graph_text(self) -> str:
        return self.text[self.start :]

    @property
    def id(self) -> str | None:
        return self.metadata.get("id") or None

    @property
    def sentence(self) -> str | None:
        return self.metadata.get("snt") or self.metadata.get("tok") or None

    @property
    def support(self) -> dict[tuple[str, str, str], float]:
        """The share of the vote for each (variable, role, target), from `merge --support`."""
        return parse_support(self.metadata.get("support", ""))

    @property
    def is_placeholder(self) -> bool:
        return "::placeholder" in self.text and "placeholder" in self.metadata

    def _parse(self) -> Graph | GraphError:
        if self._parsed is None:
            try:
                self._parsed = parse(self.text, self.start)
            except GraphError as error:
                self._parsed = error.with_traceback(None)
        return self._parsed

    def graph(self) -> Graph:
        """Return the graph, or raise `GraphError`."""
        if isinstance(parsed := self._parse(), GraphError):
            raise parsed
        return parsed

    @property
    def error(self) -> GraphError | None:
        return parsed if isinstance(parsed := self._parse(), GraphError) else None

    @property
    def problem(self) -> str | None:
        """Where and why the record cannot be read."""
        error = self.error
        return f"{self.place(error.offset)}: {error.rule}: {error}" if error else None

    @property
    def usable_graph(self) -> Graph | None:
        """The graph, or None for a failed parse: one that is unreadable or a placeholder."""
        return None if self.error or self.is_placeholder else self.graph()

    def positions(self) -> Positions:
        return Positions(self.text, self.start, self.graph())

    def to_penman(self) -> "penman.Graph":
        """Return the graph and its metadata as the penman library holds them."""
        import penman

        graph = penman.decode(format_graph(self.graph(), None))
        graph.metadata = dict(self.metadata)
        return graph

    def __repr__(self) -> str:
        text = " ".join(self.graph_text.split())
        return f"<Record {self.id or self.number}: {text[:60]}{'...' if len(text) > 60 else ''}>"

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column in the file of an offset in the text."""
        if offset < _NEAR:
            return position(self.text, offset, self.line, self.column)
        starts = _line_starts(self.text)
        index = bisect_right(starts, offset) - 1
        return self.line + index, offset - starts[index] + (1 if index else self.column)

    def place(self, offset: int | None = None) -> str:
        line, column = self.position(self.start if offset is None else offset)
        return f"{self.file}:{line}:{column}"

    def with_graph(self, graph_text: str) -> "Record":
        """Put another graph under the same comments, keeping the blank lines after it."""
        comments, old = self.text[: self.start], self.text[self.start :]
        if not old:
            comments, old = comments.rstrip() + "\n", comments[len(comments.rstrip()) :]
        text = comments + graph_text + old[len(old.rstrip()) :]
        return replace(self, text=text, start=len(comments))

    def with_metadata(self, metadata: Mapping[str, str | None]) -> "Record":
        """Add lines just above the graph, in place of earlier lines for the same keys."""
        head = self.text[: self.start]
        indent = head[len(head.rstrip(" \t")) :] if self.start < len(self.text) else ""
        keys = "|".join(map(re.escape, metadata))
        kept = re.sub(rf"(?m)^# ::(?:{keys})(?: (?!.* ::).*)?\n", "", head).rstrip()
        comments = (kept and kept + "\n") + metadata_lines(metadata) + indent
        return replace(self, text=comments + self.graph_text, start=len(comments))
