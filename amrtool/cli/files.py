"""A command's input files."""

from amrtool.cli.console import progress
from amrtool.corpus.files import STDIN, Source, records_of
from amrtool.corpus.folders import is_folder
from amrtool.errors import AmrToolError


def only(option: str, values: list[str] | None) -> str | None:
    """Return the value of an option for which the last would otherwise win in silence."""
    if values and len(values) > 1:
        raise AmrToolError(f"--{option} is given {len(values)} times; give one file")
    return values[0] if values else None


def source(path: str) -> Source:
    """A folder keeps its name, by which pairing knows it for one system."""
    return path if is_folder(path) else progress(records_of(path), f"reading {path}")


def sources(files: list[str] | None, gold: str | None = None) -> list[Source]:
    files = files or [STDIN]
    if [*files, gold].count(STDIN) > 1:
        raise AmrToolError("standard input can be only one of the inputs")
    return list(map(source, files))
