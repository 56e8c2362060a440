"""amrtool's decoder. All branches of a source share one cache, under a mask of their ancestors.

So reordering beams and dropping a wrong draft copy nothing, and no padding passes a linear layer.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import pad, scaled_dot_product_attention

from amrtool.models.batching import batches_by_length, mask_for, padded
from amrtool.models.decode.branch import Branch
from amrtool.models.decode.layers import stack_of
from amrtool.models.decode.slots import Slots
from amrtool.models.model import AnyModel
from amrtool.models.tokens.linearization import Tokens

_ENCODED_AT_ONCE = {"cpu": 512, "mps": 4096, "cuda": 16384}  # tokens
_GROWTH = 64  # slots
_GROUP = {"cpu": 16, "mps": 4096, "cuda": 4096}  # sources that attend at once, padded alike


class TreeDecoder:
    """A cache has a row for each source, in the shape: row, head, slot, number."""

    def __init__(self, model: AnyModel, sources: Sequence[Tokens]) -> None:
        self._device, self._stack = model.hardware.device, stack_of(model.network)
        self._projections = [layer.own.projection() for layer in self._stack.layers]
        self._lengths = list(map(len, sources))
        self._slots, self._sources = Slots(), list(range(len(sources)))
        self._source_mask = mask_for(sources, self._device).bool()[:, None, None]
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
            shape = len(sources), heads, max(lengths), parts[0].shape[3]
            caches = caches or [part.new_zeros(shape) for part in parts]
            for cache, part in zip(caches, parts, strict=True):
                cache[torch.tensor(rows, device=device), :, : part.shape[2]] = part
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

        scores = torch.where(torch.tensor(places.sees, device=self._device), 0, -torch.inf)[:, None]
        if self._stack.bias:
            distances = (places.positions[:, None] - self._positions[owners, :length]).clip(0)
            table = self._stack.bias(length)
            scores = scores + table[torch.tensor(distances, device=self._device)].transpose(1, 2)
        mask = self._own[0].new_zeros(len(self._sources), scores.shape[1], width, length)
        mask[rows, :, columns] = scores.to(mask.dtype)

        heads, scale, size = self._stack.heads, self._stack.scale, _GROUP[self._device.type]
        groups = [
            (slice(at, at + size), max(self._lengths[s] for s in self._sources[at : at + size]))
            for at in range(0, len(self._sources), size)
        ]

        def attend(
            asked: torch.Tensor,
            caches: list[torch.Tensor],
            mask: torch.Tensor,
            groups: list[tuple[slice, int]],
        ) -> torch.Tensor:
            """Each group of sources looks at so many slots."""
            queries = asked.new_zeros(len(self._sources), heads, width, asked.shape[1] // heads)
            queries[rows, :, columns] = asked.unflatten(1, (heads, -1))
            found = []
            for some, end in groups:
                keys, values = (cache[some, :, :end] for cache in caches)
                seen = mask[some, :, :, :end]
                found.append(
                    scaled_dot_product_attention(queries[some], keys, values, seen, scale=scale)
                )
            return torch.cat(found)[rows, :, columns].flatten(1)

        hidden = self._stack.embed(tokens, positions)
        for number, (own, cross, feed_forward) in enumerate(self._stack.layers):
            pair = slice(2 * number, 2 * number + 2)
            asked, *new = self._projections[number](own.before(hidden))
            for cache, part in zip(self._own[pair], new, strict=True):
                cache[rows, :, slots] = part.unflatten(1, (heads, -1))
            found = attend(asked, self._own[pair], mask, [(slice(None), length)])
            hidden = own.after(hidden + own.output(found))
            asked = cross.query(cross.before(hidden))
            found = attend(asked, self._cross[pair], self._source_mask, groups)
            hidden = feed_forward(cross.after(hidden + cross.output(found)))
        return hidden

    def logits(self, states: torch.Tensor) -> torch.Tensor:
        return self._stack.logits(states)

    def _keep(self, sources: set[int]) -> None:
        """Drop the other sources. The last rows move into their places, so little is copied."""
        count = len(sources)
        if count == len(self._sources):
            return
        holes = [row for row in range(count) if self._sources[row] not in sources]
        last = [row for row in range(count, len(self._sources)) if self._sources[row] in sources]
        for table in (self._sources, self._positions, self._source_mask, *self._own, *self._cross):
            for hole, row in zip(holes, last, strict=True):
                table[hole] = table[row]
        self._sources, self._positions = self._sources[:count], self._positions[:count]
        self._source_mask = self._source_mask[:count]
        self._own, self._cross = ([c[:count] for c in each] for each in (self._own, self._cross))

    def _grow(self, length: int) -> None:
        """Make room for so many slots. Caches are replaced one at a time."""
        if (lacking := length - self._positions.shape[1]) > 0:
            self._positions = np.pad(self._positions, ((0, 0), (0, lacking + _GROWTH)))
            for number, cache in enumerate(self._own):
                self._own[number] = pad(cache, (0, 0, 0, lacking + _GROWTH))
