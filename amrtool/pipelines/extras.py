"""The optional libraries, by the extra that installs them."""

from importlib.util import find_spec

from amrtool.errors import AmrToolError

_EXTRAS = {
    "models": ("torch", "transformers", "accelerate", "anyascii", "sentencex"),
    "voter": ("lightgbm",),
    "draw": ("pygraphviz", "pypdf"),
    "wwlk": ("ot", "threadpoolctl"),
}


def missing_of(extra: str) -> list[str]:
    return [name for name in _EXTRAS[extra] if not find_spec(name)]


def require_extra(extra: str) -> None:
    if missing := missing_of(extra):
        raise AmrToolError(
            f"this needs {', '.join(missing)}; in amrtool's folder, run pip install '.[{extra}]' "
            f"or, if you installed it with pipx, pipx install --force '.[{extra}]'"
        )
