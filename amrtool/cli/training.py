"""What the training commands share: their options, and the display of progress."""

import functools
import inspect
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Annotated, Any, Literal

from typer import Option

from amrtool.cli import options
from amrtool.cli.console import ProgressBar, say, show_notes
from amrtool.models.train.recipe import RECIPES
from amrtool.pipelines.extras import require_extra

_LOG_SECONDS = 30  # between lines, where stderr is no terminal


def _recipe_options(kind: str) -> dict[str, Any]:
    defaults = RECIPES[kind]

    def option(name: str, type_: Any, help: str, **more: Any) -> tuple[str, Any]:
        default = getattr(defaults, name)
        return name, Annotated[
            type_ | None,
            Option(help=help + f" [default: {default}]" * (default is not None), **more),
        ]

    count = {"min": 1, "metavar": "N"}
    return dict(
        [
            option(
                "base",
                str,
                "The seq2seq model to start from: a folder or hub name.",
                metavar="MODEL",
            ),
            option("epochs", int, "Passes over the data.", **count),
            option("max_steps", int, "Train for this many steps, in place of --epochs.", **count),
            option("batch_size", int, "Examples in a batch.", **count),
            option("batch_tokens", int, "Tokens in a batch, padding included.", **count),
            option("accumulate", int, "Batches in a step; 1 once a batch size is given.", **count),
            option("learning_rate", float, "The peak rate.", min=0, metavar="X"),
            option(
                "optimizer",
                Literal["adamw", "adafactor"],
                "The optimizer.",
                metavar="adamw|adafactor",
            ),
            option(
                "schedule",
                Literal["constant", "linear", "inverse-sqrt"],
                "How the rate decays.",
                metavar="constant|linear|inverse-sqrt",
            ),
            option(
                "warmup_steps",
                int,
                "Steps to the peak rate, at most a tenth of all.",
                min=0,
                metavar="N",
            ),
            option("dropout", float, "The dropout rate.", min=0, max=0.9, metavar="X"),
        ]
    )


_RUN_OPTIONS: dict[str, tuple[Any, Any]] = {
    "seed": (options.Seed, 0),
    "checkpointing": (
        Annotated[bool, Option("--checkpointing", help="Recompute activations, to save memory.")],
        False,
    ),
    "save_steps": (
        Annotated[int | None, Option(min=1, metavar="N", help="Steps between saves for resuming.")],
        None,
    ),
    "device": (options.Device, "auto"),
    "precision": (options.Precision, "auto"),
}


def trains(kind: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the training options, which it receives as `recipe` and `run`."""
    shared = {name: (type_, None) for name, type_ in _recipe_options(kind).items()} | _RUN_OPTIONS

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_settings(**given: Any) -> None:
            require_extra("models")
            from amrtool.models.device import choose_device
            from amrtool.models.train.run import Run

            show_notes()
            settings = {name: given.pop(name) for name in shared}
            hardware = choose_device(settings.pop("device"), settings.pop("precision"))
            with _Progress() as on_step:
                run = Run(
                    hardware, settings.pop("save_steps"), settings.pop("checkpointing"), on_step
                )
                command(recipe=RECIPES[kind].changed(**settings), run=run, **given)

        own = inspect.signature(command).parameters
        parameters = [parameter for name, parameter in own.items() if name not in ("recipe", "run")]
        for name, (type_, default) in shared.items():
            parameters.append(
                inspect.Parameter(
                    name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=type_
                )
            )
        with_settings.__dict__["__signature__"] = inspect.Signature(parameters)
        with_settings.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_settings

    return decorate


class _Progress:
    """A bar on a terminal, and now and then a line elsewhere."""

    def __init__(self) -> None:
        self._bar: ProgressBar | None = None
        self._first: tuple[int, float] | None = None
        self._due = 0.0

    def __enter__(self) -> "_Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.close()
        self._bar, self._first, self._due = None, None, 0

    def __call__(self, step: int, steps: int, loss: float) -> None:
        now = time.monotonic()
        if self._first and step <= self._first[0]:  # the next fold has begun
            self.__exit__()
        first_step, began = self._first = self._first or (step, now)
        if sys.stderr.isatty():
            self._bar = self._bar or ProgressBar("training", steps)
            self._bar.show(step, f"loss {loss:.3f}")
        elif now > self._due or step == steps:
            left = timedelta(
                seconds=round((now - began) * (steps - step) / max(1, step - first_step))
            )
            say(
                f"step {step:,} of {steps:,}: loss {loss:.3f}"
                + f", {left} left" * (step > first_step)
            )
            self._due = now + _LOG_SECONDS
        if step == steps:
            self.__exit__()
