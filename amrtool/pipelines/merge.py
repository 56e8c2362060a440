"""Merge each sentence's candidates into one graph."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from amrtool.choices import BASELINES, MergeMethod
from amrtool.corpus.files import FileName, Source
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.survey import survey
from amrtool.errors import AmrToolError
from amrtool.parallel import ordered_map
from amrtool.pipelines.ensembled import Ensembled
from amrtool.pipelines.extras import require_models
from amrtool.pipelines.options import EnsembleOptions
from amrtool.pipelines.validation import require_between, require_choice


@dataclass(kw_only=True)
class MergeOptions(EnsembleOptions):
    """Without a `method`, the other options imply one."""

    method: MergeMethod | None = None
    model: FileName | None = None
    threshold: float | None = None
    support: bool = False
    beams: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("method", self.method, MergeMethod)
        require_between("threshold", self.threshold, 0.01, 1)
        require_between("beams", self.beams, 1, 100)
        self.chosen: MergeMethod = self.method or ("assemble" if self.model else "vote")
        self.require_fit(
            self.chosen,
            model=(self.model, self.chosen == "assemble"),
            weights=(not isinstance(self.weights, str), self.chosen not in BASELINES),
            support=(self.support, self.chosen == "vote"),
        )
        if self.chosen == "assemble" and not self.model:
            raise AmrToolError("--method assemble needs --model")


@contextmanager
def run(sources: Sequence[Source], options: MergeOptions) -> Iterator[Ensembled]:
    method = options.chosen
    if options.model:
        require_models()
        from amrtool.models.assemble import assemble
        from amrtool.models.checkpoint import load
        from amrtool.models.device import choose_device

        hardware = choose_device(options.device, options.precision, options.batch_tokens)
        ensembler = load(os.fspath(options.model), "ensembler", hardware)
    with options.pairing(sources) as pairing:
        weights = None if method in BASELINES else options.weights
        electorate, checker = survey(pairing, options.checker(), weights)
        merger = Merger(
            checker, method, electorate, options.threshold, options.min_agreement, options.support
        )
        rows = options.rows(len(pairing))
        groups = map(pairing.__getitem__, rows)
        if options.model:
            yield Ensembled(len(rows), assemble(groups, merger, ensembler, options.beams))
        else:
            yield Ensembled(len(rows), ordered_map(merger, groups, options.jobs))
