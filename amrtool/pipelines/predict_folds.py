"""Predict gold's sentences with parsers that never saw them."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from amrtool.corpus.files import Source, read_all
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.pipelines.options import Options
from amrtool.pipelines.train import TrainOptions


@dataclass(kw_only=True)
class FoldOptions(Options):
    """`only` names one job, as ROUND.FOLD."""

    work_dir: Path
    folds: int = 5
    rounds: int = 5
    only: str | None = None
    keep_models: bool = False
    beams: int = 3
    keep_invalid: bool = False
    unconstrained: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if "WORLD_SIZE" in os.environ:
            raise AmrToolError(
                "predict-folds does not run under torchrun; start a copy for each GPU"
            )
        every = [(r, fold) for r in range(1, self.rounds + 1) for fold in range(1, self.folds + 1)]
        self.chosen = [job for job in every if self.only in (None, "{}.{}".format(*job))]
        if not self.chosen:
            last = f"{self.rounds}.{self.folds}"
            raise AmrToolError(f"--only {self.only}: give ROUND.FOLD, from 1.1 to {last}")


def run(
    sources: Sequence[Source], options: FoldOptions, training: TrainOptions
) -> Iterator[Record]:
    started = training.start()
    from amrtool.models.train.folds import Folds

    plan = options.work_dir, options.folds, options.rounds, training.recipe
    decoding = options.beams, options.keep_invalid, options.checker(), not options.unconstrained
    work = Folds(list(read_all(sources)), *plan, *decoding)
    work.complete(options.chosen, started, options.keep_models)
    return work.predictions(options.chosen)
