"""Files and pipes: records in, and text out atomically."""

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import IO, Any

from amrtool.corpus.record import Record
from amrtool.corpus.splitter import MAX_HELD, split_records
from amrtool.errors import AmrToolError

FileName = str | os.PathLike[str]
Source = FileName | Iterable[Record]
STDIN = "-"


def display_name(path: FileName) -> str:
    return "<stdin>" if path == STDIN else os.fspath(path)


def read(path: FileName) -> Iterator[Record]:
    """Yield the records of a file, a `.gz` file or, for `-`, standard input."""
    return split_records(read_blocks(path), display_name(path))


def records_of(source: Source) -> Iterator[Record]:
    """Yield the records of a file, or those given, refusing none at all."""
    name, record = "<records>", None
    if isinstance(source, str | os.PathLike):
        name, source = display_name(source), read(source)
    for record in source:
        yield record
    if record is None:
        raise AmrToolError(f"{name}: no graphs")


def read_all(paths: Iterable[FileName]) -> Iterator[Record]:
    for path in paths:
        yield from records_of(path)


def read_string(text: str, name: str = "<string>") -> list[Record]:
    """Return the records in a string."""
    return list(split_records(_decode(io.BytesIO(text.encode()), name), name))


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


def _decode(stream: Any, name: str) -> Iterator[str]:
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder("utf-8")(), translate=True)
    line, held, more = 1, "", True
    while more:
        more = bool(data := stream.read1(1 << 18))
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


@contextmanager
def atomic_bytes(path: FileName) -> Iterator[IO[bytes]]:
    """Write beside `path`, and take its place only if all goes well."""
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a named pipe
        with open(path, "wb") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(target).st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)


@contextmanager
def atomic_text(path: FileName) -> Iterator[IO[str]]:
    """Write UTF-8 text atomically, compressed if the name ends in `.gz`."""
    import gzip

    with atomic_bytes(path) as raw:
        zipped = os.fspath(path).endswith(".gz")
        with gzip.GzipFile("", "wb", 6, raw, mtime=0) if zipped else nullcontext(raw) as stream:
            yield codecs.getwriter("utf-8")(stream, "backslashreplace")  # type: ignore[misc]
