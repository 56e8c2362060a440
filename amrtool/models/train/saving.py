"""Write a checkpoint, so that it appears whole or not at all."""

import json
import os
import shutil
from pathlib import Path

from amrtool import __version__
from amrtool.errors import AmrToolError
from amrtool.models.checkpoint import MANIFEST, read_manifest
from amrtool.models.model import Model


def require_room(folder: Path, overwrite: bool) -> None:
    """Refuse to replace anything but an empty folder or, if asked, a checkpoint of ours."""
    if os.path.ismount(folder):
        raise AmrToolError(
            f"{folder}: is a mount point, which cannot be replaced; give --out {folder / 'model'}"
        )
    if (folder / MANIFEST).is_file():
        if not overwrite:
            raise AmrToolError(f"{folder}: holds a model; give --overwrite to replace it")
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise AmrToolError(
            f"{folder}: exists and is not an amrtool checkpoint; choose another --out"
        )


def cannot_save(folder: Path, error: BaseException) -> AmrToolError:
    cause = str(error).strip().partition("\n")[0]
    return AmrToolError(f"{folder}: cannot save; is the disk full? ({cause})")


def write(model: Model, folder: Path) -> None:
    model.network.save_pretrained(folder)
    model.linearizer.tokenizer.save_pretrained(folder)
    files = sorted({MANIFEST, *os.listdir(folder)})
    manifest = model.manifest | {"amrtool": __version__, "files": files}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")


def install(written: Path, folder: Path, overwrite: bool) -> None:
    """Move a whole checkpoint into place. Files that the user put in the old one stay."""
    try:
        require_room(folder, overwrite)
        if (folder / MANIFEST).is_file():
            ours = read_manifest(str(folder)).get("files", [MANIFEST])
            for entry in folder.iterdir():
                if entry.name not in ours and not (written / entry.name).exists():
                    copy = shutil.copytree if entry.is_dir() else shutil.copy2
                    copy(entry, written / entry.name)
            old = written.with_name("replaced")
            shutil.rmtree(old, ignore_errors=True)
            folder.rename(old)
        written.replace(folder)
    except (AmrToolError, OSError) as error:
        raise AmrToolError(f"the trained model stays in {written}", details=[str(error)]) from None
