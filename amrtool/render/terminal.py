"""What is safe and possible to show on a terminal."""

import os
import re
import sys
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Escape the characters that could control a terminal, start a line, or break XML."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def is_terminal(stream: IO[str]) -> bool:
    return stream in (sys.stdout, sys.stderr) and stream.isatty()


def in_colour(stream: IO[str]) -> bool:
    return (
        is_terminal(stream) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def rich_console(stream: IO[str]) -> "Console":
    """Return a console that takes all text literally, and cuts no table short."""
    from rich.console import Console

    class Literal(Console):
        def on_broken_pipe(self) -> None:  # rich would exit with 1
            raise BrokenPipeError

    return Literal(
        file=stream,
        width=10_000,
        force_terminal=in_colour(stream),
        markup=False,
        emoji=False,
        highlight=False,
    )
