"""What the training commands share: their options, and the display of progress."""

import inspect
import sys
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Annotated, Any, Literal

from typer import Option

from amrtool.choices import TrainingPrecision
from amrtool.cli import options
from amrtool.cli.console import ProgressBar, say, show_notes
from amrtool.models.train.recipe import Recipe
from amrtool.pipelines.train import TrainOptions

_LOG_SECONDS = 30  # between lines, where stderr is no terminal

CommandFunction = Callable[..., None]


def _count(help: str, least: int = 1) -> Any:
    return Annotated[int | None, Option(min=least, metavar="N", help=help)]


_RECIPE_OPTIONS: dict[str, Any] = {
    "base": Annotated[
        str, Option(metavar="MODEL", help="The model to start from: a folder or hub name.")
    ],
    "epochs": _count("Passes over the data."),
    "learning_rate": Annotated[float, Option(min=0, metavar="X", help="The peak learning rate.")],
    "optimizer": Annotated[
        Literal["adamw", "adafactor"], Option(metavar="adamw|adafactor", help="The optimizer.")
    ],
    "schedule": Annotated[
        Literal["constant", "linear", "inverse-sqrt"],
        Option(metavar="constant|linear|inverse-sqrt", help="How the learning rate decays."),
    ],
    "warmup_steps": _count("Warm-up steps, at most a tenth of all steps.", least=0),
    "dropout": Annotated[float, Option(min=0, max=0.9, metavar="X", help="The dropout rate.")],
    "seed": options.Seed,
}
# These default to None, since giving one of them changes the others' defaults.
_LENGTH_OPTIONS = {
    "max_steps": _count("Train for this many steps, instead of --epochs."),
    "batch_size": _count("Examples in a batch. [default: 4, but not for a parser]"),
    "batch_tokens": _count("Tokens in a batch, padding included. [default: 5000 for a parser]"),
    "accumulate": _count("Batches in a step. [default: 8 with the default of 4 examples, else 1]"),
}
_RUN_OPTIONS = {
    "checkpointing": Annotated[
        bool, Option("--checkpointing", help="Recompute activations, to save memory.")
    ],
    "save_steps": _count("Steps between saves for resuming."),
    "device": options.Device,
    "precision": Annotated[
        TrainingPrecision,
        Option(metavar="auto|bf16|fp32", help="auto takes bf16 where the device has it."),
    ],
}


def with_training_options(defaults: Recipe) -> Callable[[CommandFunction], CommandFunction]:
    """Give a command the training options. It gets them as one first argument, a `TrainOptions`."""
    shared = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=getattr(source, name, None),
            annotation=kind,
        )
        for table, source in (
            (_RECIPE_OPTIONS, defaults),
            (_LENGTH_OPTIONS, None),
            (_RUN_OPTIONS, TrainOptions),
        )
        for name, kind in table.items()
    ]

    def decorate(command: CommandFunction) -> CommandFunction:
        def wrapper(**given: Any) -> None:
            show_notes()
            recipe = defaults.changed(
                **{n: given.pop(n) for n in _RECIPE_OPTIONS | _LENGTH_OPTIONS}
            )
            run = {name: given.pop(name) for name in _RUN_OPTIONS}
            with _Progress() as on_step:
                command(TrainOptions(recipe=recipe, on_step=on_step, **run), **given)

        parameters = [*list(inspect.signature(command).parameters.values())[1:], *shared]
        wrapper.__name__, wrapper.__doc__ = command.__name__, command.__doc__
        wrapper.__annotations__ = {own.name: own.annotation for own in parameters}
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return wrapper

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
            line = f"step {step:,} of {steps:,}: loss {loss:.3f}"
            if step > first_step:
                left = (now - began) * (steps - step) / (step - first_step)
                line += f", {timedelta(seconds=round(left))} left"
            say(line)
            self._due = now + _LOG_SECONDS
        if step == steps:
            self.__exit__()
