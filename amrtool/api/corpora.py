"""The commands' work. A corpus is a file's name, PENMAN text, a graph or an iterable of graphs."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager

from amrtool.checks.checker import Finding
from amrtool.checks.dialect import STANDARD, Dialect
from amrtool.choices import (
    MergeMethod,
    Metric,
    PairBy,
    Precision,
    Profile,
    Reification,
    SelectMethod,
    Solver,
)
from amrtool.corpus.files import FileName
from amrtool.corpus.given import Corpus, source_of
from amrtool.corpus.record import Record
from amrtool.metrics.report import Report
from amrtool.pipelines import check as checking
from amrtool.pipelines import merge as merging
from amrtool.pipelines import score as scoring
from amrtool.pipelines import select as selecting
from amrtool.pipelines.ensembled import Ensembled

_log = logging.getLogger("amrtool")


def check(
    source: Corpus,
    *,
    profile: Profile = "default",
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    dialect: Dialect = STANDARD,
    frames: Sequence[FileName] = (),
    baseline: FileName | None = None,
    shard: str | None = None,
    jobs: int = 1,
) -> Iterator[Finding]:
    """Yield the findings on a corpus, but for those in `baseline`."""
    options = checking.CheckOptions(
        profile=profile,
        select=select,
        ignore=ignore,
        dialect=dialect,
        frames=frames,
        baseline=baseline,
        shard=shard,
        jobs=jobs,
    )
    results = checking.run([source_of(source)], options).results
    return (finding for _, findings in results for finding in findings)


def score(
    *predictions: Corpus,
    gold: Corpus,
    breakdown: bool = False,
    errors: bool = False,
    group_by: str | None = None,
    metrics: Sequence[Metric] = (),
    vectors: FileName | None = None,
    common: bool = False,
    oracle: bool = False,
    bootstrap: int = 0,
    seed: int = 0,
    solver: Solver = "exact",
    root_concept: bool = False,
    ignore_wiki: bool = False,
    reification: Reification = "keep",
    profile: Profile = "default",
    ignore: Sequence[str] = (),
    dialect: Dialect = STANDARD,
    pair_by: PairBy | None = None,
    systems: int | None = None,
    shard: str | None = None,
    jobs: int = 1,
) -> Report:
    """Score systems against gold."""
    options = scoring.ScoreOptions(
        breakdown=breakdown,
        errors=errors,
        group_by=group_by,
        metrics=metrics,
        vectors=os.fspath(vectors) if vectors else None,
        common=common,
        oracle=oracle,
        bootstrap=bootstrap,
        seed=seed,
        solver=solver,
        root_concept=root_concept,
        ignore_wiki=ignore_wiki,
        reification=reification,
        profile=profile,
        ignore=ignore,
        dialect=dialect,
        pair_by=pair_by,
        systems=systems,
        shard=shard,
        jobs=jobs,
    )
    with scoring.run([*map(source_of, predictions)], source_of(gold), options) as running:
        for _ in running.scores:
            pass
    return running.report


def select(
    *candidates: Corpus,
    method: SelectMethod | None = None,
    model: FileName | Sequence[FileName] = (),
    weights: str | Sequence[float] = "auto",
    prefer_valid: bool = True,
    min_agreement: float = 0,
    min_confidence: float = 0,
    field: str | None = None,
    highest: bool = False,
    gold: "Corpus | None" = None,
    ignore: Sequence[str] = (),
    dialect: Dialect = STANDARD,
    pair_by: PairBy | None = None,
    systems: int | None = None,
    device: str = "auto",
    precision: Precision = "auto",
    batch_tokens: int | None = None,
    shard: str | None = None,
    jobs: int = 1,
) -> Iterator[Record]:
    """Yield the chosen candidate for each sentence."""
    options = selecting.SelectOptions(
        method=method,
        model=model,
        weights=weights,
        prefer_valid=prefer_valid,
        min_agreement=min_agreement,
        min_confidence=min_confidence,
        field=field,
        highest=highest,
        gold=None if gold is None else source_of(gold),
        ignore=ignore,
        dialect=dialect,
        pair_by=pair_by,
        systems=systems,
        device=device,
        precision=precision,
        batch_tokens=batch_tokens,
        shard=shard,
        jobs=jobs,
    )
    return _records(selecting.run([*map(source_of, candidates)], options))


def merge(
    *candidates: Corpus,
    method: MergeMethod | None = None,
    model: FileName | None = None,
    weights: str | Sequence[float] = "auto",
    threshold: float | None = None,
    min_agreement: float = 0,
    min_confidence: float = 0,
    support: bool = False,
    beams: int = 1,
    unconstrained: bool = False,
    ignore: Sequence[str] = (),
    dialect: Dialect = STANDARD,
    pair_by: PairBy | None = None,
    systems: int | None = None,
    device: str = "auto",
    precision: Precision = "auto",
    batch_tokens: int | None = None,
    shard: str | None = None,
    jobs: int = 1,
) -> Iterator[Record]:
    """Yield the merged graph for each sentence."""
    options = merging.MergeOptions(
        method=method,
        model=model,
        weights=weights,
        threshold=threshold,
        min_agreement=min_agreement,
        min_confidence=min_confidence,
        support=support,
        beams=beams,
        unconstrained=unconstrained,
        ignore=ignore,
        dialect=dialect,
        pair_by=pair_by,
        systems=systems,
        device=device,
        precision=precision,
        batch_tokens=batch_tokens,
        shard=shard,
        jobs=jobs,
    )
    return _records(merging.run([*map(source_of, candidates)], options))


def _records(running: AbstractContextManager[Ensembled]) -> Iterator[Record]:
    with running as ensembled:
        for outcome in ensembled.outcomes:
            for problem in outcome.problems:
                _log.warning(problem)
            if outcome.record:
                yield outcome.record
