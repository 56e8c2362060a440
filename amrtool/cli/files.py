"""A command's input files."""

import os

from amrtool.cli.console import progress
from amrtool.corpus.files import STDIN, NamedSource, Source, records_of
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


def name_and_path(argument: str) -> tuple[str, str]:
    """Split `NAME=FILE`. An argument that is itself a file's name is never split."""
    name, _, path = argument.partition("=")
    if name and not os.path.exists(argument) and (path == STDIN or os.path.exists(path)):
        return name, path
    return "", argument


def sources(files: list[str] | None, gold: str | None = None) -> list[Source]:
    named = list(map(name_and_path, files or [STDIN]))
    if [gold, *(path for _, path in named)].count(STDIN) > 1:
        raise AmrToolError("standard input can be only one of the inputs")
    names = [name or path for name, path in named]
    if repeated := [name for name, _ in named if names.count(name) > 1]:
        raise AmrToolError(f"two systems are named {repeated[0]}")
    return [NamedSource(name, source(path)) if name else source(path) for name, path in named]
