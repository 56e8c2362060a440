"""The Smatch of one pair of graphs."""

from typing import NamedTuple

from amrtool.corpus.record import Record
from amrtool.corpus.syntax import GraphError
from amrtool.metrics.conventions import Conventions
from amrtool.metrics.counts import Counts
from amrtool.metrics.scoring import gold_graph
from amrtool.metrics.solver import align
from amrtool.metrics.triples import EMPTY, triples_of


class Smatch(NamedTuple):
    """Counts of triples, and scores from 0 to 100. No alignment matches more than `bound`.

    `alignment` maps predicted variables to gold ones. `problem` says why a prediction is junk.
    """

    matched: int
    predicted: int
    gold: int
    bound: int
    alignment: dict[str, str]
    problem: str | None = None

    @property
    def precision(self) -> float:
        return Counts(*self[:3]).precision

    @property
    def recall(self) -> float:
        return Counts(*self[:3]).recall

    @property
    def f1(self) -> float:
        return Counts(*self[:3]).f1

    @property
    def proven(self) -> bool:
        return self.matched == self.bound

    def __repr__(self) -> str:
        counts = f"{self.matched} matched of {self.predicted} predicted and {self.gold} gold"
        doubt = "" if self.proven else f", unproven: at most {self.bound}"
        return f"<Smatch {self.f1:.2f}: {self.problem or counts + doubt}>"


def score_pair(conventions: Conventions, pair: tuple[Record, Record]) -> Smatch:
    """Score a prediction against gold. A placeholder is empty."""
    record, reference = pair
    gold = conventions.normalize(gold_graph(reference))
    wanted = EMPTY if reference.is_placeholder else triples_of(gold, conventions.root_concept)
    try:
        graph = conventions.normalize(record.graph())
    except GraphError as error:
        return Smatch(0, 0, len(wanted.items), 0, {}, record.describe(error))
    if record.is_placeholder:
        return Smatch(0, 0, len(wanted.items), 0, {}, f"{record.place()}: a placeholder")
    given = triples_of(graph, conventions.root_concept)
    matched, bound, mapping = align(given, wanted)
    partners = zip(graph.variables, mapping, strict=True)
    alignment = {name: gold.variables[node] for name, node in partners if node >= 0}
    return Smatch(matched, len(given.items), len(wanted.items), bound, alignment)
