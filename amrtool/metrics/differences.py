"""What a prediction lacks and adds, for the sentences where it is worst."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from amrtool.metrics.comparison import Comparison, GraphParts
from amrtool.metrics.picker import Picker
from amrtool.metrics.scoring import GraphScore, SentenceScore
from amrtool.metrics.settings import SmatchSettings
from amrtool.pairing import Pairing


class Difference(NamedTuple):
    sentence: SentenceScore
    score: GraphScore
    missing: GraphParts
    extra: GraphParts | None  # None where the prediction is missing or unreadable


class Worst:
    """Keeps, for each system, the sentences to show."""

    def __init__(
        self, pairing: Pairing, settings: SmatchSettings, size: int | None, ids: Collection[str]
    ) -> None:
        self._pairing, self._settings = pairing, settings
        self._pickers = [Picker[SentenceScore](size, ids) for _ in pairing.names]

    def add(self, sentence: SentenceScore) -> None:
        for picker, score in zip(self._pickers, sentence.systems, strict=True):
            picker.add(sentence.id, score.smatch.wrong, sentence)

    def of(self, system: int) -> Iterator[Difference]:
        """Yield a system's differences from gold."""
        for sentence in self._pickers[system].items():
            group, score = self._pairing[sentence.number - 1], sentence.systems[system]
            assert group.gold
            record, settings = group.candidates[system], self._settings
            gold = settings.normalize(group.gold.graph())
            graph = (
                settings.normalize(record.graph()) if record and score.smatch.predicted else None
            )
            found = Comparison.of(graph, gold, settings.root_concept)
            yield Difference(
                sentence,
                score,
                found.missing_parts(gold),
                found.extra_parts(graph) if graph else None,
            )
