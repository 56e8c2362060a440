"""A voter's folder: a versioned manifest, its trees as LightGBM's text, and its memory as JSON."""

import json
import os
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from amrtool import __version__
from amrtool.corpus.files import FileName, read_blocks
from amrtool.corpus.writing import atomic_text
from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    from amrtool.ensemble.voter.model import Voter

MANIFEST, VERSION = "amrtool.json", 2  # the version covers the features too
_TREES, _MEMORY = "trees.txt", "memory.json.gz"


def import_lightgbm() -> Any:
    try:
        import lightgbm
    except OSError:
        raise AmrToolError(
            "LightGBM cannot load OpenMP; run `brew install libomp` or `apt install libgomp1`"
        ) from None
    return lightgbm


def is_voter(folder: FileName) -> bool:
    with suppress(OSError, ValueError, TypeError, KeyError):
        return bool(json.loads(Path(folder, MANIFEST).read_bytes())["kind"] == "voter")
    return False


def require_room(folder: FileName, overwrite: bool) -> None:
    if os.path.exists(folder) and os.listdir(folder):
        if not is_voter(folder):
            raise AmrToolError(f"{folder}: holds other files; choose another folder")
        if not overwrite:
            raise AmrToolError(f"{folder}: holds a voter; give --overwrite to replace it")


def save(voter: "Voter", folder: FileName) -> None:
    counts = [[round(count, 3) for count in row] for row in voter.counts.tolist()]
    memory = {key: counts[row] for key, row in voter.keys.items()}
    texts = {
        # LightGBM records its threads, though they do not change the trees.
        _TREES: re.sub(r"\[num_threads: \d+\]\n", "", voter.trees.model_to_string()),
        _MEMORY: json.dumps(memory).replace('], "', '],\n"') + "\n",
    }
    manifest = {
        "kind": "voter",
        "version": VERSION,
        "amrtool": __version__,
        "sha256": {name: sha256(text.encode()).hexdigest() for name, text in texts.items()},
        "systems": voter.names,
        "trust": voter.blend.interpolation,
        "threshold": voter.blend.threshold,
        "calibration": voter.calibration,
        "weights": voter.weights,
        "sentences": sorted(voter.seen),
    }
    os.makedirs(folder, exist_ok=True)
    for name, text in (texts | {MANIFEST: json.dumps(manifest, indent=2) + "\n"}).items():
        with atomic_text(Path(folder, name)) as stream:
            stream.write(text)


def load(folder: FileName) -> "Voter":
    import numpy as np

    from amrtool.ensemble.voter.memory import COUNTS
    from amrtool.ensemble.voter.model import Blend, Voter

    manifest = json.loads(Path(folder, MANIFEST).read_bytes())
    try:
        if manifest["version"] > VERSION:
            raise AmrToolError(f"{folder}: this voter is from a newer amrtool; upgrade")
        if manifest["version"] == 1:
            manifest |= {"weights": [], "sentences": []}
        texts = {name: "".join(read_blocks(Path(folder, name))) for name in (_TREES, _MEMORY)}
        for name, text in texts.items():
            if sha256(text.encode()).hexdigest() != manifest["sha256"][name]:
                raise AmrToolError(f"{Path(folder, name)}: damaged; train the voter again")
        memory = json.loads(texts[_MEMORY])
        return Voter(
            import_lightgbm().Booster(model_str=texts[_TREES]),
            {key: row for row, key in enumerate(memory, start=1)},
            np.array([[0] * COUNTS, *memory.values()], np.float32),
            Blend(manifest["trust"], manifest["threshold"]),
            manifest["calibration"],
            manifest["systems"],
            manifest["weights"],
            frozenset(manifest["sentences"]),
        )
    except (KeyError, TypeError) as error:
        raise AmrToolError(f"{Path(folder, MANIFEST)}: damaged ({error})") from None
