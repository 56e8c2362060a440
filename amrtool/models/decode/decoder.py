"""Choose the decoder that suits a model."""

from collections.abc import Sequence
from typing import Protocol

import torch

from amrtool.models.decode.branch import Branch
from amrtool.models.decode.layers import has_layers
from amrtool.models.decode.transformers_decoder import TransformersDecoder
from amrtool.models.decode.tree import TreeDecoder
from amrtool.models.model import AnyModel
from amrtool.models.tokens.linearization import Tokens


class Decoder(Protocol):
    def read(self, branches: Sequence[Branch]) -> torch.Tensor:
        """Return a row of logits for each token in turn. Branches come in order of source."""


def decoder_for(model: AnyModel, sources: Sequence[Tokens]) -> Decoder:
    return (TreeDecoder if has_layers(model.network) else TransformersDecoder)(model, sources)


def footprint(model: AnyModel, tokens: int, branches: int, logit_rows: int) -> int:
    """Return the memory that one input takes, in tokens of the attention cache."""
    config = model.network.config
    layers = getattr(config, "decoder_layers", None) or config.num_hidden_layers
    logits: int = logit_rows * config.vocab_size // (layers * config.hidden_size)  # and a copy
    if model.hardware.precision == "int8":  # whose caches are in fp16
        return tokens // 2 + logits
    copies = 1 if has_layers(model.network) else 2 * branches  # transformers copies at each step
    return copies * tokens + logits
