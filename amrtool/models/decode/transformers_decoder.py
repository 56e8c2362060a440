"""transformers' own decoder, for the architectures that `layers` does not know."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers.modeling_outputs import BaseModelOutput, Seq2SeqLMOutput

from amrtool.models.batching import mask_for, padded
from amrtool.models.decode.branch import Branch
from amrtool.models.model import AnyModel
from amrtool.models.tokens.linearization import Tokens

# transformers renamed this in the course of version 5.
_CACHE = "cache" if "cache" in Seq2SeqLMOutput.__annotations__ else "past_key_values"


class TransformersDecoder:
    """Each branch has its own row of the cache."""

    def __init__(self, model: AnyModel, sources: Sequence[Tokens]) -> None:
        self._model, device = model, model.hardware.device
        self._mask = mask_for(sources, device)
        tokens = padded(sources, model.linearizer.pad, device)
        self._encoded = model.network.get_encoder()(input_ids=tokens, attention_mask=self._mask)[0]
        self._cache: Any = None
        self._rows: list[int] = []  # for each token read last, its row of the cache

    def read(self, branches: Sequence[Branch]) -> torch.Tensor:
        device, chains = self._mask.device, [branch.tokens for branch in branches]
        if self._cache is not None:
            parents = [self._rows[branch.parent] for branch in branches]
            self._cache.batch_select_indices(torch.tensor(parents, device=device))
        sources = torch.tensor([branch.source for branch in branches], device=device)
        output = self._model.network(
            encoder_outputs=BaseModelOutput(self._encoded[sources]),
            attention_mask=self._mask[sources],
            decoder_input_ids=padded(chains, self._model.linearizer.pad, device),
            **{_CACHE: self._cache},
            use_cache=True,
        )
        self._cache = output[_CACHE]
        self._rows = [row for row, chain in enumerate(chains) for _ in chain]
        logits: torch.Tensor = output.logits
        return logits[mask_for(chains, device).bool()]
