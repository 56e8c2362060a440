"""Compile the kernel to object code that needs neither numba nor numpy to run."""

import importlib
import inspect
import pkgutil
import sys
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import types
from numba.extending import intrinsic, overload, register_jitable

from amrtool.metrics import kernel
from amrtool.metrics.kernel.memory import window
from amrtool.metrics.kernel.search import solve
from amrtool.metrics.native import SYMBOL, target_machine

# No reference counts, exceptions or Python wrappers, so the code calls nothing outside itself.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def _advance(_: Any, memory: Any, start: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [arguments[1]])

    return memory(memory, types.int64), emit


def compile_kernel(symbol: str, machine: Any) -> bytes:
    """Return an object file that exports `solve` as a C function named `symbol`."""
    advance: Any = intrinsic(_advance)
    overload(window, jit_options=_OPTIONS)(
        lambda memory, start, size: lambda memory, start, size: advance(memory, start)
    )
    for found in pkgutil.iter_modules(kernel.__path__, f"{kernel.__name__}."):
        for function in vars(importlib.import_module(found.name)).values():
            own = inspect.isfunction(function) and function.__module__ == found.name
            if own and function is not window:
                register_jitable(**_OPTIONS)(function)

    run, number = types.CPointer(types.int64), types.int64
    signature = number(run, run, number, number, run, run)
    compiled = numba.cfunc(signature, _nrt=False, error_model="numpy")(solve)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    for function in module.functions:
        if function.name == compiled.native_name:
            function.name = symbol
        elif not function.is_declaration:
            function.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    builder.getModulePassManager().run(module, builder)
    return bytes(machine.emit_object(module))


if __name__ == "__main__":
    sys.stdout.buffer.write(compile_kernel(SYMBOL, target_machine()))
