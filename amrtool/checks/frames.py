"""Frame inventories: which predicates exist, and which arguments each takes."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from amrtool.checks.view import Frames
from amrtool.corpus.files import FileName, read_blocks
from amrtool.errors import AmrToolError

Roleset = tuple[str, Iterable[str]]


def read_frames(paths: Iterable[FileName]) -> Frames:
    """Read PropBank's XML files or folders, and ISI's list with a frame on each line."""
    frames: dict[str, frozenset[str]] = {}
    for path in map(Path, paths):
        files = sorted(path.rglob("*.xml")) if path.is_dir() else [path]
        rolesets = [
            roleset
            for file in files
            for roleset in (_from_xml(file) if file.suffix == ".xml" else _from_list(file))
        ]
        if not rolesets:
            raise AmrToolError(
                f"{path}: no frames; give PropBank's XML files, or lines like 'go-02 ARG0: goer'"
            )
        for frame, numbers in rolesets:
            frames[frame] = frames.get(frame, frozenset()) | {f":ARG{n}" for n in numbers}
    return frames


def _from_xml(path: Path) -> Iterator[Roleset]:
    try:
        root = ElementTree.parse(path)
    except ElementTree.ParseError as error:
        raise AmrToolError(f"{path}:{error.position[0]}:{error.position[1] + 1}: {error}") from None
    for roleset in root.iter("roleset"):
        word, _, sense = roleset.get("id", "").replace("_", "-").rpartition(".")
        yield f"{word}-{sense}", [role.get("n", "") for role in roleset.iter("role")]


def _from_list(path: Path) -> Iterator[Roleset]:
    for block in read_blocks(path):
        for frame, rest in re.findall(r"(?m)^[ \t]*(\S+-\d{2,3})(?!\S)(.*)", block):
            yield frame, re.findall(r"(?<!\S)ARG(\d):", rest)
