"""Load the compiled kernel, compiling it on first use.

Importing numba and loading from its own cache takes longer than scoring a thousand graphs, so the
object code is cached here and loaded with llvmlite alone.
"""

import ctypes
import hashlib
import logging
import os
import platform
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from amrtool.corpus.writing import atomic_bytes

SYMBOL = "amrtool_solve"
_HERE = Path(__file__).parent
_log = logging.getLogger(__name__)


def _compile() -> bytes:
    """Compile in a process of its own, where the caller's numba settings have no say."""
    import subprocess

    environment = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    environment["PYTHONPATH"] = os.pathsep.join([str(_HERE.parent.parent), *sys.path])
    command = [sys.executable, "-P", "-m", "amrtool.metrics.compiler"]
    done = subprocess.run(command, env=environment, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(cause)
    return done.stdout


def target_machine() -> Any:
    """The generic processor lets the machines of a cluster share one cache."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(jit=True)


def _cache_paths() -> list[Path]:
    sources = [*sorted(_HERE.glob("kernel/*.py")), _HERE / "compiler.py"]
    target = f"{sys.platform} {platform.machine()}".encode()
    digest = hashlib.sha256(target + b"".join(map(Path.read_bytes, sources)))
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folders = Path(home, "amrtool"), _HERE / "__pycache__"
    return [folder / f"solver-{digest.hexdigest()[:16]}.bin" for folder in folders]


@cache
def cached_code() -> bytes | None:
    for path in _cache_paths():
        with suppress(OSError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                return stored[32:]
    return None


def _new_code() -> bytes:
    _log.warning("compiling the alignment solver; this happens once")
    code = _compile()
    for path in _cache_paths():
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_bytes(path) as stream:
                stream.write(hashlib.sha256(code).digest() + code)
            return code
    _log.warning("cannot keep the compiled solver; set XDG_CACHE_HOME to a writable folder")
    return code


@cache
def compiled_solve() -> Callable[[int, int, int, int, int, int], int] | None:
    """Return `kernel.search.solve`, taking addresses in place of runs of integers.

    Returns None where it cannot be compiled or loaded.
    """
    try:
        import llvmlite.binding as llvm

        engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        engine.add_object_file(llvm.ObjectFileRef.from_data(cached_code() or _new_code()))
        engine.finalize_object()
    except (ImportError, OSError, RuntimeError) as error:
        _log.warning(f"the alignment solver runs uncompiled, which is slower: {error}")
        return None
    run, number = ctypes.c_void_p, ctypes.c_int64
    prototype = ctypes.CFUNCTYPE(number, run, run, number, number, run, run)
    function: Any = prototype(engine.get_function_address(SYMBOL))
    function.engine = engine  # it owns the code
    return function  # type: ignore[no-any-return]
