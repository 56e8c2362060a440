"""A trained voter: each part's probability of being right, and a graph's expected Smatch."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from math import log
from typing import Any, NamedTuple

import numpy as np

from amrtool.corpus.group import Group
from amrtool.corpus.sentences import plain_sentence
from amrtool.ensemble.pool import Candidate, CandidatePool
from amrtool.ensemble.vote.result import THRESHOLD, VoteCount, count_votes, vote_probabilities
from amrtool.ensemble.vote.tally import Part, Tally
from amrtool.ensemble.voter.features import Describer
from amrtool.ensemble.voter.memory import Floats, count_features

Probabilities = dict[Part, float]


class Blend(NamedTuple):
    """`interpolation` weighs the learned probabilities against the plain vote's."""

    interpolation: float
    threshold: float

    def mixed(self, plain: Probabilities, learned: Mapping[Part, float]) -> Probabilities:
        """Return probabilities on the plain vote's scale, so that one threshold serves for both."""
        shift = THRESHOLD - self.threshold
        return {
            p: own + self.interpolation * (learned[p] + shift - own) for p, own in plain.items()
        }


def prior_odds(shares: Floats) -> Floats:
    """The trees learn only what the votes do not say: one of five is right 1 in 5, all 7 in 8."""
    return 4.2 * shares - 2.3


def confidence_features(
    pool: CandidatePool, candidate: Candidate, probabilities: Iterable[float]
) -> list[float]:
    """Return what the confidence in a graph is a linear function of."""
    own, agreement = list(probabilities), pool.agreement(candidate) or 0
    sizes = [len(other.triples.items) for other in pool.candidates.values()]
    words = len((pool.sentence or "").split())
    coverage = min(1, len(own) / words) if words else 1
    lowest = sorted(own)[len(own) // 4]
    return [
        sum(own) / len(own),
        agreement / 100,
        lowest,
        log(len(own)) / 10,
        coverage,
        len(own) / max(sizes),
    ]


def expected_smatch(tally: Tally, probabilities: Probabilities) -> list[float]:
    """Return each ballot's, taking gold to be as large as the largest."""
    gold = max(ballot.parts.bit_count() for ballot in tally.ballots)
    return [
        2 * sum(map(probabilities.__getitem__, tally.each(parts))) / (parts.bit_count() + gold)
        for _, parts in tally.ballots
    ]


def fingerprints(group: Group) -> list[str]:
    """Identify a sentence by its text, and by its candidates in case it comes without the text."""
    graphs = sorted(" ".join(record.graph_text.split()) for record in group.present)
    sentence = (group.gold and group.gold.sentence) or group.sentence
    texts = ["".join(graphs), *([plain_sentence(sentence)] if sentence else [])]
    return [sha256(text.encode()).hexdigest()[:16] for text in texts]


@dataclass
class Voter:
    """`counts[keys[key]]` is the memory of a key; row 0 is that of any other. `calibration` has an
    intercept and a weight for each confidence feature, for `merge` and for `select`. `order[s]` is
    the trained system that input s is. `seen` has the fingerprints of the training sentences.
    Version 1 stored neither those nor `weights`, and its features count every system equally."""

    trees: Any
    keys: dict[str, int]
    counts: Floats
    blend: Blend
    calibration: dict[str, list[float]]
    names: list[str]
    weights: list[float]
    seen: frozenset[str]
    order: Sequence[int] = ()

    @property
    def input_weights(self) -> list[float]:
        return [self.weights[system] for system in self.order] if self.weights else []

    def has_seen(self, group: Group) -> bool:
        return not self.seen.isdisjoint(fingerprints(group))

    def learned(self, count: VoteCount) -> Probabilities:
        rows, keys = Describer(count, self.order, weighted=bool(self.weights)).describe()
        found = [[self.keys.get(key, 0) if key else -1 for key in own] for own in keys]
        numbers, features = np.array(found), np.array(rows, np.float32)
        features = np.hstack([features, count_features(self.counts[numbers], numbers >= 0)])
        odds = self.trees.predict(features, raw_score=True, num_threads=1)
        probabilities = 1 / (1 + np.exp(-odds - prior_odds(features[:, 0])))
        return dict(zip(count.tally.parts, probabilities.tolist(), strict=True))

    def mixed(self, pool: CandidatePool, tally: Tally, learned: Probabilities) -> Probabilities:
        return self.blend.mixed(vote_probabilities(tally, pool.sentence), learned)

    def judge(self, pool: CandidatePool) -> tuple[dict[int, float], dict[int, float]]:
        """Return each system's merit, and the confidence in its candidate."""
        count = count_votes(pool)
        tally, learned = count.tally, self.learned(count)
        merits = expected_smatch(tally, self.mixed(pool, tally, learned))
        judged = {
            candidate: (
                merit,
                self.confidence(
                    "select", pool, candidate, map(learned.__getitem__, tally.each(ballot.parts))
                ),
            )
            for (candidate, _), merit, ballot in zip(
                pool.distinct, merits, tally.ballots, strict=True
            )
        }
        systems = pool.candidates.items()
        return {s: judged[c][0] for s, c in systems}, {s: judged[c][1] for s, c in systems}

    def confidence(
        self, job: str, pool: CandidatePool, candidate: Candidate, probabilities: Iterable[float]
    ) -> float:
        intercept, *weights = self.calibration[job]
        estimate = intercept + sum(
            w * feature
            for w, feature in zip(
                weights, confidence_features(pool, candidate, probabilities), strict=True
            )
        )
        return round(min(100, max(0, estimate)), 2)
