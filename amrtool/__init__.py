"""Parse, check, score and ensemble Abstract Meaning Representation graphs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.3.0"

if TYPE_CHECKING:
    from amrtool.api import *  # noqa: F403
else:

    def __dir__() -> list[str]:
        return [*import_module("amrtool.api").__all__, "__version__"]

    def __getattr__(name: str) -> Any:
        """Load the API on first use, so that a command loads only what it needs."""
        api = import_module("amrtool.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'amrtool' has no attribute '{name}'")
        globals()[name] = getattr(api, name)
        return globals()[name]
