"""Learn from predictions and their gold, and cross-validate the result."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from amrtool.corpus.group import Group
from amrtool.corpus.record import Record
from amrtool.corpus.sentences import plain_sentence
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.vote.result import count_votes
from amrtool.ensemble.voter.checkpoint import import_lightgbm
from amrtool.ensemble.voter.features import SENTENCE_COLUMNS, Describer
from amrtool.ensemble.voter.keys import WORDED
from amrtool.ensemble.voter.memory import COUNTS, IN_GOLD, Floats, count_features, gold_keys
from amrtool.ensemble.voter.model import Voter, fingerprints, prior_odds
from amrtool.ensemble.voter.validation import Validation, validate
from amrtool.errors import AmrToolError
from amrtool.metrics.solver import Aligner
from amrtool.metrics.triples import Triples, triples_of
from amrtool.notes import record_log
from amrtool.pairing import Pairing
from amrtool.parallel import ordered_map, usable_cores
from amrtool.words import count_of

FOLDS = 5
MIN_SENTENCES = 10
_VALIDATED = 2000  # held-out sentences, past which no further fold is held out
_WORDLESS = 10  # one part in so many is also learned without its sentence
_SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 15,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.3,
    "lambda_l2": 30,
    "max_bin": 63,
    "seed": 0,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
_ROUNDS = 300


class _LabelledSentence(NamedTuple):
    features: Floats
    keys: list[list[str]]
    is_right: list[bool]
    gold_keys: list[str]
    sentence: str


@dataclass(frozen=True)
class _Labeller:
    """Aligns gold to a sentence's union graph, which says of each part whether it is right."""

    merger: Merger

    def __call__(self, group: Group) -> _LabelledSentence | str:
        """Return an example, or why there is none."""
        assert group.gold
        gold, pool = group.gold.usable_graph, self.merger.pool(group)
        if not (gold and pool.candidates):
            return group.gold.problem or f"{group.gold.place()}: no usable prediction or gold"
        count = count_votes(pool)
        tally, aligner, wanted = count.tally, Aligner(), triples_of(gold)
        union = Triples(len(tally.concepts), list(tally.by_triple))
        weights = [1 + round(10 * part.share) for part in tally.parts]
        nodes = aligner.align(aligner.encode(union, weights), aligner.encode(wanted)).mapping
        right = set(wanted.items)
        rows, keys = Describer(count, range(len(group.candidates)), weighted=True).describe()
        text = group.gold.sentence or group.sentence
        return _LabelledSentence(
            np.array(rows, np.float32),
            keys,
            [
                (nodes[source], label, nodes[target]) in right
                for source, label, target in union.items
            ],
            list(gold_keys(gold, text)),
            plain_sentence(text or group.gold.text),
        )


class _Data:
    """All parts of all sentences. A sentence's repeats are in its own fold."""

    def __init__(
        self, examples: Iterable[_LabelledSentence | str], corpus: Iterable[Record]
    ) -> None:
        self.keys: dict[str, int] = {}
        self.spans: dict[int, range] = {}  # by sentence, its parts
        features, numbers, labels, folds = [], [], list[bool](), list[int]()
        sentences: dict[str, int] = {}
        in_gold: list[list[int]] = [[] for _ in range(FOLDS + 1)]
        for index, example in enumerate(examples):
            if isinstance(example, str):
                record_log.warning(f"{example} (left out)")
                continue
            fold = sentences.setdefault(example.sentence, len(sentences) % FOLDS)
            self.spans[index] = range(len(labels), len(labels) + len(example.is_right))
            features.append(example.features)
            numbers.append(np.array([list(map(self._number, k)) for k in example.keys], np.int32))
            labels += example.is_right
            folds += [fold] * len(example.is_right)
            in_gold[fold] += map(self._number, example.gold_keys)
        if len(sentences) < MIN_SENTENCES:
            found = count_of(len(sentences), "sentence")
            raise AmrToolError(f"a voter needs {MIN_SENTENCES} sentences, and there are {found}")
        in_gold[FOLDS] += map(self._number, _corpus_keys(corpus, sentences))
        self.features, self.numbers = np.vstack(features), np.vstack(numbers)
        self.labels, self.folds = np.array(labels, np.float32), np.array(folds)
        self.counts = np.stack([self._count(f, own) for f, own in enumerate(in_gold)])

    def _number(self, key: str) -> int:
        return self.keys.setdefault(key, len(self.keys) + 1) if key else -1

    def _count(self, fold: int, in_gold: list[int]) -> Floats:
        size, rows = len(self.keys) + 1, self.folds == fold
        numbers = self.numbers[rows]
        right, expected = self.labels[rows], _sigmoid(prior_odds(self.features[rows, 0]))
        counts = np.zeros((size, COUNTS), np.float32)
        for column, values in enumerate((np.ones_like(right), right, right - expected)):
            weights = np.broadcast_to(values[:, None], numbers.shape)[numbers > 0]
            counts[:, column] = np.bincount(numbers[numbers > 0], weights, size)
        counts[:, IN_GOLD] = np.bincount(np.array(in_gold, int), minlength=size)
        return counts

    def rows(self, fold: int, unseen: int | None = None, wordless: bool = False) -> Floats:
        """Return a fold's features, with a memory of neither that fold nor the `unseen`."""
        others = [other for other in range(FOLDS + 1) if other not in (fold, unseen)]
        chosen = self.chosen(fold, wordless)
        features, numbers = self.features[chosen], self.numbers[chosen]
        if wordless:
            features[:, -SENTENCE_COLUMNS:], numbers[:, WORDED] = np.nan, -1
        counts = self.counts[others].sum(axis=0)
        return np.hstack([features, count_features(counts[numbers], numbers >= 0)])

    def chosen(self, fold: int, wordless: bool = False) -> NDArray[np.intp]:
        return np.flatnonzero(self.folds == fold)[:: _WORDLESS if wordless else 1]


def _corpus_keys(corpus: Iterable[Record], sentences: dict[str, int]) -> Iterator[str]:
    """Gold of a training sentence would give its answers away."""
    for record in corpus:
        if record.error:
            record_log.warning(f"{record.problem} (left out)")
        elif plain_sentence(record.sentence or record.text) not in sentences:
            yield from gold_keys(record.graph(), record.sentence)


def _sigmoid(odds: Any) -> Any:
    return 1 / (1 + np.exp(-odds))


def _fit(data: _Data, unseen: int | None, threads: int) -> Any:
    lightgbm = import_lightgbm()
    parts = [(fold, way) for fold in range(FOLDS) if fold != unseen for way in (False, True)]
    features = np.vstack([data.rows(fold, unseen, wordless) for fold, wordless in parts])
    labels = np.concatenate([data.labels[data.chosen(*part)] for part in parts])
    examples = lightgbm.Dataset(features, labels, init_score=prior_odds(features[:, 0]))
    return lightgbm.train(_SETTINGS | {"num_threads": threads}, examples, _ROUNDS)


def train(
    pairing: Pairing, corpus: Iterable[Record], merger: Merger, jobs: int | None
) -> tuple[Voter, Validation]:
    data = _Data(ordered_map(_Labeller(merger), pairing, jobs), corpus)
    threads, probabilities = jobs or usable_cores(), np.full(len(data.labels), np.nan)
    for fold in range(FOLDS):
        if fold * len(data.spans) < FOLDS * _VALIDATED:
            features = data.rows(fold)
            odds = _fit(data, fold, threads).predict(features, raw_score=True, num_threads=threads)
            probabilities[data.chosen(fold)] = _sigmoid(odds + prior_odds(features[:, 0]))
    held_out = (
        (pairing[index], probabilities[span.start : span.stop].tolist())
        for index, span in data.spans.items()
        if not np.isnan(probabilities[span.start])
    )
    validation = validate(held_out, len(data.spans), merger, jobs)
    voter = Voter(
        _fit(data, None, threads),
        data.keys,
        data.counts.sum(axis=0),
        validation.blend,
        validation.calibration,
        [os.path.basename(name) for name in pairing.names],
        list(merger.system_info.weights or ()),
        frozenset(mark for index in data.spans for mark in fingerprints(pairing[index])),
    )
    return voter, validation
