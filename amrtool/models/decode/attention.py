"""One step's attention of some tokens, each to its source's row of a cache.

Keys and values have the shape: row, head, slot, number. Queries and results: token, head, number.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch.nn.functional import embedding_bag, scaled_dot_product_attention

_GROUP = {"cpu": 16, "mps": 4096, "cuda": 4096}  # rows that attend at once, padded alike


class View(NamedTuple):
    """For each token: its row, its number among that row's tokens, and what to add to its scores.

    `mask` has the shape: token, head or 1, slot. `ends` has the number of slots in use in each row.
    """

    rows: torch.Tensor
    columns: torch.Tensor
    mask: torch.Tensor
    ends: Sequence[int]


class FusedAttention:
    """torch's own kernel."""

    @staticmethod
    def cache(like: torch.Tensor, rows: int, slots: int, is_keys: bool) -> torch.Tensor:
        return like.new_zeros(rows, like.shape[1], slots, like.shape[3])

    def __init__(self, view: View, width: int, keys: torch.Tensor, scale: float) -> None:
        self._rows, self._columns, mask, ends = view
        self._mask = keys.new_zeros(len(ends), mask.shape[1], width, mask.shape[2])
        self._mask[self._rows, :, self._columns] = mask.to(keys.dtype)
        self._shape, self._scale = (len(ends), keys.shape[1], width, keys.shape[3]), scale
        size = _GROUP[keys.device.type]
        groups = (slice(at, at + size) for at in range(0, len(ends), size))
        self._groups = [(group, max(ends[group])) for group in groups]

    def __call__(self, asked: torch.Tensor, *caches: torch.Tensor) -> torch.Tensor:
        queries, found = asked.new_zeros(self._shape), []
        queries[self._rows, :, self._columns] = asked
        for some, end in self._groups:
            keys, values = (cache[some, :, :end] for cache in caches)
            mask = self._mask[some, :, :, :end]
            found.append(
                scaled_dot_product_attention(queries[some], keys, values, mask, scale=self._scale)
            )
        return torch.cat(found)[self._rows, :, self._columns]


class HalfAttention:
    """Caches in fp16, for a CPU, which spends its attention on waiting for memory.

    Both products are weighted sums of a table's rows, if keys are stored with slots last. So they
    run as `embedding_bag`, the only kernel that reads fp16 at full speed under AVX2.
    """

    @staticmethod
    def cache(like: torch.Tensor, rows: int, slots: int, is_keys: bool) -> torch.Tensor:
        _, heads, _, numbers = like.shape
        if is_keys:
            return torch.zeros(rows, heads, numbers, slots, dtype=torch.half).mT
        return torch.zeros(rows, heads, slots, numbers, dtype=torch.half)

    def __init__(self, view: View, width: int, keys: torch.Tensor, scale: float) -> None:
        _, heads, slots, numbers = keys.shape
        self._mask, self._scale = view.mask, scale
        tables = (view.rows[:, None] * heads + torch.arange(heads)).view(-1, 1)
        self._of_keys = tables * numbers + torch.arange(numbers)
        self._of_values = tables * slots + torch.arange(view.mask.shape[2])

    def __call__(self, asked: torch.Tensor, *caches: torch.Tensor) -> torch.Tensor:
        keys, values = caches
        scores = _sums(keys.mT, self._of_keys, asked * self._scale)
        weights = (self._mask + scores[..., : self._mask.shape[2]]).softmax(2)
        return _sums(values, self._of_values, weights).float()


def _sums(tables: torch.Tensor, rows: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    factors = weights.half().flatten(0, 1)
    sums = embedding_bag(rows, tables.flatten(0, 2), mode="sum", per_sample_weights=factors)
    return sums.view(*weights.shape[:2], -1)
