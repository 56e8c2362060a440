"""Standard output, standard error and the terminal."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import count
from typing import IO, TYPE_CHECKING, TypeVar

from amrtool.render.terminal import is_terminal, printable
from amrtool.words import count_of

if TYPE_CHECKING:
    from rich.console import Console

_Item = TypeVar("_Item")

_PATIENCE = 1.5  # seconds of work before progress shows
MAX_RECORD_MESSAGES = 20
_record_messages = count()


def say(message: str) -> None:
    with suppress(OSError):  # a message that cannot be shown must not cost the product
        print(printable(message), file=sys.stderr, flush=True)


def say_about_record(message: str) -> None:
    """Show the first few messages about single records. `say_how_many_more` counts the rest."""
    if next(_record_messages) < MAX_RECORD_MESSAGES:
        say(message)


def say_how_many_more() -> None:
    if (more := next(_record_messages) - MAX_RECORD_MESSAGES) > 0:
        say(f"{count_of(more, 'more message')} about single records not shown")


def show_notes() -> None:
    """Print what the library logs."""
    import logging

    class Notes(logging.Handler):
        bar: ProgressBar | None = None

        def emit(self, record: logging.LogRecord) -> None:
            if record.name == "amrtool.records":
                say_about_record(record.getMessage())
            elif not hasattr(record, "progress"):
                say(record.getMessage())
            elif sys.stderr.isatty():  # a model's way through the sentences that it holds
                done, total = record.progress
                self.bar = self.bar or ProgressBar(record.getMessage(), total)
                self.bar.show(done)
                if done == total:
                    self.close()

        def close(self) -> None:
            if self.bar:
                self.bar.close()
            self.bar = None

    logger = logging.getLogger("amrtool")
    logger.handlers, logger.propagate = [Notes()], False
    logger.setLevel(logging.DEBUG if os.environ.get("RANK", "0") == "0" else logging.ERROR)


def progress(
    items: Iterable[_Item], label: str, total: int | None = None, beside: IO[str] | None = None
) -> Iterator[_Item]:
    """Show progress on a terminal once work proves slow, unless output goes there (`beside`)."""
    stream = iter(items)
    if not sys.stderr.isatty() or (beside and is_terminal(beside)):
        return stream
    return _with_progress(stream, label, total)


def _with_progress(items: Iterator[_Item], label: str, total: int | None) -> Iterator[_Item]:
    due, bar = time.monotonic() + _PATIENCE, None
    try:
        for done, item in enumerate(items, start=1):
            yield item
            if time.monotonic() > due:
                bar = bar or ProgressBar(label, total)
                bar.show(done)
                due = time.monotonic() + 0.1
    finally:
        if bar:
            bar.close()


@cache
def _bar_console() -> "Console":
    """Bars can show at once only on one console."""
    from rich.console import Console

    return Console(stderr=True, soft_wrap=True)


class ProgressBar:
    def __init__(self, label: str, total: int | None) -> None:
        from rich import progress

        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn() if total else progress.TimeElapsedColumn(),
            console=_bar_console(),
            auto_refresh=False,  # its thread would not mix with forked workers
            transient=True,
            redirect_stdout=False,
        )
        self._task = self._bar.add_task(printable(label), total=total)
        self._bar.start()

    def show(self, done: int, label: str | None = None) -> None:
        self._bar.update(self._task, completed=done, description=label, refresh=True)

    def close(self) -> None:
        self._bar.stop()
