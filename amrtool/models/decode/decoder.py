"""A decoder that reads a few tokens at a time, with rows that may advance at different speeds."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from transformers.modeling_outputs import BaseModelOutput, Seq2SeqLMOutput

from amrtool.models.checkpoint import Model


def padded(
    rows: Sequence[Sequence[int]], filler: int, device: torch.device | None = None
) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=device)


def mask_for(rows: Sequence[Sequence[int]], device: torch.device | None = None) -> torch.Tensor:
    lengths = torch.tensor(list(map(len, rows)), device=device)
    return (torch.arange(max(map(len, rows)), device=device) < lengths[:, None]).long()


def can_stagger(model: Model) -> bool:
    """Whether rows can stand at different positions: where those are relative, or in a table."""
    positions = getattr(model.network.get_decoder(), "embed_positions", None)
    return positions is None or isinstance(positions, torch.nn.Embedding)


# transformers renamed this in the course of version 5.
_CACHE = "cache" if "cache" in Seq2SeqLMOutput.__annotations__ else "past_key_values"


class Decoder:
    """Encodes each source once. Rows that lag are padded on the left in the decoder's cache."""

    def __init__(self, model: Model, sources: Sequence[Sequence[int]]) -> None:
        self.model, self.device = model, model.hardware.device
        self._source_mask = mask_for(sources, self.device)
        tokens = padded(sources, model.linearizer.pad, self.device)
        self._encoded = model.network.get_encoder()(
            input_ids=tokens, attention_mask=self._source_mask
        )[0]
        self._cache: Any = None
        self._lags = torch.zeros(len(sources), dtype=torch.long)
        self.width = 0  # the tokens read by the row that is furthest on

    def step(self, tokens: torch.Tensor) -> torch.Tensor:
        """Read more tokens in each row, and return the logits after each of them."""
        self.width += tokens.shape[1]
        positions = None
        if self._lags.any():
            positions = (torch.arange(self.width) - self._lags[:, None]).to(self.device)
        with self._at(None if positions is None else positions[:, -tokens.shape[1] :]):
            output = self.model.network(
                encoder_outputs=BaseModelOutput(self._encoded),
                attention_mask=self._source_mask,
                decoder_input_ids=tokens.to(self.device),
                decoder_attention_mask=None if positions is None else (positions >= 0).long(),
                **{_CACHE: self._cache},
                use_cache=True,
            )
        self._cache = output[_CACHE]
        logits: torch.Tensor = output.logits
        return logits

    @contextmanager
    def _at(self, positions: torch.Tensor | None) -> Iterator[None]:
        """Give each row its own absolute positions. Relative ones are right as they are."""
        table = getattr(self.model.network.get_decoder(), "embed_positions", None)
        if table is None or positions is None:
            yield
            return
        embedded = table.weight[positions + getattr(table, "offset", 0)]
        with table.register_forward_hook(lambda *_: embedded):
            yield

    def keep(self, rows: Sequence[int], same_sources: bool = False) -> None:
        """Go on with these rows. With `same_sources`, each replaces one of the same source."""
        index = torch.tensor(rows, device=self.device)
        self._lags = self._lags[list(rows)]
        if self._cache is not None:
            self._cache.self_attention_cache.batch_select_indices(index)
        if not same_sources:
            # Once the cache holds the sources' keys and values, only their shape is looked at.
            is_cached = self._cache is not None
            self._encoded = (
                self._encoded[:1].expand(len(rows), -1, -1) if is_cached else self._encoded[index]
            )
            self._source_mask = self._source_mask[index]
            if is_cached:
                self._cache.cross_attention_cache.batch_select_indices(index)

    def unread(self, counts: Sequence[int]) -> None:
        """Forget the last `counts[row]` tokens that each row read."""
        lengths = self.width - self._lags - torch.tensor(counts)
        if not any(counts) and int(lengths.max()) == self.width:
            return
        width = int(lengths.max())
        lags = width - lengths
        places = (torch.arange(width) + (self._lags - lags)[:, None]).clamp(min=0).to(self.device)
        for layer in self._cache.self_attention_cache.layers:
            if layer.keys is not None and layer.keys.numel():
                _, heads, _, size = layer.keys.shape
                index = places[:, None, :, None].expand(-1, heads, -1, size)
                layer.keys, layer.values = (
                    layer.keys.gather(2, index),
                    layer.values.gather(2, index),
                )
        self.width, self._lags = width, lags
