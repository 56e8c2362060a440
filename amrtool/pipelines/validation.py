"""How options are gathered and validated."""

import logging
import math
from collections.abc import Mapping
from dataclasses import fields
from numbers import Real
from typing import Any, TypeVar, get_args

from amrtool.errors import AmrToolError

_Options = TypeVar("_Options")


def options_from(kind: type[_Options], arguments: Mapping[str, Any], **others: Any) -> _Options:
    """Fill a pipeline's options from the arguments of the same names, where None is the default."""
    names = (field.name for field in fields(kind))  # type: ignore[arg-type]
    given = {name: arguments[name] for name in names if arguments.get(name) is not None}
    return kind(**given | others)


def require_choice(option: str, value: object, choices: Any) -> None:
    """`choices` is a Literal. None stands for an option that was not given."""
    if value is not None and value not in get_args(choices):
        raise AmrToolError(f"--{option} cannot be {value!r}; choose {', '.join(get_args(choices))}")


def require_between(option: str, value: float | None, low: float, high: float = math.inf) -> None:
    if value is not None and not (isinstance(value, Real) and low <= value <= high):
        wanted = f"from {low:,}" + (f" to {high:,}" if high < math.inf else "")
        raise AmrToolError(f"--{option} cannot be {value!r}; give a number {wanted}")


def as_percentage(option: str, value: float) -> float:
    """Every Smatch-valued option reads a number up to 1 as a fraction: 0.9 is 90."""
    require_between(option, value, 0, 100)
    if not 0 < value <= 1:
        return value
    message = f"Smatch runs from 0 to 100, so --{option} is taken as {100 * value:g}"
    logging.getLogger(__name__).info(message)
    return 100 * value
