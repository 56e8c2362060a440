"""The commands' work. A corpus is a file or its name, PENMAN text, or graphs."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import count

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
from amrtool.pipelines.validation import options_from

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
    options = options_from(checking.CheckOptions, locals())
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
    against: str | None = None,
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
    vectors = os.fspath(vectors) if vectors else None
    options = options_from(scoring.ScoreOptions, locals())
    with scoring.run([*map(source_of, predictions)], source_of(gold), options) as running:
        for _ in running.scores:
            pass
    return running.report


def select(
    *candidates: Corpus,
    method: SelectMethod | None = None,
    model: FileName | Sequence[FileName] = (),
    weights: str | Sequence[float] = "auto",
    weights_from: "Corpus | None" = None,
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
    gold = None if gold is None else source_of(gold)
    weights_from = None if weights_from is None else source_of(weights_from)
    options = options_from(selecting.SelectOptions, locals())
    return _records(selecting.run([*map(source_of, candidates)], options))


def merge(
    *candidates: Corpus,
    method: MergeMethod | None = None,
    model: FileName | None = None,
    weights: str | Sequence[float] = "auto",
    weights_from: "Corpus | None" = None,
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
    weights_from = None if weights_from is None else source_of(weights_from)
    options = options_from(merging.MergeOptions, locals())
    return _records(merging.run([*map(source_of, candidates)], options))


def _records(running: AbstractContextManager[Ensembled]) -> Iterator[Record]:
    numbers = count(1)
    with running as ensembled:
        for outcome in ensembled.outcomes:
            for problem in outcome.problems:
                _log.warning(problem)
            if outcome.record:
                yield replace(outcome.record, number=next(numbers))
