"""Frame inventories: which predicates exist, and which arguments each takes."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from amrtool.checks.view import Frames
from amrtool.corpus.files import FileName, read_blocks
from amrtool.errors import AmrToolError
from amrtool.words import count_of

_log = logging.getLogger(__name__)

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
    """PropBank's own repository has malformed files, whose rolesets can still be made out."""
    try:
        rolesets = [
            (roleset.get("id", ""), [role.get("n", "") for role in roleset.iter("role")])
            for roleset in ElementTree.parse(path).iter("roleset")
        ]
    except ElementTree.ParseError as error:
        text = re.sub(r"(?s)<!--.*?-->", "", path.read_text("utf-8", errors="replace"))
        rolesets = [
            (found[1], re.findall(r'<role\s[^>]*?\bn="(\w+)"', part))
            for part in text.split("<roleset")[1:]
            if (found := re.match(r'[^>]*?\bid="([^"]+)"', part))
        ]
        line, column = error.position
        taken = count_of(len(rolesets), "roleset")
        _log.warning(f"{path}:{line}:{column + 1}: malformed XML; took the {taken} that it names")
    for name, numbers in rolesets:
        word, _, sense = name.replace("_", "-").rpartition(".")
        yield f"{word}-{sense}", numbers


def _from_list(path: Path) -> Iterator[Roleset]:
    for block in read_blocks(path):
        for frame, rest in re.findall(r"(?m)^[ \t]*(\S+-\d{2,3})(?!\S)(.*)", block):
            yield frame, re.findall(r"(?<!\S)ARG(\d):", rest)
