"""A command's files: reading its inputs, and writing its output without destroying any."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import IO

from amrtool.cli.console import progress
from amrtool.corpus.files import STDIN, read, records_of
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError


def only(option: str, values: list[str] | None) -> str | None:
    """Return the value of an option for which the last would otherwise win in silence."""
    if values and len(values) > 1:
        raise AmrToolError(f"--{option} is given {len(values)} times; give one file")
    return values[0] if values else None


def source(path: str) -> Iterator[Record]:
    return progress(records_of(path), f"reading {path}")


def sources(files: list[str] | None, gold: str | None = None) -> list[Iterator[Record]]:
    files = files or [STDIN]
    if [*files, gold].count(STDIN) > 1:
        raise AmrToolError("standard input can be only one of the inputs")
    return list(map(source, files))


def product(path: str | None) -> AbstractContextManager[IO[str]]:
    """Open standard output, or a file that is replaced only once the work is done."""
    if path in (None, STDIN, "/dev/stdout"):
        if sys.stdout is None:
            raise AmrToolError("standard output is closed; name a file with -o")
        return nullcontext(sys.stdout)
    from amrtool.corpus.writing import atomic_text

    assert path
    return atomic_text(path)


def _identity(path: str | None, standard: int) -> object:
    """Return what two names of one file have in common; None for a pipe or a device."""
    with suppress(OSError):
        name = standard if path in (None, STDIN) else path
        assert name is not None
        found = os.stat(name)
        return (found.st_dev, found.st_ino) if os.path.isfile(name) else None
    return None if path in (None, STDIN) else os.path.realpath(path or "")


def protect(output: str | None, files: Iterable[str | None], cause: str) -> None:
    """Refuse to write over any of `files`, under whatever name, standard streams included."""
    target = _identity(output, 1)
    if target and any(_identity(path, 0) == target for path in files if path):
        raise AmrToolError(f"{output or 'standard output'}: {cause}")


def protect_inputs(output: str | None, files: list[str] | None, shard: str | None) -> None:
    """Graphs may replace the file that they came from, but only whole, and not by appending."""
    if shard:
        protect(output, files or [STDIN], "a shard would replace the whole; write another file")
    elif output is None:
        protect(output, files or [STDIN], "this is an input too; to change it in place, use -o")


def protect_graphs(output: str | None, files: Iterable[str | None], remedy: str) -> None:
    """A report replaces no input and no graphs, as it would when its name is left out before a
    wildcard."""
    cause = f"a report would replace graphs; {remedy}"
    protect(output, files, cause)
    if output and os.path.isfile(output) and not output.startswith("/dev/"):
        with suppress(AmrToolError, StopIteration):
            first = next(read(output))
            if first.metadata or first.text[first.start :].startswith("("):
                raise FileExistsError(0, cause, output)
