"""One sentence's readable candidates, and how well they agree."""

from collections.abc import Sequence
from functools import cached_property

from amrtool.checks.checker import Checker
from amrtool.checks.rule import ERROR, Fault
from amrtool.checks.view import family
from amrtool.corpus.graph import Graph
from amrtool.corpus.pairing import Group
from amrtool.corpus.record import Record
from amrtool.corpus.syntax import GraphError
from amrtool.metrics.counts import Counts
from amrtool.metrics.solver import Aligner, Alignment
from amrtool.metrics.triples import triples_of

# Candidates are aligned many times over, and a proof matters less here than in a published score.
WORK_LIMIT = 50_000_000


class Candidate:
    """A distinct graph. Systems that wrote the same text share one."""

    def __init__(self, graph: Graph, aligner: Aligner) -> None:
        self.graph, self.triples = graph, triples_of(graph)
        self.encoded = aligner.encode(self.triples)
        self.faults: list[Fault] | None = None

    @property
    def arguments(self) -> int:
        return sum(family(role) == ":ARG" for _, role, _ in self.graph.edges)


class Panel:
    """`candidates` and `records` are keyed by system, in input order, and hold the readable."""

    def __init__(
        self, group: Group, checker: Checker, weights: Sequence[float] | None = None
    ) -> None:
        self.group, self.checker, self.aligner = group, checker, Aligner(WORK_LIMIT)
        self.records: dict[int, Record] = {}
        self.candidates: dict[int, Candidate] = {}
        self.problems: list[str] = []
        self.unproven = 0
        self.restored = False  # whether the candidates had to have their syntax restored
        self._f1: dict[tuple[Candidate, Candidate], float] = {}
        by_text: dict[str, Candidate] = {}
        for system, record in enumerate(group.candidates):
            if record and not record.is_placeholder:
                text = record.text[record.start :].rstrip()
                try:
                    if text not in by_text:
                        by_text[text] = Candidate(record.graph(), self.aligner)
                except GraphError as error:
                    self.problems.append(record.describe(error))
                else:
                    self.records[system], self.candidates[system] = record, by_text[text]
        self._weighted = weights is not None
        given = {system: weights[system] if weights else 1 for system in self.candidates}
        total = sum(given.values())
        self.weights = {s: w / total if total else 1 / len(given) for s, w in given.items()}

    def candidate(self, graph: Graph) -> Candidate:
        """Prepare another graph for comparison with the candidates."""
        return Candidate(graph, self.aligner)

    def align(self, one: Candidate, other: Candidate) -> Alignment:
        alignment = self.aligner.align(one.encoded, other.encoded)
        self.unproven += not alignment.proven
        return alignment

    def f1(self, one: Candidate, other: Candidate) -> float:
        if one is other:
            return 100.0
        if (one, other) not in self._f1:
            sizes = len(one.triples.items), len(other.triples.items)
            f1 = Counts(self.align(one, other).matched, *sizes).f1
            self._f1[one, other] = self._f1[other, one] = f1
        return self._f1[one, other]

    def agreement(self, candidate: Candidate, without: int | None = None) -> float | None:
        """Return the plain mean Smatch against the candidates, bar one system's."""
        scores = [self.f1(candidate, c) for s, c in self.candidates.items() if s != without]
        return round(sum(scores) / len(scores), 9) if scores else None

    def expected_f1(self, candidate: Candidate) -> float:
        """Return the Smatch to expect if each candidate is right as often as its weight says."""
        scores = (self.weights[s] * self.f1(candidate, c) for s, c in self.candidates.items())
        return round(sum(scores), 9)  # so that rounding breaks no tie

    @cached_property
    def ranking(self) -> list[int]:
        """The systems, best supported first.

        Two candidates agree with each other equally, so agreement cannot rank them. Given
        weights, the one with more nodes, then arguments, leads: parsers tend to leave things out.
        """
        two = self._weighted and len(set(self.candidates.values())) == 2

        def rank(system: int) -> tuple[float, ...]:
            candidate = self.candidates[system]
            fullness = (-candidate.triples.nodes, -candidate.arguments) if two else ()
            return -self.expected_f1(candidate), *fullness

        return sorted(self.candidates, key=rank)

    def faults(self, candidate: Candidate) -> list[Fault]:
        if candidate.faults is None:
            candidate.faults = self.checker.faults(candidate.graph)
        return candidate.faults

    def is_valid(self, system: int) -> bool:
        faults = self.faults(self.candidates[system])
        errors = {fault.rule.name for fault in faults if fault.rule.severity == ERROR}
        return errors <= self.checker.waived(self.records[system])
