"""A folder stands for the graph files in it."""

import os
import re
from collections.abc import Iterable

from amrtool.errors import AmrToolError

_NAME = re.compile(r"(?i)\.(amr|penman|txt)(\.gz)?$")
_HEAD = 1 << 16  # bytes of a .txt file in which its first metadata must stand


def is_folder(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.path.isdir(source)


def holds_graphs(path: str) -> bool:
    """Whether a file is `.amr`, `.penman`, or `.txt` with `# ::` metadata; compressed or not."""
    if not (found := _NAME.search(path)) or found[1].lower() != "txt":
        return bool(found)
    import gzip

    with gzip.open(path) if found[2] else open(path, "rb") as file:
        head = file.read(_HEAD).replace(b"\0", b"")  # so that UTF-16 is reported, not skipped
    return re.search(rb"(?:^|[\r\n])\W{0,4}#+[ \t]*::\w", head) is not None


def files_in(path: str) -> list[str]:
    """Return a folder's graph files at any depth, sorted, but no hidden ones; or a file itself."""
    if not os.path.isdir(path):
        return [path]
    found: list[str] = []
    for folder, inner, names in os.walk(path, onerror=_raise):
        inner[:] = (name for name in inner if not name.startswith("."))
        found += (os.path.join(folder, name) for name in names if not name.startswith("."))
    if files := sorted(filter(holds_graphs, found)):
        return files
    raise AmrToolError(f"{path}: no .amr or .penman file is here, nor a .txt with `# ::` metadata")


def all_files(paths: Iterable[str]) -> list[str]:
    return [file for path in paths for file in files_in(path)]


def _raise(error: OSError) -> None:
    raise error
