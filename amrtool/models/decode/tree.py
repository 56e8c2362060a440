"""amrtool's decoder. All branches of a source share one cache, under a mask of their ancestors.

So reordering beams copies nothing, and no padding passes a linear layer.
"""

from collections.abc import Sequence

import numpy as np
import torch

from amrtool.models.batching import batches_by_length, mask_for, padded
from amrtool.models.decode.attention import FusedAttention, HalfAttention, View
from amrtool.models.decode.branch import Branch
from amrtool.models.decode.layers import stack_of
from amrtool.models.decode.slots import Slots
from amrtool.models.model import AnyModel
from amrtool.models.tokens.linearization import Tokens

_ENCODED_AT_ONCE = {"cpu": 512, "mps": 4096, "cuda": 16384}  # tokens
_GROWTH = 32  # slots


class TreeDecoder:
    """A cache has a row for each source, in the shape: row, head, slot, number."""

    def __init__(self, model: AnyModel, sources: Sequence[Tokens]) -> None:
        self._device, self._stack = model.hardware.device, stack_of(model.network)
        self._projections = [layer.own.projection() for layer in self._stack.layers]
        self._lengths = list(map(len, sources))
        self._slots, self._sources = Slots(), list(range(len(sources)))
        self._attention = HalfAttention if model.hardware.precision == "int8" else FusedAttention
        self._source_mask = _additive(mask_for(sources, self._device).bool())
        self._cross = self._encode(model, sources)
        self._own = [cache[:, :, :0] for cache in self._cross]
        self._positions = np.zeros((len(sources), 0), dtype=np.int64)  # of each slot's token

    def _encode(self, model: AnyModel, sources: Sequence[Tokens]) -> list[torch.Tensor]:
        """Return each layer's keys and values of the sources."""
        lengths, device, heads = self._lengths, self._device, self._stack.heads
        steps = [step for _, cross, _ in self._stack.layers for step in (cross.key, cross.value)]
        caches: list[torch.Tensor] = []
        for rows in batches_by_length(self._sources, lengths, _ENCODED_AT_ONCE[device.type]):
            some = [sources[row] for row in rows]
            tokens, mask = padded(some, model.linearizer.pad, device), mask_for(some, device)
            encoded = model.network.get_encoder()(input_ids=tokens, attention_mask=mask)[0]
            parts = [step(encoded).unflatten(2, (heads, -1)).transpose(1, 2) for step in steps]
            caches = caches or [
                self._attention.cache(part, len(sources), max(lengths), is_keys=number % 2 == 0)
                for number, part in enumerate(parts)
            ]
            for cache, part in zip(caches, parts, strict=True):
                cache[torch.tensor(rows, device=device), :, : part.shape[2]] = part.to(cache.dtype)
        return caches

    def read(self, branches: Sequence[Branch]) -> torch.Tensor:
        places = self._slots.place(branches)
        width, length = int(places.columns.max()) + 1, places.sees.shape[1]
        self._keep({branch.source for branch in branches})
        self._grow(length)
        row_of = {source: row for row, source in enumerate(self._sources)}
        owners = np.array([row_of[branch.source] for branch in branches for _ in branch.tokens])
        self._positions[owners, places.slots] = places.positions
        given = [token for branch in branches for token in branch.tokens]
        numbers = np.array([given, owners, places.columns, places.slots, places.positions])
        tokens, rows, columns, slots, positions = torch.tensor(numbers, device=self._device)

        mask = _additive(torch.tensor(places.sees, device=self._device))
        if self._stack.bias:
            distances = (places.positions[:, None] - self._positions[owners, :length]).clip(0)
            table = self._stack.bias(length)
            mask = mask + table[torch.tensor(distances, device=self._device)].transpose(1, 2)
        ends, scale = [self._lengths[source] for source in self._sources], self._stack.scale
        own_view = View(rows, columns, mask, [length] * len(ends))
        cross_view = View(rows, columns, self._source_mask[rows, :, : max(ends)], ends)
        attend_own = self._attention(own_view, width, self._own[0], scale)
        attend_cross = self._attention(cross_view, width, self._cross[0], scale)

        hidden, by_head = self._stack.embed(tokens, positions), (self._stack.heads, -1)
        for number, (own, cross, feed_forward) in enumerate(self._stack.layers):
            pair = slice(2 * number, 2 * number + 2)
            asked, *new = self._projections[number](own.before(hidden))
            for cache, part in zip(self._own[pair], new, strict=True):
                cache[rows, :, slots] = part.unflatten(1, by_head).to(cache.dtype)
            found = attend_own(asked.unflatten(1, by_head), *self._own[pair])
            hidden = own.after(hidden + own.output(found.flatten(1)))
            asked = cross.query(cross.before(hidden))
            found = attend_cross(asked.unflatten(1, by_head), *self._cross[pair])
            hidden = feed_forward(cross.after(hidden + cross.output(found.flatten(1))))
        return self._stack.logits(hidden)

    def _keep(self, sources: set[int]) -> None:
        """Drop the other sources. The last rows move into their places, so little is copied."""
        count = len(sources)
        if count == len(self._sources):
            return
        holes = [row for row in range(count) if self._sources[row] not in sources]
        last = [row for row in range(count, len(self._sources)) if self._sources[row] in sources]
        for hole, row in zip(holes, last, strict=True):
            self._sources[hole], self._positions[hole] = self._sources[row], self._positions[row]
        to, moved = torch.tensor([holes, last], dtype=torch.long, device=self._device)
        for table in (self._source_mask, *self._own, *self._cross):
            table[to] = table[moved]
        self._sources, self._positions = self._sources[:count], self._positions[:count]
        self._source_mask = self._source_mask[:count]
        self._own, self._cross = ([c[:count] for c in each] for each in (self._own, self._cross))

    def _grow(self, length: int) -> None:
        """Make room for so many slots. Caches are replaced one at a time."""
        if (lacking := length - self._positions.shape[1]) > 0:
            self._positions = np.pad(self._positions, ((0, 0), (0, lacking + _GROWTH)))
            for number, old in enumerate(self._own):
                new = self._attention.cache(old, len(old), length + _GROWTH, number % 2 == 0)
                new[:, :, : old.shape[2]] = old
                self._own[number] = new


def _additive(sees: torch.Tensor) -> torch.Tensor:
    """Return what to add to every head's scores."""
    return torch.where(sees, 0, -torch.inf)[:, None]
