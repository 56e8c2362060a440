"""The Python API. A source is a file's name, or records."""

from collections.abc import Iterator, Sequence
from typing import Literal

from amrtool.checks.audit import Auditor
from amrtool.checks.checker import Checker, Finding
from amrtool.checks.frames import read_frames
from amrtool.corpus.files import FileName, Source, read, read_string, records_of
from amrtool.corpus.pairing import Pairing
from amrtool.corpus.record import Record
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.select import Selector
from amrtool.ensemble.survey import survey
from amrtool.ensemble.weights import parse_weights
from amrtool.errors import AmrToolError
from amrtool.metrics.conventions import Conventions
from amrtool.metrics.report import Report
from amrtool.metrics.scoring import Scorer
from amrtool.parallel import ordered_map

__all__ = ["Record", "check", "merge", "read", "read_string", "score", "select"]

PairBy = Literal["id", "sentence", "position"] | None
Weights = Literal["auto", "equal"] | Sequence[float]


def check(
    source: Source,
    *,
    profile: Literal["default", "paper"] = "default",
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    frames: Sequence[FileName] = (),
    jobs: int = 1,
) -> Iterator[Finding]:
    """Yield the findings on a corpus."""
    checker = Checker(profile, select, ignore, read_frames(frames) if frames else None)
    for result in Auditor(checker).audit(records_of(source), jobs):
        yield from [result] if isinstance(result, Finding) else result.findings


def score(
    *predictions: Source,
    gold: Source,
    breakdown: bool = False,
    bootstrap: int = 0,
    seed: int = 0,
    solver: Literal["exact", "official"] = "exact",
    root_concept: bool = False,
    ignore_wiki: bool = False,
    reification: Literal["keep", "reify", "dereify"] = "keep",
    ignore: Sequence[str] = (),
    pair_by: PairBy = None,
    systems: int | None = None,
    jobs: int = 1,
) -> Report:
    """Score systems against gold."""
    conventions = Conventions(solver, root_concept, ignore_wiki, reification)
    scorer = Scorer(conventions, Checker(ignore=ignore), breakdown, seed=seed)
    with Pairing(predictions, gold, pair_by, systems) as pairing:
        report = Report(pairing.names, scorer, bootstrap=bootstrap)
        for sentence in ordered_map(scorer, pairing, jobs):
            report.add(sentence)
    report.finish()
    return report


def select(
    *candidates: Source,
    method: Literal["consensus", "smatch-avg", "field", "oracle"] = "consensus",
    weights: Weights = "auto",
    prefer_valid: bool = True,
    min_agreement: float = 0,
    field: str = "perplexity",
    highest: bool = False,
    gold: Source | None = None,
    ignore: Sequence[str] = (),
    pair_by: PairBy = None,
    systems: int | None = None,
    jobs: int = 1,
) -> Iterator[Record]:
    """Yield the chosen candidate for each sentence."""
    _require(method, "consensus", "smatch-avg", "field", "oracle")
    if (gold is None) == (method == "oracle"):
        raise AmrToolError("gold goes with the oracle method, and only with it")
    checker = Checker(ignore=ignore)
    with Pairing(candidates, gold, pair_by, systems) as pairing:
        given = parse_weights(weights) if method == "consensus" else None
        electorate, checker = survey(pairing, checker, given)
        choice = (prefer_valid, field, highest, min_agreement)
        selector = Selector(pairing.names, checker.errors_only(), method, electorate, *choice)
        yield from filter(None, (each.record for each in ordered_map(selector, pairing, jobs)))


def merge(
    *candidates: Source,
    method: Literal["vote", "graphene", "graphene-smatch"] = "vote",
    weights: Weights = "auto",
    threshold: float | None = None,
    min_agreement: float = 0,
    support: bool = False,
    ignore: Sequence[str] = (),
    pair_by: PairBy = None,
    systems: int | None = None,
    jobs: int = 1,
) -> Iterator[Record]:
    """Yield the merged graph for each sentence."""
    _require(method, "vote", "graphene", "graphene-smatch")
    checker = Checker(ignore=ignore)
    with Pairing(candidates, None, pair_by, systems) as pairing:
        given = parse_weights(weights) if method == "vote" else None
        electorate, checker = survey(pairing, checker, given)
        merger = Merger(checker, method, electorate, threshold, min_agreement, support)
        yield from filter(None, (each.record for each in ordered_map(merger, pairing, jobs)))


def _require(method: str, *choices: str) -> None:
    if method not in choices:
        raise AmrToolError(f"there is no method '{method}' here; choose {', '.join(choices)}")
