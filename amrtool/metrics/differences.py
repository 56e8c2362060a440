"""What a prediction lacks and adds, for the sentences where it is worst."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from amrtool.corpus.graph import Graph
from amrtool.metrics.conventions import Conventions
from amrtool.metrics.picker import Picker
from amrtool.metrics.scoring import GraphScore, SentenceScore
from amrtool.metrics.solver import align
from amrtool.metrics.triples import EMPTY, edge_triples, overlay, triples_of
from amrtool.pairing import Pairing


class Unmatched(NamedTuple):
    """The parts of a graph that have no match on the other side."""

    graph: Graph
    root: bool
    nodes: list[int]
    edges: list[int]

    def in_words(self) -> list[str]:
        return list(dict.fromkeys(self.each_in_words()))

    def each_in_words(self) -> list[str]:
        """Return triples such as `(w / want-01) :ARG0 (b / boy)`, repeats included."""

        def show(end: int | str) -> str:
            graph = self.graph
            return (
                end if isinstance(end, str) else f"({graph.variables[end]} / {graph.concepts[end]})"
            )

        edges = (self.graph.edges[index] for index in self.edges)
        return [
            *([f"root {show(0)}"] if self.root else []),
            *map(show, self.nodes),
            *(f"{show(source)} {role} {show(target)}" for source, role, target in edges),
        ]


class Difference(NamedTuple):
    sentence: SentenceScore
    score: GraphScore
    missing: Unmatched
    extra: Unmatched | None  # None where the prediction is missing or unreadable


class Worst:
    """Keeps, for each system, the sentences to show."""

    def __init__(
        self, pairing: Pairing, conventions: Conventions, size: int | None, ids: Collection[str]
    ) -> None:
        self._pairing, self._conventions = pairing, conventions
        self._pickers = [Picker[SentenceScore](size, ids) for _ in pairing.names]

    def add(self, sentence: SentenceScore) -> None:
        for picker, score in zip(self._pickers, sentence.systems, strict=True):
            picker.add(sentence.id, score.smatch.wrong, sentence)

    def of(self, system: int) -> Iterator[Difference]:
        """Yield a system's differences from gold."""
        for sentence in self._pickers[system].items():
            group, score = self._pairing[sentence.number - 1], sentence.systems[system]
            assert group.gold
            record, normalize = group.candidates[system], self._conventions.normalize
            graph = normalize(record.graph()) if record and score.smatch.predicted else None
            unmatched = _compare(
                normalize(group.gold.graph()), graph, self._conventions.root_concept
            )
            yield Difference(sentence, score, *unmatched)


def _compare(
    gold: Graph, graph: Graph | None, root_concept: bool
) -> tuple[Unmatched, Unmatched | None]:
    wanted = triples_of(gold, root_concept)
    given = triples_of(graph, root_concept) if graph else EMPTY
    moved, shared = overlay(given, wanted, align(given, wanted).mapping)

    def unmatched(graph: Graph, is_gold: bool) -> Unmatched:
        nodes = len(graph.concepts)
        items = [*(wanted if is_gold else given).items[: nodes + 1], *edge_triples(graph)]
        lost = [(item if is_gold else moved[item]) not in shared for item in items]
        edges = [index for index, is_lost in enumerate(lost[nodes + 1 :]) if is_lost]
        return Unmatched(graph, lost[nodes], [node for node in range(nodes) if lost[node]], edges)

    return unmatched(gold, True), unmatched(graph, False) if graph else None
