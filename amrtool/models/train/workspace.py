"""A folder for work in progress, which belongs to one run: one set of data and settings."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from amrtool.corpus.writing import atomic_text
from amrtool.errors import AmrToolError

VERSION = 1


def fingerprint(items: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(json.dumps(item).encode())
    return digest.hexdigest()


def claim(folder: Path, marker: str, settings: dict[str, Any]) -> None:
    """Make `folder` this run's, or confirm that it is. Several processes may claim it at once."""
    path = folder / marker
    folder.mkdir(parents=True, exist_ok=True)
    others = [entry for entry in folder.iterdir() if not entry.name.startswith(f".{marker}")]
    if not path.exists():
        if others:
            raise AmrToolError(
                f"{folder}: holds files that amrtool did not put there; choose another"
            )
        with atomic_text(path) as stream:
            stream.write(json.dumps({"version": VERSION, **settings}, indent=2) + "\n")
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise AmrToolError(f"{folder}: this folder is from a newer amrtool; upgrade")
    except (ValueError, KeyError, TypeError):
        raise AmrToolError(f"{path}: damaged; delete {folder} to start again") from None
    if changed := [key for key in settings if stored.get(key) != settings[key]]:
        raise AmrToolError(
            f"{folder}: holds work begun with other {', '.join(changed).replace('_', '-')}; "
            "repeat that command, or delete the folder to start again"
        )
