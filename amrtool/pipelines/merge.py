"""Merge each sentence's candidates into one graph."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from amrtool.choices import BASELINES, MergeMethod
from amrtool.corpus.files import FileName, Source
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.profile import profile_systems
from amrtool.ensemble.voter.checkpoint import is_voter
from amrtool.errors import AmrToolError
from amrtool.parallel import ordered_map
from amrtool.pipelines.ensembled import Ensembled, voter_for
from amrtool.pipelines.extras import require_extra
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
    unconstrained: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("method", self.method, MergeMethod)
        require_between("threshold", self.threshold, 0.01, 1)
        require_between("beams", self.beams, 1, 100)
        self.chosen: MergeMethod = self.method or self._implied_method()
        self.require_fit(
            self.chosen,
            model=(self.model, self.chosen in ("voter", "assemble")),
            min_confidence=(self.min_confidence, self.chosen == "voter"),
            threshold=(self.threshold, self.chosen != "voter"),
            weights=(not isinstance(self.weights, str), self.chosen in ("vote", "assemble")),
            weights_from=(self.weights_from is not None, self.chosen in ("vote", "assemble")),
            unconstrained=(self.unconstrained, self.chosen == "assemble"),
            support=(self.support, self.chosen in ("vote", "voter")),
        )
        if self.chosen in ("voter", "assemble") and not self.model:
            raise AmrToolError(f"--method {self.chosen} needs --model")

    def _implied_method(self) -> MergeMethod:
        if not self.model:
            return "vote"
        return "voter" if is_voter(self.model) else "assemble"


@contextmanager
def run(sources: Sequence[Source], options: MergeOptions) -> Iterator[Ensembled]:
    method = options.chosen
    if options.model and method == "assemble":
        require_extra("models")
        from amrtool.models.checkpoint import load_ensembler
        from amrtool.models.decode.assemble import Assembler

        ensembler = load_ensembler(os.fspath(options.model), options.hardware(), to_decode=True)
    with options.pairing(sources) as pairing:
        voter = voter_for(options.model, pairing) if options.model and method == "voter" else None
        weights = (voter and voter.input_weights) or options.weights_for(pairing)
        system_info, checker = profile_systems(
            pairing, options.checker(), None if method in BASELINES else weights
        )
        merger = Merger(
            checker,
            method,
            system_info,
            options.threshold,
            options.min_agreement,
            options.support,
            voter,
            options.min_confidence,
        )
        rows = options.rows(len(pairing))
        groups = map(pairing.__getitem__, rows)
        if method == "assemble":
            assembler = Assembler(merger, ensembler, options.beams, not options.unconstrained)
            yield Ensembled(len(rows), assembler.assemble(groups))
        else:
            yield Ensembled(len(rows), ordered_map(merger, groups, options.jobs))
