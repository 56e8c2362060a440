"""A command's input files."""

from collections.abc import Iterator

from amrtool.cli.console import progress
from amrtool.corpus.files import STDIN, records_of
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
