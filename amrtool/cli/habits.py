"""What people type from habit, and what amrtool calls it."""

from collections.abc import Sequence

from amrtool.errors import AmrToolError

_SCORE = "amrtool score --gold GOLD PREDICTIONS"
_COMMANDS = {
    "parse": "amrtool predict",
    "smatch": _SCORE,
    "eval": _SCORE,
    "lint": "amrtool check",
    "ensemble": "amrtool merge",
}
_SMATCH_OPTIONS = {
    "-f": f"write `{_SCORE}`",
    "--pr": "leave it out, as precision and recall are always shown",
    "--ms": "give --per-graph",
    "--significant": "give --decimals N",
}


def refuse_habits(arguments: Sequence[str]) -> None:
    if arguments and arguments[0] in _COMMANDS:
        raise AmrToolError(f"no such command: {arguments[0]}; run `{_COMMANDS[arguments[0]]}`")
    if arguments and arguments[0] in ("score", *_SMATCH_OPTIONS):
        for argument in filter(_SMATCH_OPTIONS.__contains__, arguments):
            raise AmrToolError(f"{argument} is an option of smatch.py; {_SMATCH_OPTIONS[argument]}")
