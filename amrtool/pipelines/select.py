"""Choose one candidate for each sentence."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from amrtool.choices import SelectMethod
from amrtool.corpus.files import FileName, Source
from amrtool.ensemble.profile import profile_systems
from amrtool.ensemble.select import Selector
from amrtool.ensemble.voter.checkpoint import is_voter
from amrtool.errors import AmrToolError
from amrtool.parallel import ordered_map
from amrtool.pipelines.ensembled import Ensembled, voter_for
from amrtool.pipelines.extras import require_extra
from amrtool.pipelines.options import EnsembleOptions
from amrtool.pipelines.validation import require_choice


@dataclass(kw_only=True)
class SelectOptions(EnsembleOptions):
    """Without a `method`, the other options imply one."""

    method: SelectMethod | None = None
    model: FileName | Sequence[FileName] = ()
    field: str | None = None
    highest: bool = False
    gold: Source | None = None
    prefer_valid: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("method", self.method, SelectMethod)
        given = [self.model] if isinstance(self.model, str | os.PathLike) else self.model
        self.models = [os.fspath(path) for path in given]
        self.chosen = method = self.method or self._implied_method()
        by_model, has_gold = method in ("voter", "avg", "zero"), self.gold is not None
        self.require_fit(
            method,
            model=(self.models, by_model),
            min_confidence=(self.min_confidence, method == "voter"),
            gold=(has_gold, method == "oracle"),
            field=(self.field or self.highest, method == "field"),
            weights=(not isinstance(self.weights, str), method == "consensus"),
            weights_from=(self.weights_from is not None, method == "consensus"),
        )
        if method == "voter" and len(self.models) > 1:
            raise AmrToolError("--method voter takes one --model")
        if (by_model and not self.models) or (method == "oracle" and not has_gold):
            raise AmrToolError(f"--method {method} needs {'--model' if by_model else '--gold'}")

    def _implied_method(self) -> SelectMethod:
        if self.models and is_voter(self.models[0]):
            return "voter"
        if self.models:
            require_extra("models")
            from amrtool.models.decode.selection import method_for

            return method_for(self.models)
        if self.gold is not None:
            return "oracle"
        return "field" if self.field or self.highest else "consensus"


@contextmanager
def run(sources: Sequence[Source], options: SelectOptions) -> Iterator[Ensembled]:
    method = options.chosen
    is_neural = method in ("avg", "zero")
    if is_neural:
        require_extra("models")
    with options.pairing(sources, options.gold) as pairing:
        voter = voter_for(options.models[0], pairing) if method == "voter" else None
        weights = (voter and voter.input_weights) or options.weights_for(pairing)
        system_info, checker = profile_systems(
            pairing, options.checker(), weights if method in ("consensus", "voter") else None
        )
        selector = Selector(
            pairing.names,
            checker.errors_only(),
            method,
            system_info,
            options.prefer_valid,
            options.field or "perplexity",
            options.highest,
            options.min_agreement,
            voter,
            options.min_confidence,
        )
        rows = options.rows(len(pairing))
        if is_neural:
            from amrtool.models.decode.selection import select_by_perplexity

            hardware = options.hardware()
            outcomes = select_by_perplexity(pairing, rows, selector, options.models, hardware)
        else:
            outcomes = ordered_map(selector, map(pairing.__getitem__, rows), options.jobs)
        yield Ensembled(len(rows), outcomes)
