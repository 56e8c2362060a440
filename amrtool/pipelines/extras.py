"""The optional libraries, by the extra that installs them."""

from importlib.util import find_spec

from amrtool.errors import AmrToolError

_EXTRAS = {
    "models": ("torch", "transformers", "accelerate"),
    "voter": ("lightgbm",),
    "draw": ("pygraphviz",),
}


def require_extra(extra: str) -> None:
    if missing := [name for name in _EXTRAS[extra] if not find_spec(name)]:
        raise AmrToolError(
            f"this needs {', '.join(missing)}; in amrtool's folder, run: pip install '.[{extra}]'"
        )
