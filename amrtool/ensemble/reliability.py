"""How far to trust each system, judged without gold."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import NamedTuple

from amrtool.checks.checker import Checker
from amrtool.corpus.pairing import Group, Pairing
from amrtool.ensemble.panel import Panel
from amrtool.errors import AmrToolError
from amrtool.parallel import ordered_map

SAMPLE = 200  # sentences, spread evenly
MAX_PAIRS = 10_000  # with many systems, the sample shrinks to keep within this
MIN_SAMPLE = 20  # fewer sentences say too little, and give equal weights
COPY = 0.98  # systems that agree this well share one vote
CLEAR_LEAD = 1.4  # two systems weigh the same unless one is this much sounder
_PRIOR = 10  # imagined good cases, which keep a small sample from deciding much

Matrix = dict[tuple[int, int], float]


class _Observation(NamedTuple):
    agreement: Matrix
    clean: dict[int, bool]  # whether a system's graph has no finding
    arguments: dict[int, int]


def resolve_weights(
    weights: str | Sequence[float], pairing: Pairing, checker: Checker, jobs: int | None = None
) -> list[float] | None:
    """Turn `auto`, `equal` or a number for each system into shares, or None for plain voting."""
    systems = len(pairing.names)
    if weights == "equal":
        return None
    if weights == "auto":
        if len(pairing) < MIN_SAMPLE or systems == 1:
            return None
        weights = estimate_weights(pairing, checker, jobs)
    elif isinstance(weights, str):
        try:
            weights = [float(weight) for weight in weights.split(",")]
        except ValueError:
            raise AmrToolError(f"--weights {weights}: give auto, equal or W,W,...") from None
    if len(weights) != systems:
        raise AmrToolError(f"--weights has {len(weights)} numbers for {systems} systems")
    if min(weights) < 0 or not 0 < sum(weights) < math.inf:
        raise AmrToolError("--weights must be finite, not negative and not all 0")
    return [weight / sum(weights) for weight in weights]


def estimate_weights(pairing: Pairing, checker: Checker, jobs: int | None = None) -> list[float]:
    """A system weighs the odds of its reliability, times the square of its soundness."""
    systems = range(len(pairing.names))
    size = min(len(pairing), SAMPLE, max(MIN_SAMPLE, MAX_PAIRS // math.comb(len(systems), 2)))
    groups = (pairing[index * len(pairing) // size] for index in range(size))
    seen = list(ordered_map(partial(_observe, checker), groups, jobs))
    agreement: Matrix = {}
    for one, other in combinations(systems, 2):
        found = [each.agreement[one, other] for each in seen if (one, other) in each.agreement]
        if len(found) >= MIN_SAMPLE // 2:
            agreement[one, other] = agreement[other, one] = sum(found) / len(found)

    originals: list[int] = []
    for system in systems:
        copied = (other for other in originals if agreement.get((other, system), 0) >= COPY)
        originals.append(next(copied, system))
    reliability = _reliabilities(sorted(set(originals)), agreement)
    soundness = {system: _soundness(system, seen) for system in reliability}
    if len(soundness) == 2 and max(soundness.values()) < CLEAR_LEAD * min(soundness.values()):
        soundness = dict.fromkeys(soundness, 1)
    weights = {system: r / (1 - r) * soundness[system] ** 2 for system, r in reliability.items()}
    return [weights[original] / originals.count(original) for original in originals]


def _observe(checker: Checker, group: Group) -> _Observation:
    panel = Panel(group, checker)
    candidates = panel.candidates
    return _Observation(
        {
            (s, t): panel.f1(candidates[s], candidates[t]) / 100
            for s, t in combinations(candidates, 2)
        },
        {system: not panel.faults(candidate) for system, candidate in candidates.items()},
        {system: candidate.arguments for system, candidate in candidates.items()},
    )


def _soundness(system: int, seen: list[_Observation]) -> float:
    """Return the share of a system's graphs that are clean, times its share of the arguments.

    By agreement alone, weak parsers that err alike outvote one good one. But weak parsers also
    break more rules and find fewer arguments, which gives them away.
    """
    own = [each for each in seen if system in each.clean]
    clean = sum(each.clean[system] for each in own)
    found = sum(each.arguments[system] for each in own)
    most = sum(max(each.arguments.values()) for each in own)
    return (clean + _PRIOR) / (len(own) + _PRIOR) * (found + _PRIOR) / (most + _PRIOR)


def _reliabilities(systems: list[int], agreement: Matrix) -> dict[int, float]:
    """If systems err independently, two agree about as often as the product of their
    reliabilities. Fit those by least squares. Two systems cannot be told apart."""
    reliability = dict.fromkeys(systems, 0.8)
    for _ in range(100 if len(systems) > 2 else 0):
        for system in systems:
            others = [other for other in systems if (system, other) in agreement]
            if others:
                fit = sum(agreement[system, other] * reliability[other] for other in others)
                fit /= sum(reliability[other] ** 2 for other in others)
                reliability[system] = min(0.95, max(0.05, fit))
    return reliability
