"""Merge held-out sentences with the voter, to choose a blend and fit the confidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

import numpy as np

from amrtool.corpus.group import Group
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.pool import Candidate
from amrtool.ensemble.vote.result import THRESHOLD, count_votes, vote_probabilities
from amrtool.ensemble.voter.model import Blend, confidence_features, expected_smatch
from amrtool.metrics.counts import Counts
from amrtool.parallel import ordered_map

_EQUAL_SHARES_AT = 50  # sentences at which the voter and the plain vote count equally
_THRESHOLDS = 0.35, 0.29, 0.41  # about half the Smatch; the first, unless another is clearly better
_CLEARLY = 50  # Smatch points times sentences
_RIDGE = 0.2

Features = list[float]


class Validation(NamedTuple):
    """Cross-validated Smatch. `voter` is that of the blend which was tried, even if it lost."""

    sentences: int
    inputs: list[float]
    vote: float
    voter: float
    blend: Blend
    calibration: dict[str, list[float]]


class _Result(NamedTuple):
    counts: Counts
    confidence_features: Features


class _Results(NamedTuple):
    inputs: list[Counts]
    merged: list[_Result]  # for each blend
    selected: _Result


@dataclass(frozen=True)
class _Evaluator:
    merger: Merger
    blends: Sequence[Blend]

    def __call__(self, job: tuple[Group, list[float]]) -> _Results:
        group, probabilities = job
        assert group.gold
        pool = self.merger.pool(group)
        gold, count = pool.candidate(group.gold.graph()), count_votes(pool)
        learned = dict(zip(count.tally.parts, probabilities, strict=True))
        plain = vote_probabilities(count.tally, pool.sentence)

        def counts(candidate: Candidate | None) -> Counts:
            size = len(gold.triples.items)
            if candidate is None:
                return Counts(0, 0, size)
            return Counts(pool.align(candidate, gold).matched, len(candidate.triples.items), size)

        merged = []
        for blend in self.blends:
            voted = count.decode(blend.mixed(plain, learned))._replace(probabilities=learned)
            graph = self.merger.repaired(pool, voted.graph)[0]
            candidate, support = pool.candidate(graph), voted.support(graph)
            own = confidence_features(pool, candidate, support.nodes + support.edges)
            merged.append(_Result(counts(candidate), own))

        merits = expected_smatch(count.tally, self.blends[1].mixed(plain, learned))
        rank = merits.index(max(merits))
        best, parts = pool.distinct[rank][0], count.tally.each(count.tally.ballots[rank].parts)
        selected = _Result(
            counts(best), confidence_features(pool, best, map(learned.__getitem__, parts))
        )
        inputs = [counts(pool.candidates.get(system)) for system in range(len(group.candidates))]
        return _Results(inputs, merged, selected)


def validate(
    held_out: Iterable[tuple[Group, list[float]]], sentences: int, merger: Merger, jobs: int | None
) -> Validation:
    """With less data the voter gets less weight, and none if it loses to the plain vote."""
    interpolation = round(sentences**2 / (sentences**2 + _EQUAL_SHARES_AT**2), 2)
    blends = [Blend(0, THRESHOLD), *(Blend(interpolation, threshold) for threshold in _THRESHOLDS)]
    trials = list(ordered_map(_Evaluator(merger, blends), held_out, jobs))
    scores = [_f1(trial.merged[number].counts for trial in trials) for number in range(len(blends))]
    best = max(range(1, len(blends)), key=lambda n: scores[n] - (n > 1) * _CLEARLY / len(trials))
    chosen = best if scores[best] > scores[0] else 0
    calibration = {
        "merge": _calibrate([trial.merged[chosen] for trial in trials]),
        "select": _calibrate([trial.selected for trial in trials]),
    }
    inputs = list(map(_f1, zip(*(trial.inputs for trial in trials), strict=True)))
    return Validation(len(trials), inputs, scores[0], scores[best], blends[chosen], calibration)


def _f1(counts: Iterable[Counts]) -> float:
    return reduce(Counts.plus, counts).f1


def _calibrate(trials: Sequence[_Result]) -> list[float]:
    """Fit Smatch to the features by ridge regression, drawn towards the mean probability."""
    inputs, smatch = (
        np.array([t.confidence_features for t in trials]),
        np.array([t.counts.f1 for t in trials]),
    )
    means, prior = inputs.mean(axis=0), 100 * np.eye(inputs.shape[1])[0]
    centred = inputs - means
    rest = smatch - smatch.mean() - centred @ prior
    ridge = centred.T @ centred + _RIDGE * np.eye(len(prior))
    weights = prior + np.linalg.solve(ridge, centred.T @ rest)
    return [round(float(value), 3) for value in (smatch.mean() - means @ weights, *weights)]
