"""A folder for work in progress, which belongs to one run: one set of data and settings."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from amrtool.corpus.writing import atomic_text
from amrtool.errors import AmrToolError

VERSION = 1


def fingerprint(items: Iterable[Any]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(json.dumps(item).encode())
    return digest.hexdigest()


def claim(folder: Path, marker: str, settings: dict[str, Any], **notes: Any) -> dict[str, Any]:
    """Make `folder` this run's, or confirm that it is. Several processes may claim it at once.

    Return what the first of them stored, which includes its `notes`.
    """
    path = folder / marker
    folder.mkdir(parents=True, exist_ok=True)
    others = [entry for entry in folder.iterdir() if not entry.name.startswith(f".{marker}")]
    if not path.exists():
        if others:
            raise AmrToolError(
                f"{folder}: holds files that amrtool did not put there; choose another"
            )
        with FileLock(folder / f".{marker}.lock"):
            if not path.exists():
                with atomic_text(path) as stream:
                    stream.write(
                        json.dumps({"version": VERSION, **settings, **notes}, indent=2) + "\n"
                    )
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise AmrToolError(f"{folder}: this folder is from a newer amrtool; upgrade")
    except (ValueError, KeyError, TypeError):
        raise AmrToolError(f"{path}: damaged; delete {folder} to start again") from None
    if changed := [key for key in settings if stored.get(key) != settings[key]]:
        raise AmrToolError(
            f"{folder}: holds work begun with other {', '.join(changed).replace('_', '-')}; "
            "repeat that command, or delete the folder to start again"
        )
    return stored


@contextmanager
def occupied(folder: Path, worth_keeping: Sequence[str]) -> Iterator[None]:
    """Keep other runs out, then remove the folder: after a failure, only if no pattern matches.

    The lock is closed before it is removed, since NFS keeps an open file under another name.
    """
    lock, is_spent = FileLock(folder / "lock", timeout=0), True
    try:
        lock.acquire()
    except Timeout:
        raise AmrToolError(f"{folder}: another run is training this model") from None
    try:
        yield
    except BaseException:
        is_spent = not any(any(folder.glob(pattern)) for pattern in worth_keeping)
        raise
    finally:
        lock.release()
        if is_spent:
            shutil.rmtree(folder, ignore_errors=True)
