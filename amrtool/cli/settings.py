"""Rule settings from `[tool.amrtool]` in the nearest pyproject.toml."""

from pathlib import Path
from typing import Any

from amrtool.errors import AmrToolError

_LIST, _TEXT = (list, "a list of strings"), (str, "a string")
_TYPES: dict[str, tuple[Any, str]] = {
    "select": _LIST,
    "ignore": _LIST,
    "frames": _LIST,
    "profile": _TEXT,
    "baseline": _TEXT,
    "strict": (bool, "true or false"),
    "max-invalid": (int | str, 'a count, or a share such as "2%"'),
}


def load_settings() -> dict[str, Any]:
    """Paths in the settings are relative to the file that holds them."""
    here = Path.cwd()
    files = (folder / "pyproject.toml" for folder in (here, *here.parents))
    path = next((file for file in files if file.is_file()), None)
    if path is None or b"tool.amrtool" not in (data := path.read_bytes()):
        return {}
    import tomllib

    try:
        settings: dict[str, Any] = tomllib.loads(data.decode("utf-8-sig"))["tool"]["amrtool"]
    except KeyError:
        return {}
    except ValueError as error:
        raise AmrToolError(f"{path}: {error}") from None
    for key, value in settings.items():
        if key not in _TYPES:
            raise AmrToolError(f"{path}: [tool.amrtool] has no '{key}'; use {', '.join(_TYPES)}")
        (kind, wanted), items = _TYPES[key], value if isinstance(value, list) else []
        if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
            raise AmrToolError(f"{path}: '{key}' in [tool.amrtool] must be {wanted}")
    settings["frames"] = [str(path.parent / frames) for frames in settings.get("frames", [])]
    if "baseline" in settings:
        settings["baseline"] = str(path.parent / settings["baseline"])
    return {key.replace("-", "_"): value for key, value in settings.items()}


def ignored_rules(ignore: list[str] | None) -> list[str]:
    """The commands other than `check` take only this from the settings."""
    return ignore or list(load_settings().get("ignore", ()))
