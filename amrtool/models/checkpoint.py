"""Open checkpoints. Ours is a plain transformers folder, plus one small versioned JSON file."""

import copy
import json
import os
import re
from pathlib import Path
from typing import Any

import torch

from amrtool.errors import AmrToolError
from amrtool.models import int8, pretrained
from amrtool.models.batching import is_out_of_memory
from amrtool.models.decode.branch import START, Branch
from amrtool.models.decode.decoder import decoder_for
from amrtool.models.device import Hardware
from amrtool.models.model import AnyModel, Kind, Loaded, Model
from amrtool.models.tokens import amrbart, linearization
from amrtool.models.tokens.amrlib import AmrlibLinearizer
from amrtool.models.tokens.linearization import Linearizer

MANIFEST, VERSION = "amrtool.json", 1
_GROWTH = 16  # tokens of graph for each of the sentence; a gold list of names takes 12
_QUANTIZED = ("bart",)  # the architectures on which int8 was measured


def read_manifest(name: str) -> dict[str, Any]:
    """Read the manifest of a folder or hub name. Another project's parser is given one."""
    if not os.path.isdir(name) and not re.fullmatch(r"\w[\w.-]*/[\w.-]+", name):
        hint = "; unpack it first" if name.endswith(".tar.gz") else ""
        raise AmrToolError(f"{name}: no such model folder{hint}")
    if manifest := _read_json(name, MANIFEST):
        with pretrained.loading(name):
            if manifest["version"] > VERSION or manifest["linearization"] > linearization.VERSION:
                raise AmrToolError(f"{name}: this checkpoint is from a newer amrtool; upgrade")
        return manifest
    if settings := _amrlib_settings(name):
        return {"kind": "parser", "growth": _GROWTH, "amrlib": settings}
    size = _read_json(name, "config.json").get("vocab_size")
    if size == amrbart.V1_VOCABULARY_SIZE:
        raise AmrToolError(f"{name}: this is AMRBART version 1; use a model whose name ends in -v2")
    if size == amrbart.VOCABULARY_SIZE:
        return {"kind": "parser", "growth": _GROWTH, "amrbart": True}
    raise AmrToolError(
        f"{name}: not a model of amrtool's (it has no {MANIFEST}), an AMRBART parser or a "
        "parse_xfm parser of amrlib's, so its graph format is unknown; to compare another "
        "parser's scores, use `select --method field`"
    )


def _read_json(name: str, file: str) -> dict[str, Any]:
    path = pretrained.find_file(name, file)
    with pretrained.loading(name):
        return dict(json.loads(Path(path).read_bytes())) if path else {}


def _amrlib_settings(name: str) -> dict[str, Any]:
    return dict(
        (_read_json(name, "config.json").get("task_specific_params") or {}).get("parse_amr", {})
    )


def require_kind(name: str, kind: Kind) -> dict[str, Any]:
    manifest = read_manifest(name)
    if manifest.get("kind") != kind:
        raise AmrToolError(
            f"{name}: this is a trained {manifest.get('kind')}, but the {kind} kind is needed"
        )
    return manifest


def tokenizer_of(name: str) -> Any:
    """amrlib saves a parser with no tokenizer, and names that of the model that it began from."""
    if pretrained.has_tokenizer(name) or not (settings := _amrlib_settings(name)):
        return pretrained.load_tokenizer(name)
    base = settings.get("tok_name_or_path") or settings.get("model_name_or_path")
    try:
        return pretrained.load_tokenizer(str(base))
    except AmrToolError as error:
        raise AmrToolError(
            f"{name}: needs the tokenizer of {base}; put its files in this folder",
            details=[error.args[0]],
        ) from None


def load_parser(name: str, hardware: Hardware, to_decode: bool = False) -> AnyModel:
    manifest = require_kind(name, "parser")
    if manifest.get("amrbart"):
        return _load_amrbart(name, manifest, *_network(name, hardware, to_decode))
    tokenizer = tokenizer_of(name)
    linearizer: Linearizer | AmrlibLinearizer
    if settings := manifest.get("amrlib"):
        linearizer = AmrlibLinearizer(tokenizer, settings.get("add_bos_token_to_labels", False))
    else:
        linearizer = Linearizer(tokenizer)
    network, hardware = _network(name, hardware, to_decode)
    return Loaded(network, linearizer, hardware, manifest)


def _load_amrbart(
    name: str, manifest: dict[str, Any], network: Any, hardware: Hardware
) -> AnyModel:
    vocabulary, merges = (pretrained.find_file(name, own) for own in ("vocab.json", "merges.txt"))
    if not (vocabulary and merges):
        raise AmrToolError(f"{name}: needs AMRBART's vocab.json and merges.txt beside its weights")
    with pretrained.loading(name):
        linearizer = amrbart.AmrbartLinearizer(vocabulary, merges)
    network.config.decoder_start_token_id = linearizer.start  # whatever the config says
    model: AnyModel = Loaded(network, linearizer, hardware, manifest)
    # AMRBART's graph-to-text models have the same files, but do not answer with a "(".
    source = linearizer.source(linearizer.sentence("The boy wants to go."))
    with torch.inference_mode():
        decoder = decoder_for(model, [source])
        first = decoder.read([Branch(0, START, [linearizer.start])]).argmax()
    if int(first) != linearizer.ids["("]:
        raise AmrToolError(f"{name}: this AMRBART model writes no graphs; use an AMRParsing one")
    return model


def load_ensembler(name: str, hardware: Hardware, to_decode: bool = False) -> Model:
    manifest, linearizer = require_kind(name, "ensembler"), Linearizer(tokenizer_of(name))
    network, hardware = _network(name, hardware, to_decode)
    return Loaded(network, linearizer, hardware, manifest)


def _network(name: str, hardware: Hardware, to_decode: bool) -> tuple[Any, Hardware]:
    """`auto` takes int8 only to decode: perplexities are compared, and must be precise."""
    suits_int8 = _read_json(name, "config.json").get("model_type") in _QUANTIZED
    is_free = hardware.precision == "auto" and hardware.device.type == "cpu"
    if to_decode and is_free and suits_int8 and int8.is_available():
        hardware = hardware.at("int8")
    if hardware.precision == "int8" and not suits_int8:
        raise AmrToolError(f"{name}: --precision int8 is for BART models")
    hardware.announce()
    network = pretrained.load_network(name, hardware.dtype).eval()
    if hardware.precision == "int8":
        int8.quantize(network)
    if hardware.bf16 and not to_decode:  # in bf16, logits step by as much as 0.125
        head = copy.deepcopy(network.get_output_embeddings()).float()
        head.register_forward_pre_hook(lambda _, inputs: inputs[0].float())
        network.set_output_embeddings(head)
    try:
        if hardware.device.type == "cpu":
            pretrained.detach_from_files(network)
        return network.to(hardware.device), hardware
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise AmrToolError(
            f"{name}: {hardware.device} has no room for this model; try another --device"
        ) from None
