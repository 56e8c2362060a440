"""Linear layers in 8-bit integers, on oneDNN's kernels for x86 processors."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import torch

# Inputs run to 255, and AVX2 adds two products in 16 bits: so weights stop at 63.
_LARGEST_WEIGHT, _LARGEST_INPUT, _ZERO = 63, 127, 128
# A layer runs as a 1 by 1 convolution, since under AVX2 oneDNN's matrix product would rearrange its
# weights at every call. These are the stride, padding, dilation and groups.
_POINTWISE = [1, 1], [0, 0], [1, 1], 1

_log = logging.getLogger(__name__)


def is_available() -> bool:
    has_kernels = torch.backends.mkldnn.is_available()
    return has_kernels and torch.backends.cpu.get_cpu_capability().startswith("AVX") and _works()


@cache
def _works() -> bool:
    """The operators are private to torch, so another version may lack or change them."""
    linear = torch.nn.utils.skip_init(torch.nn.Linear, 8, 8, bias=False)
    linear.weight.data, given = torch.eye(8), torch.linspace(-1, 1, 16).view(2, 8)
    with suppress(AttributeError, RuntimeError, TypeError):
        if torch.allclose(_quantized(linear)(given), given, atol=0.02):
            return True
    _log.warning(f"int8 does not work with torch {torch.__version__}; fp32 does, but is slower")
    return False


def quantize(network: Any) -> None:
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(module, name, _quantized(child))


def _quantized(linear: torch.nn.Linear) -> "Int8Linear":
    weight = linear.weight.detach()
    whole = torch.empty(weight.shape, dtype=torch.int8)
    scales, sums = torch.empty(2, len(weight))
    for start in range(0, len(weight), 256):  # in slices that stay in the processor's cache
        rows = slice(start, start + 256)
        scales[rows] = _scales(weight[rows], _LARGEST_WEIGHT)[:, 0]
        whole[rows] = rounded = (weight[rows] / scales[rows, None]).round_()
        sums[rows] = rounded.sum(1)
    bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach().clone()
    return Int8Linear(whole, scales, -_ZERO * sums * scales, bias)


class Int8Linear(torch.nn.Module):
    """Each row of the input has its own scale, so no result depends on the rest of its batch.

    Inputs are shifted to be positive, and `offsets` take the shift out of the outputs.
    """

    def __init__(
        self, whole: torch.Tensor, scales: torch.Tensor, offsets: torch.Tensor, bias: torch.Tensor
    ) -> None:
        super().__init__()
        self._parts = whole, scales, offsets, bias
        kernels = whole[:, :, None, None]
        self._packed = torch.ops.onednn.qconv_prepack(kernels, scales, 1.0, 0, *_POINTWISE, None)
        self._zeros = torch.zeros(len(whole), dtype=torch.long)
        self._shift = torch.tensor(_ZERO + 0.5)  # so that truncating rounds

    @staticmethod
    def joined(layers: Sequence["Int8Linear"]) -> "Int8Linear":
        """Return one layer that gives these layers' outputs side by side."""
        return Int8Linear(*map(torch.cat, zip(*(layer._parts for layer in layers), strict=True)))

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        _, scales, offsets, bias = self._parts
        rows = given.reshape(-1, given.shape[-1])
        row_scales = _scales(rows, _LARGEST_INPUT)
        whole = torch.addcdiv(self._shift, rows, row_scales).to(torch.uint8)
        image = whole.contiguous().view(1, len(rows), 1, -1).permute(0, 3, 1, 2)
        weights = self._packed, scales, self._zeros, offsets
        convolved: torch.Tensor = torch.ops.onednn.qconv2d_pointwise(
            image, 1.0, 0, *weights, *_POINTWISE, 1.0, 0, torch.float32, "none", [], ""
        )
        product = convolved.permute(0, 2, 3, 1).reshape(len(rows), -1)
        return torch.addcmul(bias, product, row_scales, out=product).view(*given.shape[:-1], -1)


def _scales(rows: torch.Tensor, largest: int) -> torch.Tensor:
    return rows.abs().amax(1, keepdim=True).clamp_(min=1e-12) / largest
