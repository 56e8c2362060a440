"""Where models run, and in what precision."""

import logging
import os
import re
from functools import cache
from typing import NamedTuple

import torch

from amrtool.choices import Precision
from amrtool.errors import AmrToolError
from amrtool.models import int8
from amrtool.models.batching import BATCH_TOKENS, Batcher

_log = logging.getLogger(__name__)


class Hardware(NamedTuple):
    """`precision` is as it was asked for."""

    device: torch.device
    precision: Precision
    batcher: Batcher

    @property
    def bf16(self) -> bool:
        """`auto` goes by what the device has instructions for, so it is the same in every run."""
        return _has_bf16(self.device) if self.precision == "auto" else self.precision == "bf16"

    @property
    def dtype(self) -> torch.dtype:
        return torch.bfloat16 if self.bf16 else torch.float32

    def at(self, precision: Precision) -> "Hardware":
        if precision == "int8" and not (self.device.type == "cpu" and int8.is_available()):
            raise AmrToolError(
                "--precision int8 needs --device cpu, and an x86 processor with AVX2"
            )
        if precision == "bf16" and self.device.type == "cuda" and not _has_bf16(self.device):
            raise AmrToolError(f"--precision bf16: {self.device} does not support it")
        return self._replace(precision=precision)

    def announce(self) -> None:
        _announce(self.device, "bf16" if self.bf16 else self.precision.replace("auto", "fp32"))


@cache  # once, however often models are loaded
def _announce(device: torch.device, precision: str) -> None:
    card = f" ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else ""
    _log.info(f"running on {device}{card} in {precision}")


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device)[0] >= 8
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def choose_device(
    device: str = "auto", precision: Precision = "auto", batch_tokens: int | None = None
) -> Hardware:
    """`auto` takes CUDA, else MPS, else the CPU: the first on which torch can compute."""
    if not re.fullmatch(r"auto|cpu|mps|cuda(:[0-9]{1,2})?", device):
        raise AmrToolError(f"--device {device}: choose auto, cpu, cuda, cuda:N or mps")
    rank = os.environ.get("LOCAL_RANK")
    if rank and ":" in device:
        raise AmrToolError(
            f"--device {device}: torchrun gives each process its GPU; "
            "give --device cuda, and choose the cards with CUDA_VISIBLE_DEVICES"
        )
    chosen = _first_usable(rank) if device == "auto" else _usable(device, rank)
    if chosen.type == "cuda":
        torch.cuda.set_device(chosen)
        # cuDNN's attention builds a plan for each new shape, and nearly every step has one.
        torch.backends.cuda.enable_cudnn_sdp(False)
    return Hardware(chosen, "auto", Batcher(batch_tokens or BATCH_TOKENS[chosen.type])).at(
        precision
    )


def _count(kind: str) -> int:
    return torch.cuda.device_count() if kind == "cuda" else int(torch.backends.mps.is_available())


def _first_usable(rank: str | None) -> torch.device:
    for kind in filter(_count, ("cuda", "mps")):
        try:
            return _usable(kind, rank)
        except AmrToolError as error:
            if rank:  # one process on the CPU would leave the others waiting
                raise
            _log.warning(f"{error.args[0]}; continuing without it")
    return torch.device("cpu")


def _usable(name: str, rank: str | None) -> torch.device:
    kind, _, number = name.partition(":")
    if kind == "cpu":
        return torch.device(kind)
    device = torch.device(kind, int(number or rank or 0)) if kind == "cuda" else torch.device(kind)
    if (device.index or 0) >= _count(kind):
        raise AmrToolError(f"--device {name}: this machine has {_count(kind)} {kind} devices")
    try:  # a card that is counted may still be too old for torch, or its driver may
        matrix = torch.ones(8, 8, device=device)
        (matrix @ matrix).sum().item()
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0]
        raise AmrToolError(f"torch cannot use {device}: {cause}") from None
    return device
