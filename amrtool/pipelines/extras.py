"""The optional libraries behind the model commands."""

from importlib.util import find_spec

from amrtool.errors import AmrToolError


def require_models() -> None:
    if missing := [name for name in ("torch", "transformers", "accelerate") if not find_spec(name)]:
        raise AmrToolError(
            f"this needs {', '.join(missing)}; in amrtool's folder, run: pip install '.[models]'"
        )
