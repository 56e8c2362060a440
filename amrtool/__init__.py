"""Check, score and ensemble Abstract Meaning Representation graphs."""

from typing import TYPE_CHECKING, Any

from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    from amrtool.api import Dialect, Record, check, merge, read, read_string, score, select

__all__ = [
    "AmrToolError",
    "Dialect",
    "Record",
    "check",
    "merge",
    "read",
    "read_string",
    "score",
    "select",
]
__version__ = "0.1.0"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Load the API on first use, so that a command loads only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'amrtool' has no attribute '{name}'")
        from importlib import import_module

        return getattr(import_module("amrtool.api"), name)
