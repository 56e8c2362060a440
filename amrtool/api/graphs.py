"""Graphs in, numbers or a graph out. A graph is PENMAN text, a record, or a penman object."""

import io
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial

from amrtool.checks.checker import Checker
from amrtool.checks.dialect import STANDARD, Dialect
from amrtool.checks.fix import records as fixing
from amrtool.choices import Reification
from amrtool.corpus import answers
from amrtool.corpus.given import GraphLike, record_of
from amrtool.corpus.group import Group
from amrtool.corpus.record import Record
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.outcome import Outcome
from amrtool.ensemble.pool import SystemInfo
from amrtool.ensemble.select import Selector
from amrtool.ensemble.weights import parse_weights
from amrtool.errors import AmrToolError
from amrtool.metrics.pair import Smatch, score_pair
from amrtool.metrics.settings import SmatchSettings
from amrtool.metrics.solver import expect_pairs
from amrtool.notes import record_log
from amrtool.parallel import ordered_map
from amrtool.pipelines.validation import require_between, require_choice

Graphs = Iterable["GraphLike | None"]


def extract(text: str | None) -> str | None:
    """Return the final graph in a model's answer, even a broken one, or None if there is none."""
    answer = answers.extract(text or "")
    for other in answer.left_out:
        record_log.warning(f"left out another graph in this answer: {' '.join(other.split())}")
    return answer.metadata + answer.graph if answer.graph else None


def smatch(
    predicted: GraphLike,
    gold: GraphLike,
    *,
    root_concept: bool = False,
    ignore_wiki: bool = False,
    reification: Reification = "keep",
    ignore: Sequence[str] = (),
    dialect: Dialect = STANDARD,
) -> Smatch:
    """Score one graph against another. Both must be readable."""
    record = record_of(predicted)
    settings = _settings(root_concept, ignore_wiki, reification)
    result = score_pair(settings, _checker(ignore, dialect), (record, record_of(gold)))
    if result.problem and not record.is_placeholder:
        raise AmrToolError(f"{result.problem} (smatch_each scores such a prediction as 0)")
    return result


def smatch_each(
    predicted: Graphs,
    gold: Graphs,
    *,
    root_concept: bool = False,
    ignore_wiki: bool = False,
    reification: Reification = "keep",
    ignore: Sequence[str] = (),
    dialect: Dialect = STANDARD,
    jobs: int = 1,
) -> list[Smatch]:
    """Score graphs pair by pair. A prediction that is junk scores 0, and has a `problem`."""
    require_between("jobs", jobs, 1)
    given, wanted = _records(predicted), _records(gold)
    if len(given) != len(wanted):
        raise AmrToolError(f"{len(given):,} predictions, but {len(wanted):,} gold graphs")
    expect_pairs(len(given))
    settings = _settings(root_concept, ignore_wiki, reification)
    score = partial(score_pair, settings, _checker(ignore, dialect))
    return list(ordered_map(score, zip(given, wanted, strict=True), jobs))


def merge_one(
    candidates: Graphs,
    *,
    weights: Sequence[float] | None = None,
    support: bool = False,
    ignore: Sequence[str] = (),
    dialect: Dialect = STANDARD,
) -> Record:
    """Merge one sentence's candidates by vote."""
    group, system_info = _weighted_group(candidates, weights)
    merger = Merger(_checker(ignore, dialect), system_info=system_info, support=support)
    return _record(merger(group))


def select_one(
    candidates: Graphs,
    *,
    weights: Sequence[float] | None = None,
    ignore: Sequence[str] = (),
    dialect: Dialect = STANDARD,
) -> Record:
    """Choose the valid candidate that agrees most with the others. They are numbered from 1."""
    group, system_info = _weighted_group(candidates, weights)
    names = [str(number + 1) for number in range(len(group.candidates))]
    checker = _checker(ignore, dialect).errors_only()
    return _record(Selector(names, checker, system_info=system_info)(group))


def repair(graph: GraphLike, *, ignore: Sequence[str] = (), dialect: Dialect = STANDARD) -> Record:
    """Make a graph valid, as `check --fix --unsafe-fixes` does. That may drop parts of it."""
    record = fixing.repair_record(record_of(graph), _checker(ignore, dialect)).record
    if record.error:
        raise AmrToolError(f"{record.problem} (no graph can be made of this)")
    return record


def _settings(root_concept: bool, ignore_wiki: bool, reification: Reification) -> SmatchSettings:
    require_choice("reification", reification, Reification)
    return SmatchSettings("exact", root_concept, ignore_wiki, reification or "keep")


def _checker(ignore: Sequence[str], dialect: Dialect) -> Checker:
    rules = ignore if isinstance(ignore, str) else ",".join(ignore or ())
    return _checker_without(rules, dialect or STANDARD)


@cache
def _checker_without(rules: str, dialect: Dialect) -> Checker:
    return Checker(ignore=[rules], dialect=dialect)


def _records(graphs: Graphs) -> list[Record]:
    if isinstance(graphs, str | Mapping | io.IOBase) or not isinstance(graphs, Iterable):
        raise AmrToolError(f"expected a list of graphs, not {type(graphs).__name__}")
    return [record_of(graph, number) for number, graph in enumerate(graphs, start=1)]


def _weighted_group(
    candidates: Graphs, weights: Sequence[float] | None
) -> tuple[Group, SystemInfo]:
    records = _records(candidates)
    if not records:
        raise AmrToolError("no candidates")
    numbers = parse_weights("equal" if weights is None else weights)
    if isinstance(numbers, str):
        numbers = [1] * len(records)
    if len(numbers) != len(records):
        raise AmrToolError(f"{len(numbers)} weights, but {len(records)} candidates")
    return Group([*records]), SystemInfo(numbers)


def _record(outcome: Outcome) -> Record:
    assert outcome.record  # no filter is set
    return outcome.record
