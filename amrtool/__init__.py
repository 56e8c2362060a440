"""Check, score and ensemble Abstract Meaning Representation graphs."""

from typing import TYPE_CHECKING, Any

from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    from amrtool.api import (
        Dialect,
        Record,
        Smatch,
        check,
        merge,
        merge_one,
        read,
        read_string,
        repair,
        score,
        select,
        select_one,
        smatch,
        smatch_each,
    )

__all__ = [
    "AmrToolError",
    "Dialect",
    "Record",
    "Smatch",
    "check",
    "merge",
    "merge_one",
    "read",
    "read_string",
    "repair",
    "score",
    "select",
    "select_one",
    "smatch",
    "smatch_each",
]
__version__ = "0.3.0"

if not TYPE_CHECKING:

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]

    def __getattr__(name: str) -> Any:
        """Load the API on first use, so that a command loads only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'amrtool' has no attribute '{name}'")
        from importlib import import_module

        globals()[name] = getattr(import_module("amrtool.api"), name)
        return globals()[name]
