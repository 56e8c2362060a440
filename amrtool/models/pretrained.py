"""Load networks and tokenizers through transformers, running no code that comes with them."""

import logging
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers

from amrtool.errors import AmrToolError


@contextmanager
def loading(name: str) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    # Otherwise transformers asks a web service to convert each .bin model that it loads.
    os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
    try:
        yield
    except (AmrToolError, MemoryError):
        raise
    except pickle.UnpicklingError:
        raise AmrToolError(
            f"{name}: its .bin file is damaged, or holds more than weights"
        ) from None
    except Exception as error:  # transformers, the hub and safetensors share no base class
        cause = str(error).strip().partition("\n")[0]
        raise AmrToolError(f"{name}: cannot load this model: {cause}") from None


def find_file(name: str, file: str) -> str | None:
    """Return the path of a file of a folder or a hub model, if it has one."""
    with loading(name):
        path: str | None = transformers.utils.cached_file(
            name, file, _raise_exceptions_for_missing_entries=False
        )
    return path


def load_network(name: str, dtype: torch.dtype, **changes: Any) -> Any:
    """Of the `changes`, those that the model's configuration has are made."""
    with loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        for key in changes.keys() & config.to_dict().keys():
            setattr(config, key, changes[key])
        network, loaded = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name,
            config=config,
            dtype=dtype,
            weights_only=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    if missing := sorted(loaded["missing_keys"]):  # they would be random
        raise AmrToolError(f"{name}: {len(missing)} weights are missing, such as {missing[0]}")
    return network


def detach_from_files(network: Any) -> None:
    """Weights start as maps of their file, which a network file system then cannot remove."""
    for parameter in network.parameters():
        parameter.data = parameter.data.clone()
    for module in network.modules():
        for name, buffer in list(module.named_buffers(recurse=False)):
            setattr(module, name, buffer.clone())


def has_tokenizer(name: str) -> bool:
    files = "tokenizer.json vocab.json spiece.model sentencepiece.bpe.model vocab.txt".split()
    return any(find_file(name, file) for file in files)


def load_tokenizer(name: str) -> Any:
    if not has_tokenizer(name):  # transformers would make up an empty one
        raise AmrToolError(f"{name}: has no tokenizer; save the model's own beside its weights")
    with loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if tokenizer.eos_token_id is None or tokenizer.pad_token_id is None:
        raise AmrToolError(f"{name}: its tokenizer needs an end token and a padding token")
    return tokenizer
