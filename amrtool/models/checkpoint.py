"""Checkpoints: a plain transformers folder, plus one small versioned JSON file."""

import json
import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

import torch
import transformers

from amrtool import __version__
from amrtool.errors import AmrToolError
from amrtool.models.device import Hardware
from amrtool.models.tokens import linearization, vocabulary

Kind = Literal["parser", "denoiser", "ensembler"]

MANIFEST, VERSION = "amrtool.json", 1
# For models with no fixed number of positions.
_SOURCE_LIMITS, _LIMIT = {"longt5": 4096}, 1024

_log = logging.getLogger(__name__)


class Model(NamedTuple):
    """`manifest` holds the kind, and what decoding must know of the training."""

    network: Any
    linearizer: linearization.Linearizer
    hardware: Hardware
    manifest: dict[str, Any]

    @property
    def source_limit(self) -> int:
        config = self.network.config
        positions = getattr(config, "max_position_embeddings", None)
        return positions or _SOURCE_LIMITS.get(config.model_type, _LIMIT)

    @property
    def target_limit(self) -> int:
        return getattr(self.network.config, "max_position_embeddings", None) or _LIMIT

    @property
    def start(self) -> int:
        """The token that the decoder is given first."""
        start = getattr(self.network.config, "decoder_start_token_id", None)
        return self.linearizer.pad if start is None else int(start)


@contextmanager
def _loading(name: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        yield
    except (AmrToolError, MemoryError):
        raise
    except Exception as error:  # transformers, the hub and safetensors share no base class
        cause = str(error).strip().partition("\n")[0]
        raise AmrToolError(f"{name}: cannot load this model: {cause}") from None


def read_manifest(name: str) -> dict[str, Any]:
    """Read the manifest of a folder or hub name, refusing a model that is not ours."""
    if not os.path.isdir(name) and not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        raise AmrToolError(f"{name}: no such model folder")
    with _loading(name):
        path = transformers.utils.cached_file(
            name, MANIFEST, _raise_exceptions_for_missing_entries=False
        )
        if path is None:
            raise AmrToolError(
                f"{name}: not an amrtool model (it has no {MANIFEST}), so its way of writing "
                "graphs is unknown; to go by another parser's scores, use `select --method field`"
            )
        manifest: dict[str, Any] = json.loads(Path(path).read_bytes())
        if manifest["version"] > VERSION or manifest["linearization"] > linearization.VERSION:
            raise AmrToolError(f"{name}: this checkpoint is from a newer amrtool; upgrade")
    return manifest


def require_kind(name: str, kind: Kind) -> dict[str, Any]:
    manifest = read_manifest(name)
    if manifest.get("kind") != kind:
        raise AmrToolError(
            f"{name}: this is a trained {manifest.get('kind')}, but the {kind} kind is needed"
        )
    return manifest


def _pretrained(name: str, dtype: torch.dtype, **config: Any) -> tuple[Any, Any]:
    """Never unpickle weights, and never run a hub's code."""
    with _loading(name):
        settings = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        for key in config.keys() & settings.to_dict().keys():
            setattr(settings, key, config[key])
        network, loaded = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name,
            config=settings,
            dtype=dtype,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
        if missing := sorted(loaded["missing_keys"]):  # they would be random
            raise AmrToolError(f"{name}: {len(missing)} weights are missing, such as {missing[0]}")
        return network, transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)


def load(name: str, kind: Kind, hardware: Hardware) -> Model:
    """Load a checkpoint of ours for inference."""
    manifest = require_kind(name, kind)
    network, tokenizer = _pretrained(name, hardware.dtype)
    network = network.to(hardware.device).eval()
    return Model(network, linearization.Linearizer(tokenizer), hardware, manifest)


def load_base(name: str, kind: Kind, hardware: Hardware, dropout: float) -> Model:
    """Load any seq2seq model, ours or not, for training."""
    rates = {"dropout": dropout, "dropout_rate": dropout, "attention_dropout": 0.0}
    network, tokenizer = _pretrained(name, torch.float32, **rates)
    vocabulary.extend(network, tokenizer)
    manifest = {"version": VERSION, "kind": kind, "linearization": linearization.VERSION}
    model = Model(network, linearization.Linearizer(tokenizer), hardware, manifest)
    # A base model's own settings, such as no repeated n-grams, are wrong for graphs.
    network.generation_config = transformers.GenerationConfig(
        decoder_start_token_id=model.start,
        eos_token_id=model.linearizer.end,
        pad_token_id=model.linearizer.pad,
        max_length=model.target_limit,
    )
    return model


def check_writable(folder: Path) -> None:
    """Refuse to replace anything but an empty folder or a checkpoint of ours."""
    if folder.exists() and not (folder / MANIFEST).is_file():
        if not folder.is_dir() or any(folder.iterdir()):
            raise AmrToolError(
                f"{folder}: exists and is not an amrtool checkpoint; choose another --out"
            )


def write(model: Model, folder: Path) -> None:
    model.network.save_pretrained(folder)
    model.linearizer.tokenizer.save_pretrained(folder)
    files = sorted({MANIFEST, *os.listdir(folder)})
    manifest = model.manifest | {"amrtool": __version__, "files": files}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", "utf-8")


def install(written: Path, folder: Path) -> None:
    """Move a whole checkpoint into place. Files that the user put in the old one stay."""
    check_writable(folder)
    old = written.with_name("replaced")
    if (folder / MANIFEST).is_file():
        ours = read_manifest(str(folder)).get("files", [MANIFEST])
        for entry in folder.iterdir():
            if entry.name not in ours and not (written / entry.name).exists():
                copy = shutil.copytree if entry.is_dir() else shutil.copy2
                copy(entry, written / entry.name)
        shutil.rmtree(old, ignore_errors=True)
        folder.rename(old)
    written.replace(folder)
