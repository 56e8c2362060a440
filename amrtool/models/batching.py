"""Batches of inputs of like length, which shrink when memory runs out."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import torch

from amrtool.errors import AmrToolError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

BATCH_TOKENS = {"cuda": 100_000, "mps": 16_000, "cpu": 32_000}
WINDOW = 2048  # inputs held at a time, to be sorted by length
IGNORED = -100  # the label of padding

_log = logging.getLogger(__name__)


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an exception class for it."""
    causes = "(out of|not enough|can't allocate) memory|Invalid buffer size|STATUS_ALLOC_FAILED"
    return isinstance(error, RuntimeError) and re.search(causes, str(error)) is not None


def padded(
    rows: Sequence[Sequence[int]], filler: int, device: torch.device | None = None
) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows], device=device)


def mask_for(rows: Sequence[Sequence[int]], device: torch.device | None = None) -> torch.Tensor:
    lengths = torch.tensor(list(map(len, rows)), device=device)
    return (torch.arange(max(map(len, rows)), device=device) < lengths[:, None]).long()


def windows(items: Iterable[_Item]) -> Iterator[list[_Item]]:
    stream = iter(items)
    while window := list(islice(stream, WINDOW)):
        yield window


def batches_by_length(
    order: Iterable[int], sizes: Sequence[int], tokens: float, most: float = float("inf")
) -> list[list[int]]:
    """Group items, longest first, so that no padded batch passes `tokens` or has over `most`."""
    batches: list[list[int]] = []
    for index in sorted(order, key=lambda index: -sizes[index]):
        last = batches[-1] if batches else []
        if last and len(last) < most and (len(last) + 1) * sizes[last[0]] <= tokens:
            last.append(index)
        else:
            batches.append([index])
    return batches


class Batcher:
    """Once memory has run out, batches stay smaller."""

    def __init__(self, tokens: int) -> None:
        self.tokens = tokens

    def map(
        self,
        work: Callable[[list[_Item]], list[_Result]],
        items: Sequence[_Item],
        sizes: Sequence[int],
    ) -> list[_Result]:
        """Do `work` on batches, and return the results in the items' order."""
        results: dict[int, _Result] = {}
        batches = batches_by_length(range(len(items)), sizes, self.tokens)
        while batches:
            _log.debug("running the model", extra={"progress": (len(results), len(items))})
            batch = batches.pop(0)
            try:
                with torch.inference_mode():
                    results.update(zip(batch, work([items[index] for index in batch]), strict=True))
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise AmrToolError(
                        "out of memory on a single input; try another --device"
                    ) from None
                self.tokens = len(batch) // 2 * sizes[batch[0]]
                _log.warning("out of memory; continuing with batches of %d tokens", self.tokens)
                left = (index for index in range(len(items)) if index not in results)
                batches = batches_by_length(left, sizes, self.tokens)
        _log.debug("running the model", extra={"progress": (len(items), len(items))})
        return [results[index] for index in range(len(items))]
