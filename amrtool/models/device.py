"""Where models run, in what precision, and in batches of what size."""

import logging
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

import torch

from amrtool.errors import AmrToolError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_BATCH_TOKENS = {"cuda": 100_000, "mps": 16_000, "cpu": 8_000}
_CLEARLY_FASTER = 1.3  # so that noise does not change the choice from run to run
WINDOW = 2048  # inputs held at a time, to be sorted by length

_log = logging.getLogger(__name__)


class Hardware(NamedTuple):
    device: torch.device
    bf16: bool
    batch_tokens: int

    @property
    def dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.bf16 else torch.float32


def choose_device(
    device: str = "auto", precision: str = "auto", batch_tokens: int | None = None
) -> Hardware:
    """Take CUDA, else MPS, else the CPU; and bf16 where it is supported and measures faster."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]{1,2})?", device):
        raise AmrToolError(f"--device {device}: choose auto, cpu, cuda, cuda:N or mps")
    counts = {"cuda": torch.cuda.device_count(), "mps": int(torch.backends.mps.is_available())}
    kind, _, number = device.partition(":")
    if kind == "auto":
        kind = next((name for name, count in counts.items() if count), "cpu")
    index = int(number or (os.environ.get("LOCAL_RANK", "0") if kind == "cuda" else 0))
    if kind != "cpu" and index >= counts[kind]:
        raise AmrToolError(f"--device {device}: this machine has {counts[kind]} {kind} devices")
    chosen, name = torch.device(kind), kind
    if kind == "cuda":
        chosen = torch.device(kind, index if "LOCAL_RANK" in os.environ else _show_only(index))
        torch.cuda.set_device(chosen)
        name = f"cuda:{index} ({torch.cuda.get_device_name(chosen)})"

    supported = kind != "cuda" or torch.cuda.is_bf16_supported(including_emulation=False)
    if precision == "bf16" and not supported:
        raise AmrToolError(f"--precision bf16: {name} does not support it")
    bf16 = precision == "bf16" or (precision == "auto" and supported and _bf16_is_faster(chosen))
    _log.info("running on %s in %s", name, "bf16" if bf16 else "fp32")
    return Hardware(chosen, bf16, batch_tokens or _BATCH_TOKENS[kind])


def _show_only(index: int) -> int:
    """Hide the other GPUs, and return this one's new number.

    Outside torchrun, transformers' trainer takes the first GPU and spreads over all that it sees.
    """
    if torch.cuda.is_initialized():
        return index
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    os.environ["CUDA_VISIBLE_DEVICES"] = visible.split(",")[index] if visible else str(index)
    return 0


def _bf16_is_faster(device: torch.device) -> bool:
    def seconds(dtype: torch.dtype) -> float:
        size = 512 if device.type == "cpu" else 4096
        matrix, times = torch.ones(size, size, dtype=dtype, device=device), []
        for _ in range(6):
            began = time.perf_counter()
            torch.nn.functional.linear(matrix, matrix)[0, 0].item()
            times.append(time.perf_counter() - began)
        return min(times)

    try:
        return seconds(torch.float32) > _CLEARLY_FASTER * seconds(torch.bfloat16)
    except (RuntimeError, TypeError):  # older Macs have no bf16
        return False


def is_out_of_memory(error: RuntimeError) -> bool:
    """Only CUDA has an exception class for it."""
    return re.search(r"out of memory|can't allocate memory", str(error)) is not None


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


def in_batches(
    work: Callable[[list[_Item]], list[_Result]],
    items: Sequence[_Item],
    sizes: Sequence[int],
    tokens: int,
) -> list[_Result]:
    """Do `work` on batches of like length, halving them when memory runs out. Keeps the order."""
    results: dict[int, _Result] = {}
    batches = batches_by_length(range(len(items)), sizes, tokens)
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
            tokens = len(batch) // 2 * sizes[batch[0]]
            _log.warning("out of memory; going on with batches of %d tokens", tokens)
            batches = batches_by_length([*batch, *(i for b in batches for i in b)], sizes, tokens)
    _log.debug("running the model", extra={"progress": (len(items), len(items))})
    return [results[index] for index in range(len(items))]
