"""Linear layers in 8-bit integers, on oneDNN's kernels for x86 processors."""

from typing import Any

import torch

# Inputs run to 255, and AVX2 adds two products in 16 bits: so weights stop at 63.
_LARGEST_WEIGHT, _LARGEST_INPUT, _ZERO = 63, 127, 128


def is_available() -> bool:
    has_kernels = torch.backends.mkldnn.is_available()
    return has_kernels and torch.backends.cpu.get_cpu_capability().startswith("AVX")


def quantize(network: Any) -> None:
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, torch.nn.Linear):
                setattr(module, name, Int8Linear(child))


class Int8Linear(torch.nn.Module):
    """Each row of the input has its own scale, so no result depends on the rest of its batch."""

    def __init__(self, linear: torch.nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self._scales = _scales(weight, _LARGEST_WEIGHT)
        whole = torch.empty(weight.shape, dtype=torch.int8)
        self._offsets = torch.empty(len(weight))
        for start in range(0, len(weight), 256):  # in slices that stay in the processor's cache
            rows = slice(start, start + 256)
            whole[rows] = rounded = (weight[rows] / self._scales[rows]).round_()
            self._offsets[rows] = -_ZERO * rounded.sum(1) * self._scales[rows, 0]
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)
        self._shift = torch.tensor(_ZERO + 0.5)  # so that truncating rounds
        self.bias = None if linear.bias is None else linear.bias.detach().clone()

    def forward(self, given: torch.Tensor) -> torch.Tensor:
        rows = given.reshape(-1, given.shape[-1])
        scales = _scales(rows, _LARGEST_INPUT)
        whole = torch.addcdiv(self._shift, rows, scales).to(torch.uint8)
        weights = self._packed, self._scales[:, 0], self._zeros, self._offsets
        product: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, 0, *weights, 1.0, 0, torch.float32, "none", [], ""
        )
        if self.bias is None:
            product *= scales
        else:
            torch.addcmul(self.bias, product, scales, out=product)
        return product.view(*given.shape[:-1], -1)


def _scales(rows: torch.Tensor, largest: int) -> torch.Tensor:
    return rows.abs().amax(1, keepdim=True).clamp_(min=1e-12) / largest
