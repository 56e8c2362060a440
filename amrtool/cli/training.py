"""What the training commands share: their options, and the display of progress."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Context, Option

from amrtool.choices import TrainingPrecision
from amrtool.cli.console import ProgressBar, say, show_notes
from amrtool.models.train.recipe import Recipe
from amrtool.pipelines.extras import require_extra

if TYPE_CHECKING:
    from amrtool.models.train.run import Run

_LOG_SECONDS = 30  # between lines, where stderr is no terminal

Base = Annotated[
    str, Option(metavar="MODEL", help="The model to start from: a folder or hub name.")
]
Epochs = Annotated[int, Option(min=1, metavar="N", help="Passes over the data.")]
MaxSteps = Annotated[
    int | None, Option(min=1, metavar="N", help="Train for this many steps, in place of --epochs.")
]
BatchSize = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Examples in a batch. [default: 4, but not for a parser]"),
]
BatchTokens = Annotated[
    int | None,
    Option(
        min=1, metavar="N", help="Tokens in a batch, padding included. [default: 5000 for a parser]"
    ),
]
Accumulate = Annotated[
    int | None,
    Option(
        min=1,
        metavar="N",
        help="Batches in a step. [default: 8 with the default of 4 examples, else 1]",
    ),
]
LearningRate = Annotated[float, Option(min=0, metavar="X", help="The peak rate.")]
Optimizer = Annotated[
    Literal["adamw", "adafactor"], Option(metavar="adamw|adafactor", help="The optimizer.")
]
Schedule = Annotated[
    Literal["constant", "linear", "inverse-sqrt"],
    Option(metavar="constant|linear|inverse-sqrt", help="How the rate decays."),
]
WarmupSteps = Annotated[
    int, Option(min=0, metavar="N", help="Steps to the peak rate, at most a tenth of all.")
]
Dropout = Annotated[float, Option(min=0, max=0.9, metavar="X", help="The dropout rate.")]
Checkpointing = Annotated[
    bool, Option("--checkpointing", help="Recompute activations, to save memory.")
]
SaveSteps = Annotated[
    int | None, Option(min=1, metavar="N", help="Steps between saves for resuming.")
]
Precision = Annotated[TrainingPrecision, Option(help="auto takes bf16 where the device has it.")]


@contextmanager
def settings(context: Context, defaults: Recipe) -> Iterator[tuple[Recipe, "Run"]]:
    """Gather a command's training options, which have the names of the settings' fields."""
    require_extra("models")
    from amrtool.models.device import choose_device
    from amrtool.models.train.run import Run

    show_notes()
    given = context.params
    recipe = defaults.changed(**{name: given.get(name) for name in Recipe._fields})
    hardware, overwrite = (
        choose_device(given["device"], given["precision"]),
        given.get("overwrite", False),
    )
    with _Progress() as on_step:
        yield recipe, Run(hardware, given["save_steps"], given["checkpointing"], on_step, overwrite)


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
