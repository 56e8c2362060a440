"""How much each system's vote counts: as given, from gold, or equally unless one is much weaker."""

import logging
import math
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from amrtool.checks.fix.records import restore_syntax
from amrtool.corpus.group import Group
from amrtool.ensemble.pool import CandidatePool
from amrtool.errors import AmrToolError
from amrtool.metrics.comparison import Comparison
from amrtool.metrics.counts import Counts
from amrtool.metrics.solver import expect_pairs
from amrtool.words import count_of

Weights = str | Sequence[float]

WEAK_SYSTEM_WEIGHT = 0.2
MIN_SENTENCES = 20
_FAR_APART = 70  # a Smatch that no two parsers of one generation fall under
_TIMES_AS_INVALID = 3
_COMPARED = 30  # sentences that show how far apart two systems are
_TEMPERATURE = 10  # a system this many Smatch points behind the best gets 1/e of its weight

_log = logging.getLogger(__name__)


def parse_weights(weights: Weights) -> Weights:
    """Return `auto`, `equal`, or numbers that can be weights."""
    if isinstance(weights, str) and weights in ("auto", "equal"):
        return weights
    try:
        numbers = list(map(float, weights.split(",") if isinstance(weights, str) else weights))
    except (TypeError, ValueError):
        raise AmrToolError(f"--weights {weights}: give auto, equal or W,W,...") from None
    if not 0 < sum(numbers) < math.inf or min(numbers) < 0:
        raise AmrToolError("--weights must be finite, not negative and not all 0")
    return numbers


def weights_from_gold(groups: Sequence[Group], systems: int) -> list[float]:
    """Weigh each system by its Smatch. The weights are rounded, so they are exactly as printed."""
    expect_pairs(len(groups) * systems)
    totals, sentences = [Counts(0, 0, 0)] * systems, 0
    for group in groups:
        if group.gold and group.gold.usable_graph and group.present:
            gold, sentences = group.gold.graph(), sentences + 1
            for system, record in enumerate(group.candidates):
                graph = restore_syntax(record, True).record.usable_graph if record else None
                totals[system] = totals[system].plus(Comparison.of(graph, gold, False).counts)
    if not sentences:
        raise AmrToolError(
            "the gold has a readable graph for none of the input's sentences; "
            "it must share their ::snt, or their ::id with --pair-by id"
        )
    scores = [total.f1 for total in totals]
    weights = [round(math.exp((score - max(scores)) / _TEMPERATURE), 3) for score in scores]
    _log.info(
        f"Smatch on {count_of(sentences, 'gold sentence')}: "
        f"{', '.join(f'{score:.1f}' for score in scores)}; "
        f"that gives --weights {','.join(f'{weight:g}' for weight in weights)}"
    )
    return weights


def hint_if_far_apart(pools: Sequence[CandidatePool], systems: int) -> None:
    """Equal weights suit runs of one parser, and may lose to the best of unlike systems."""
    means = []
    for one, other in combinations(range(systems), 2):
        shared = [p for p in pools if one in p.candidates and other in p.candidates][:_COMPARED]
        if len(shared) >= MIN_SENTENCES:
            means.append(fmean(p.f1(p.candidates[one], p.candidates[other]) for p in shared))
    if means and min(means) < _FAR_APART:
        _log.info(
            f"two systems agree only to a Smatch of {min(means):.0f}, so equal weights may lose to "
            "the best one; --weights-from takes weights from 30 gold sentences"
        )


class _Figures(NamedTuple):
    invalid: int
    reentrant: int


def estimate_weights(pools: Sequence[CandidatePool], systems: int) -> list[float]:
    """Agreement alone cannot rank systems, since weak parsers err alike. So a system loses weight
    only to one that is far from it, and better by two signs that need no gold."""
    figures = [{system: _figures(pool, system) for system in pool.candidates} for pool in pools]

    def is_much_better(strong: int, weak: int) -> bool:
        shared = [at for at, own in enumerate(figures) if strong in own and weak in own]
        if len(shared) < MIN_SENTENCES:
            return False
        ours, theirs = (
            _Figures(*map(sum, zip(*(figures[at][system] for at in shared), strict=True)))
            for system in (strong, weak)
        )
        # The added graph keeps a lead of a few graphs from counting as a high ratio.
        if theirs.invalid < _TIMES_AS_INVALID * (ours.invalid + 1):
            return False
        scores = (
            pool.f1(pool.candidates[strong], pool.candidates[weak])
            for pool in map(pools.__getitem__, shared)
        )
        return ours.reentrant > theirs.reentrant and sum(scores) < _FAR_APART * len(shared)

    return [
        WEAK_SYSTEM_WEIGHT if any(is_much_better(other, system) for other in range(systems)) else 1
        for system in range(systems)
    ]


def _figures(pool: CandidatePool, system: int) -> _Figures:
    graph = pool.candidates[system].graph
    links = sum(isinstance(target, int) for _, _, target in graph.edges)
    return _Figures(not pool.is_valid(system), links >= len(graph.concepts))
