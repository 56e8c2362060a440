"""How much each system's vote counts: as given, or equally unless one is much weaker."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from amrtool.ensemble.pool import CandidatePool
from amrtool.errors import AmrToolError

Weights = str | Sequence[float]

WEAK_SYSTEM_WEIGHT = 0.2
MIN_SENTENCES = 20
_FAR_APART = 70  # a Smatch that no two parsers of one generation fall under
_TIMES_AS_INVALID = 3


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
