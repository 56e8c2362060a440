"""The sentences worth a closer look, and what a prediction lacks and adds in them."""

import math
from collections.abc import Collection
from typing import NamedTuple

from amrtool.corpus.record import Record
from amrtool.metrics.comparison import Comparison, GraphParts
from amrtool.metrics.picker import Picker
from amrtool.metrics.scoring import GraphScore, SentenceScore
from amrtool.metrics.settings import SmatchSettings
from amrtool.pairing import Pairing

_CHANGES = 3  # sentences kept of a system's gains, and of its losses


class Difference(NamedTuple):
    sentence: SentenceScore
    score: GraphScore
    missing: GraphParts
    extra: GraphParts | None  # None where the prediction is missing or unreadable
    record: Record | None


class HeadToHead:
    """One system against the baseline, by each sentence's Smatch."""

    def __init__(self, system: int, baseline: int) -> None:
        self.system, self.baseline = system, baseline
        self.wins = self.losses = self.ties = 0
        self.gained, self.lost = Picker[SentenceScore](_CHANGES), Picker[SentenceScore](_CHANGES)

    def lead(self, sentence: SentenceScore) -> float:
        return sentence.systems[self.system].smatch.f1 - sentence.systems[self.baseline].smatch.f1

    def add(self, sentence: SentenceScore, is_preferred: bool) -> None:
        lead = self.lead(sentence)
        self.wins += lead > 0
        self.losses += lead < 0
        self.ties += lead == 0
        self.gained.add(sentence.id, lead, sentence, is_preferred)
        self.lost.add(sentence.id, -lead, sentence, is_preferred)


class Examples:
    """Each system's worst sentences, and those where it differs most from the baseline.

    A sentence whose gold has over `max_nodes` is taken only where too few shorter ones qualify.
    """

    def __init__(
        self,
        pairing: Pairing,
        settings: SmatchSettings,
        baseline: int,
        size: int | None,
        ids: Collection[str],
        max_nodes: float = math.inf,
    ) -> None:
        self._pairing, self._settings, self._max_nodes = pairing, settings, max_nodes
        systems = range(len(pairing.names))
        self.worst = [Picker[SentenceScore](size, ids) for _ in systems]
        self.head_to_head = {s: HeadToHead(s, baseline) for s in systems if s != baseline}

    def add(self, sentence: SentenceScore) -> None:
        is_short = sentence.gold_nodes <= self._max_nodes
        for picker, score in zip(self.worst, sentence.systems, strict=True):
            picker.add(sentence.name, score.smatch.wrong, sentence, is_short)
        for comparison in self.head_to_head.values():
            comparison.add(sentence, is_short)

    def worst_of(self, system: int) -> list[Difference]:
        return [self.difference(sentence, system) for sentence in self.worst[system].items()]

    def difference(self, sentence: SentenceScore, system: int) -> Difference:
        group, score = self._pairing[sentence.number - 1], sentence.systems[system]
        assert group.gold
        record, settings = group.candidates[system], self._settings
        gold = settings.normalize(group.gold.graph())
        graph = settings.normalize(record.graph()) if record and score.smatch.predicted else None
        found = Comparison.of(graph, gold, settings.root_concept)
        extra = found.extra_parts(graph) if graph else None
        return Difference(sentence, score, found.missing_parts(gold), extra, record)
