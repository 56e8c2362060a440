"""A simulated accelerator. Numbers stay on the CPU, but tensors remember where they should be."""

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves


def _is_away(tensor):
    return getattr(tensor, "is_away", False)


class Accelerator(TorchFunctionMode):
    """Fails where a real one would: on mixed devices, on numpy, and on float64 under MPS.

    With `failure`, it fails with that message on any use. `room` is its largest tensor.
    """

    def __init__(self, name, failure=None, room=float("inf")):
        super().__init__()
        self.device, self.failure, self.room = torch.device(name), failure, room

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs, name = dict(kwargs or {}), function.__name__
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if torch.is_tensor(leaf)]
        away = any(map(_is_away, tensors))
        if name == "__get__" and function.__self__.__name__ == "device" and away:
            return self.device
        if name == "__set__" and function.__self__.__name__ == "data":  # a module is being moved
            args[0].is_away = _is_away(args[1])
            return function(*args)
        if name in ("_parse_to", "_has_compatible_shallow_copy_type"):
            return function(*args, **kwargs)

        destination = "cpu" if name == "cpu" else kwargs.get("device")
        if name == "to" and args[1:] and isinstance(args[1], str | torch.device):
            destination = args[1]
        if destination is not None and torch.device(destination).type != "meta":
            away = torch.device(destination).type != "cpu"
            if name in ("to", "cpu"):
                dtypes = [a for a in (*args, *kwargs.values()) if isinstance(a, torch.dtype)]
                args, kwargs, function = (args[0], "cpu", *dtypes), {"copy": True}, torch.Tensor.to
            else:
                kwargs["device"] = "cpu"
        elif away:
            self._require_one_device(name, tensors)
        return self._placed(function(*args, **kwargs), away)

    def _require_one_device(self, name, tensors):
        if name in ("numpy", "__array__"):
            raise TypeError(f"numpy cannot read a tensor on {self.device}")
        if any(tensor.dim() and not _is_away(tensor) for tensor in tensors):
            raise RuntimeError(f"{name}: expected all tensors to be on the same device")

    def _placed(self, result, away):
        for tensor in filter(torch.is_tensor, tree_leaves(result) if away else ()):
            if self.failure:
                raise RuntimeError(self.failure)
            if tensor.numel() > self.room:
                raise RuntimeError(
                    "Invalid buffer size" if self.device.type == "mps" else "CUDA out of memory"
                )
            if tensor.dtype == torch.float64 and self.device.type == "mps":
                raise TypeError("MPS has no float64")
            tensor.is_away = True
        return result
