"""The Smatch of one pair of graphs."""

from typing import NamedTuple

from amrtool.checks.checker import Checker
from amrtool.corpus.record import Record
from amrtool.metrics.comparison import Comparison
from amrtool.metrics.counts import Counts
from amrtool.metrics.scoring import gold_graph
from amrtool.metrics.settings import SmatchSettings


class Smatch(NamedTuple):
    """Counts of triples, and scores from 0 to 100. No alignment matches more than `bound`.

    `alignment` maps predicted variables to gold ones. `problem` says why a prediction is junk.
    `valid` says whether the prediction breaks no error rule. It cannot waive one for itself.
    """

    matched: int
    predicted: int
    gold: int
    bound: int
    alignment: dict[str, str]
    problem: str | None = None
    valid: bool = False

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


def score_pair(settings: SmatchSettings, checker: Checker, pair: tuple[Record, Record]) -> Smatch:
    """Score a prediction against gold. A placeholder is empty."""
    record, reference = pair
    gold_graph(reference)
    graph, gold = (settings.graph_of(own) for own in pair)
    found = Comparison.of(graph, gold, settings.root_concept)
    alignment = found.variables(graph, gold) if graph and gold else {}
    problem = None if graph else record.problem or f"{record.place()}: a placeholder"
    matched, predicted, wanted = found.counts
    valid = not problem and checker.is_valid(record.graph())
    return Smatch(int(matched), predicted, wanted, found.bound, alignment, problem, valid)
