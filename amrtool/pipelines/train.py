"""Train a parser, a denoiser or an ensembler."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from amrtool.choices import PairBy, TrainingPrecision
from amrtool.corpus.files import Source, read_all
from amrtool.corpus.group import Group
from amrtool.models.train.recipe import Recipe
from amrtool.pipelines.extras import require_extra

if TYPE_CHECKING:
    from amrtool.models.model import Kind
    from amrtool.models.train.run import Run


@dataclass(kw_only=True)
class TrainOptions:
    """`on_step` is told the step, the number of steps and the recent loss."""

    recipe: Recipe
    checkpointing: bool = False
    save_steps: int | None = None
    device: str = "auto"
    precision: TrainingPrecision = "auto"
    on_step: Callable[[int, int, float], None] | None = None

    def start(self, overwrite: bool = False) -> "Run":
        require_extra("models")
        from amrtool.models.device import choose_device
        from amrtool.models.train.run import Run

        hardware = choose_device(self.device, self.precision)
        return Run(hardware, self.save_steps, self.checkpointing, self.on_step, overwrite)


@dataclass
class TrainingJob:
    """What to train, and on what. An ensembler's `sources` are predictions of its `gold`."""

    kind: "Kind"
    sources: Sequence[Source]
    out: Path
    overwrite: bool = False
    gold: Source | None = None
    pair_by: PairBy | None = None
    systems: int | None = None
    dev: Sequence[Source] = ()


def run(job: TrainingJob, options: TrainOptions) -> None:
    started = options.start(job.overwrite)
    from amrtool.models.train.run import train
    from amrtool.pairing import Pairing

    if job.gold is None:
        groups, dev = (
            [Group([], gold) for gold in read_all(own)] for own in (job.sources, job.dev)
        )
        train(job.kind, groups, job.out, options.recipe, started, dev)
    else:
        with Pairing(job.sources, job.gold, job.pair_by, job.systems) as pairing:
            train(job.kind, pairing, job.out, options.recipe, started)
