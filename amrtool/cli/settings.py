"""Rule settings from `[tool.amrtool]` in the nearest pyproject.toml."""

from pathlib import Path
from typing import Any

from amrtool.checks.dialect import Dialect
from amrtool.errors import AmrToolError

_LIST, _TEXT = (list, "a list of strings"), (str, "a string")
_TYPES: dict[str, tuple[Any, str]] = {
    "select": _LIST,
    "ignore": _LIST,
    "frames": _LIST,
    "profile": _TEXT,
    "predicates": _TEXT,
    "words": (dict, 'a table such as { name = ["nombre"] }'),
    "roles": _LIST,
    "modes": _LIST,
    "baseline": _TEXT,
    "strict": (bool, "true or false"),
    "max-invalid": (int | str, 'a count, or a share such as "2%"'),
}
_DIALECT_KEYS = ("predicates", "words", "roles", "modes")


def _holds_text(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(item, str) or _holds_text(item) for item in value.values())
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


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
        kind, wanted = _TYPES[key]
        if not isinstance(value, kind) or (kind in (list, dict) and not _holds_text(value)):
            raise AmrToolError(f"{path}: '{key}' in [tool.amrtool] must be {wanted}")
    declared = {key: settings.pop(key) for key in _DIALECT_KEYS if key in settings}
    try:
        settings["dialect"] = Dialect(**declared)
    except AmrToolError as error:
        raise AmrToolError(f"{path}: {error}") from None
    settings["frames"] = [str(path.parent / frames) for frames in settings.get("frames", [])]
    if "baseline" in settings:
        settings["baseline"] = str(path.parent / settings["baseline"])
    return {key.replace("-", "_"): value for key, value in settings.items()}


def with_settings(arguments: dict[str, Any]) -> dict[str, Any]:
    """Add to a command's arguments the settings that all commands share."""
    settings = load_settings()
    ignore = arguments["ignore"] or settings.get("ignore")
    return arguments | {"ignore": ignore, "dialect": settings.get("dialect")}
