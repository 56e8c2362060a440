"""Records from files and pipes."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from amrtool.corpus.answers import without_fences
from amrtool.corpus.chunks import Chunk, chunks_of, records_in
from amrtool.corpus.folders import files_in, is_folder
from amrtool.corpus.formats.detection import refuse_other_format, with_head
from amrtool.corpus.record import Record
from amrtool.corpus.splitter import MAX_HELD
from amrtool.errors import AmrToolError

FileName = str | os.PathLike[str]
Source = FileName | Iterable[Record]
STDIN = "-"

_UNREAD_FORMATS = {
    "XML": rb"\s*<(\?xml|!DOCTYPE|amrset)",
    "Parquet": rb"PAR1\x15",
    "a workbook or a zip archive": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "MRP": rb'\{(?=.*"tops":)(?=.*"nodes":)(?!.*\(\w+ / )',
}


@dataclass(frozen=True)
class NamedSource:
    """A system's input, with the name that the user gave it."""

    name: str
    source: Source

    def __iter__(self) -> Iterator[Record]:
        return records_of(self.source)


def display_name(path: FileName) -> str:
    return "<stdin>" if path == STDIN else os.fspath(path)


def read(path: FileName) -> Iterator[Record]:
    """Yield the records of a file, a `.gz` file, a folder or, for `-`, standard input."""
    if is_folder(path):
        return read_all(files_in(os.fspath(path)))
    return read_penman(read_blocks(path), display_name(path))


def read_penman(blocks: Iterable[str], name: str) -> Iterator[Record]:
    return records_in(penman_chunks(blocks, name))


def penman_chunks(blocks: Iterable[str], name: str) -> Iterator[Chunk]:
    """Cut blocks of whole lines between records, refusing the formats that need converting."""
    head, blocks = with_head(blocks)
    refuse_other_format(head, name)
    yield from chunks_of(map(without_fences, blocks), name)


def records_of(source: Source) -> Iterator[Record]:
    """Yield the records of a file, or those given, refusing none at all."""
    name, record = "<records>", None
    if isinstance(source, str | os.PathLike):
        name, source = display_name(source), read(source)
    for record in source:
        yield record
    if record is None:
        raise AmrToolError(f"{name}: no graphs")


def read_all(sources: Iterable[Source]) -> Iterator[Record]:
    for source in sources:
        yield from records_of(source)


def read_string(text: str | bytes, name: str = "<string>") -> list[Record]:
    """Return the records in a string."""
    data = text.encode() if isinstance(text, str) else text
    return list(read_penman(_decode(io.BytesIO(data), name), name))


def read_blocks(path: FileName) -> Iterator[str]:
    """Yield a file's text in blocks of whole lines, with plain line ends."""
    name = display_name(path)
    if name.endswith(".gz"):
        import gzip
        import zlib

        try:
            with gzip.open(path) as unzipped:
                yield from _decode(unzipped, name)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise AmrToolError(f"{name}: damaged or truncated gzip file: {error}") from None
        return
    if path == STDIN and (sys.stdin is None or sys.stdin.isatty()):
        raise AmrToolError("no input: name a file, or pipe one in")
    with nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb") as stream:
        yield from _decode(stream, name)


def _refuse_by_signature(start: bytes, name: str) -> None:
    for kind, signature in _UNREAD_FORMATS.items():
        if re.match(signature, start):
            raise AmrToolError(
                f"{name}: this is {kind}, which amrtool does not read; "
                "export the graphs as PENMAN, CSV or JSON Lines"
            )


def _decode(stream: Any, name: str) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")(), translate=True)
    line, held, more = 1, "", True
    while more:
        more = bool(data := stream.read1(1 << 18))
        if line == 1 and not held:
            _refuse_by_signature(data.removeprefix(codecs.BOM_UTF8), name)
        try:
            held += decoder.decode(data, final=not more)
        except UnicodeDecodeError as error:
            lines = (held + error.object[: error.start].decode()).split("\n")
            raise AmrToolError(
                f"{name}:{line + len(lines) - 1}:{len(lines[-1]) + 1}: not UTF-8 text; if it is "
                "UTF-16, another encoding or compressed, convert it first (iconv, zcat)"
            ) from None
        end = held.rfind("\n") + 1 if more else len(held)
        block, held = held[:end], held[end:]
        line += block.count("\n")
        if len(held) > MAX_HELD:
            raise AmrToolError(f"{name}:{line}:1: this line is far over the limit of 1 MiB")
        if "\ufeff" in block:  # `cat` leaves byte order marks wherever a file began
            block = re.sub(r"(?<![^\n)])\ufeff+|\ufeff(?=[#(])", "", block)
        yield block
