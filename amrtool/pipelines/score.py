"""Score systems against gold."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, NoReturn

from amrtool.checks.checker import Checker
from amrtool.choices import Metric, Profile, Reification, Solver
from amrtool.corpus.files import Source
from amrtool.errors import AmrToolError
from amrtool.metrics.changes import Change, changes_in
from amrtool.metrics.differences import Examples
from amrtool.metrics.report import SIZE, Report
from amrtool.metrics.scoring import Scorer, SentenceScore, SoftMetric
from amrtool.metrics.settings import SmatchSettings
from amrtool.metrics.solver import expect_pairs
from amrtool.notes import record_log
from amrtool.pairing import Pairing
from amrtool.parallel import ordered_map
from amrtool.pipelines.options import PairingOptions
from amrtool.pipelines.validation import require_between, require_choice
from amrtool.words import count_of

SHORT_NODES = 12  # a graph that can be read at a glance

_log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class SmatchOptions(PairingOptions):
    """`worst` is how many of the worst sentences to keep, or None for all that differ. `ids` name
    sentences to keep in their place."""

    root_concept: bool = False
    ignore_wiki: bool = False
    reification: Reification = "keep"
    worst: int | None = 0
    ids: Sequence[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("reification", self.reification, Reification)

    def settings(self) -> SmatchSettings:
        return SmatchSettings("exact", self.root_concept, self.ignore_wiki, self.reification)


@dataclass(kw_only=True)
class ScoreOptions(SmatchOptions):
    breakdown: bool = False
    common: bool = False
    oracle: bool = False
    bootstrap: int = 0
    seed: int = 0
    solver: Solver = "exact"
    profile: Profile = "default"
    alignments: bool = False
    metrics: Sequence[str] = ()
    vectors: str | None = None
    errors: bool = False
    group_by: str | None = None
    against: str | None = None
    short_examples: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("solver", self.solver, Solver)
        require_choice("profile", self.profile, Profile)
        require_between("bootstrap", self.bootstrap, 0, 1_000_000)
        require_between("seed", self.seed, 0, 2**32 - 1)
        for metric in self.metrics:
            require_choice("metrics", metric, Metric)
        if bool(self.soft_metrics) != bool(self.vectors):
            raise AmrToolError("--metrics s2match,wwlk and --vectors FILE need each other")
        if self.solver == "official" and self.root_concept:
            raise AmrToolError("the smatch package has no --root-concept; use --solver exact")
        if self.solver == "official" and self.errors:
            raise AmrToolError("--errors needs --solver exact")

    @property
    def soft_metrics(self) -> list[str]:
        return [metric for metric in ("s2match", "wwlk") if metric in self.metrics]

    def settings(self) -> SmatchSettings:
        return super().settings()._replace(solver=self.solver)

    def checker(self) -> Checker:
        return Checker(self.profile, ignore=self.ignore, dialect=self.dialect)


class Scoring(NamedTuple):
    """`report` and the examples are complete once `scores` has been read to its end."""

    sentences: int
    scores: Iterator[SentenceScore]
    report: Report
    examples: Examples
    short_examples: Examples | None
    changes: Iterator[Change]


@contextmanager
def run(sources: Sequence[Source], gold: Source, options: ScoreOptions) -> Iterator[Scoring]:
    settings = options.settings()
    with options.pairing(sources, gold) as pairing:
        baseline = _baseline(pairing, options.against)
        _require_key(pairing, options.group_by)
        rows, soft, vectors = options.rows(len(pairing)), dict[str, SoftMetric](), None
        if options.vectors:
            from amrtool.pipelines.soft import soft_metrics

            groups = map(pairing.__getitem__, rows)
            records = (record for group in groups for record in (group.gold, *group.candidates))
            graphs = filter(None, map(settings.graph_of, records))
            soft, vectors = soft_metrics(
                options.soft_metrics, options.vectors, graphs, options.seed
            )
        expect_pairs(len(rows) * len(pairing.names) * (5 if options.breakdown else 1))
        scorer = Scorer(
            settings,
            options.checker(),
            options.breakdown,
            options.alignments,
            options.seed,
            options.errors,
            options.group_by,
            soft,
        )
        systems = list(pairing.names), pairing.names.labels(), baseline
        report = Report(
            *systems, scorer, options.oracle, options.bootstrap, options.common, vectors
        )
        new_examples = partial(Examples, pairing, settings, baseline, options.worst, options.ids)
        examples = new_examples()
        short_examples = new_examples(SHORT_NODES) if options.short_examples else None

        def scores() -> Iterator[SentenceScore]:
            for sentence in ordered_map(scorer, map(pairing.__getitem__, rows), options.jobs):
                if options.common and not sentence.is_common:
                    report.left_out += 1
                    continue
                if sentence.gold_problem:
                    _refuse_gold(pairing)
                report.add(sentence)
                examples.add(sentence)
                if short_examples:
                    short_examples.add(sentence)
                yield sentence
                for problem in filter(None, (graph.problem for graph in sentence.systems)):
                    record_log.warning(f"{problem} (scored as an empty graph)")
            if report.left_out == len(pairing):
                raise AmrToolError("no sentence has a readable graph in gold and in every system")
            report.finish()

        changes = changes_in(pairing, rows)
        yield Scoring(len(rows), scores(), report, examples, short_examples, changes)
    for caution in _cautions(report):
        _log.warning(caution)


def _baseline(pairing: Pairing, against: str | None) -> int:
    if against is None:
        return 0
    for names in pairing.names.labels(), pairing.names:
        if against in names:
            return names.index(against)
    raise AmrToolError(f"--against {against}: choose from {', '.join(pairing.names.labels())}")


def _require_key(pairing: Pairing, key: str | None) -> None:
    if key not in (None, SIZE) and not any(g.gold and key in g.gold.metadata for g in pairing):
        raise AmrToolError(f"--group-by {key}: no gold record has ::{key}")


def _refuse_gold(pairing: Pairing) -> NoReturn:
    problems = [problem for group in pairing if group.gold and (problem := group.gold.problem)]
    raise AmrToolError(
        f"gold must be readable, and {count_of(len(problems), 'record')} cannot be read; fix "
        "them, or score the rest with --common",
        details=problems,
    )


def _cautions(report: Report) -> Iterator[str]:
    """Yield what a reader of the figures must know."""
    is_official = report.scorer.settings.solver == "official"
    if report.common:
        yield f"{count_of(report.left_out, 'sentence')} left out, as not readable in every input"
    if is_official:
        yield "the smatch package uses hill climbing, so its Smatch is approximate"
    for system in report.inputs:
        if system.has_wiki != report.gold_has_wiki and system.smatch.predicted:
            sides = (system.name, "gold") if system.has_wiki else ("gold", system.name)
            yield "{} has :wiki and {} has none; --ignore-wiki leaves it out".format(*sides)
        if system.missing:
            yield f"{system.name}: {count_of(system.missing, 'graph')} missing, scored as empty"
        for metric, count in system.unproven.items():
            if not (is_official and metric == "smatch"):
                alignments = count_of(count, f"{metric} alignment")
                yield f"{system.name}: {alignments} passed the work limit, and may not be best"
        if system.slack:
            low, high = system.smatch.f1, system.upper_bound
            yield f"{system.name}: the exact Smatch is from {low:.2f} to {high:.2f}"
