"""A file in chunks of whole records, which workers can split on their own."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from amrtool.corpus.record import Record, position
from amrtool.corpus.splitter import split_records

_LONG = 1 << 22  # characters with no sure boundary, after which the splitter must find one
# A record surely ends at a graph's last line, if an id, a sentence or a bare graph comes next.
_BOUNDARY = re.compile(r"(?m)^(?:[ \t]+:\w|\(\w+ /)[^\n#]*\)\n++(?=# ::(?:id|snt|tok) |\(\w+ /)")
# Nearly all records look like this, and need no closer reading: comments, then one graph whose
# further lines are indented roles.
_PLAIN_RECORD = re.compile(
    r"((?:#.*+\n)*+)\(\w++ /.*+(?:\n[ \t]++:\w.*+)*+(?<=\))\n++"
    r"(?=# ::(?:id|snt|tok) |\(\w+ /|\Z)"
)
_SECOND_GRAPH = re.compile(r"\)[ \t]*+\(")


@dataclass(frozen=True)
class Chunk:
    """Its records are numbered from 1."""

    text: str
    file: str
    line: int = 1
    column: int = 1

    def __iter__(self) -> Iterator[Record]:
        return self.records()

    def records(self, number: int = 1) -> Iterator[Record]:
        text, line, column, at = self.text, self.line, self.column, 0
        while at < len(text):
            found = _PLAIN_RECORD.match(text, at)
            if found and _is_one_record(found[0], found[1]):
                yield Record(found[0], len(found[1]), self.file, number, line, column)
                number += 1
            else:
                found = _BOUNDARY.search(text, at)
                part = text[at : found.end() if found else None]
                for record in split_records(part, self.file, number, line, column):
                    yield record
                    number += 1
            end = found.end() if found else len(text)
            line, column, at = line + text.count("\n", at, end), 1, end


def _is_one_record(text: str, comments: str) -> bool:
    most_uses = max(comments.count("::id"), comments.count("::snt"), comments.count("::tok"))
    start = len(comments)
    return most_uses < 2 and text.find("#", start) < 0 and not _SECOND_GRAPH.search(text, start)


def chunks_of(blocks: Iterable[str], file: str) -> Iterator[Chunk]:
    """Cut text, given in blocks of whole lines, between records."""
    held, line, column = "", 1, 1
    for block in blocks:
        held += block
        if cut := _last_boundary(Chunk(held, file, line, column), len(block)):
            yield Chunk(held[:cut], file, line, column)
            line, column = position(held, cut, line, column)
            held = held[cut:]
    yield Chunk(held, file, line, column)


def _last_boundary(chunk: Chunk, fresh: int) -> int:
    """Only the last `fresh` characters have not been searched yet."""
    text = chunk.text
    for window in (4096, fresh + 4096):
        ends = [found.end() for found in _BOUNDARY.finditer(text, max(0, len(text) - window))]
        for start, end in reversed(list(pairwise([0, *ends]))):
            # A bare graph stays beside a record with metadata, of which it may be a stray part.
            if text[end] == "#" or text.find("::", start, end) < 0:
                return end
    if len(text) // _LONG > (len(text) - fresh) // _LONG:
        return sum(len(record.text) for record in list(chunk)[:-1])
    return 0


def records_in(chunks: Iterable[Chunk]) -> Iterator[Record]:
    number = 0
    for chunk in chunks:
        for record in chunk.records(number + 1):
            number = record.number
            yield record
