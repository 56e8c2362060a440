"""One sentence's usable candidates, and how well they agree."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from amrtool.checks.checker import Checker
from amrtool.checks.fix.records import restore_syntax
from amrtool.checks.rule import ERROR, Fault
from amrtool.checks.view import family
from amrtool.corpus.fallback import KNOWN_FALLBACKS, FallbackShape, is_fallback, shape_of
from amrtool.corpus.graph import Graph
from amrtool.corpus.group import Group
from amrtool.corpus.record import Record
from amrtool.metrics.counts import Counts
from amrtool.metrics.solver import Aligner, Alignment
from amrtool.metrics.triples import triples_of

# Candidates are aligned many times over, and a proof matters less here than in a published score.
WORK_LIMIT = 50_000_000


class SystemInfo(NamedTuple):
    """What is known of the systems from the whole corpus.

    `weights` is None for the methods that have none. `without_wiki` are the systems that never
    write `:wiki`, and `fallback` the shapes of their answers to failure. With `prefer_larger`, ties
    go by size before they go to the earliest input.
    """

    weights: Sequence[float] | None = None
    without_wiki: frozenset[int] = frozenset()
    fallback: frozenset[FallbackShape] = KNOWN_FALLBACKS
    prefer_larger: bool = False


NO_INFO = SystemInfo()


class Candidate:
    """A distinct graph. Systems that wrote the same text share one."""

    def __init__(self, graph: Graph, aligner: Aligner, abstains: bool = False) -> None:
        self.graph, self.triples = graph, triples_of(graph)
        self.encoded = aligner.encode(self.triples)
        self.faults: list[Fault] | None = None
        self.writes_wiki = not abstains or self.links > 0

    @cached_property
    def arguments(self) -> int:
        return sum(family(role) == ":ARG" for _, role, _ in self.graph.edges)

    @cached_property
    def links(self) -> int:
        return sum(label.relation == ":wiki" for _, label, _ in self.triples.items)


class CandidatePool:
    """`candidates` and `records` are keyed by system, in input order, and hold the usable."""

    def __init__(self, group: Group, checker: Checker, system_info: SystemInfo = NO_INFO) -> None:
        self.group, self.checker, self.aligner = group, checker, Aligner(WORK_LIMIT)
        self.system_info = system_info
        self.records: dict[int, Record] = {}
        self.candidates: dict[int, Candidate] = {}
        self.problems: list[str] = []
        self.unproven = 0
        self.restored: set[int] = set()  # the systems whose syntax had to be restored
        self._f1: dict[tuple[Candidate, Candidate], float] = {}
        self._read()
        self.fallback = self._dismiss_fallbacks()
        weights = system_info.weights
        given = {system: weights[system] if weights else 1 for system in self.candidates}
        total = sum(given.values())
        self.weights = {s: w / total if total else 1 / len(given) for s, w in given.items()}

    def _read(self) -> None:
        known: dict[tuple[str, bool], Candidate] = {}
        for system, record in enumerate(self.group.candidates):
            if record and not record.is_placeholder:
                abstains = system in self.system_info.without_wiki
                key = record.graph_text.rstrip(), abstains
                if key not in known and (problem := record.problem):
                    record = restore_syntax(record, may_guess=True).record
                    if record.error:
                        self.problems.append(problem)
                        continue
                    self.restored.add(system)
                    key = record.graph_text.rstrip(), abstains
                if key not in known:
                    known[key] = Candidate(record.graph(), self.aligner, abstains)
                self.records[system], self.candidates[system] = record, known[key]

    def _dismiss_fallbacks(self) -> list[int]:
        """Take out the systems that gave their fallback graph, and return them."""
        shapes, graphs = self.system_info.fallback, [c.graph for c in self.candidates.values()]
        suspects = {s: c.graph for s, c in self.candidates.items() if shape_of(c.graph) in shapes}
        if not suspects:
            return []
        # A fallback record may come with another sentence, so the others' is asked first.
        records = sorted(self.records.items(), key=lambda item: item[0] in suspects)
        sentence = Group([record for _, record in records]).sentence or ""
        fallback = [
            s for s, graph in suspects.items() if is_fallback(graph, graphs, sentence, shapes)
        ]
        for system in fallback:
            del self.candidates[system], self.records[system]
        return fallback

    @property
    def sentence(self) -> str | None:
        return Group([*self.records.values(), *self.group.candidates]).sentence

    def candidate(self, graph: Graph) -> Candidate:
        """Prepare another graph for comparison with the candidates."""
        known = (other for other in self.candidates.values() if other.graph is graph)
        return next(known, None) or Candidate(graph, self.aligner)

    def align(self, one: Candidate, other: Candidate) -> Alignment:
        alignment = self.aligner.align(one.encoded, other.encoded)
        self.unproven += not alignment.proven
        return alignment

    def f1(self, one: Candidate, other: Candidate) -> float:
        """Return the Smatch of two graphs; without `:wiki`, if either abstains on that."""
        if one is other:
            return 100.0
        if (one, other) not in self._f1:
            sizes = [len(one.triples.items), len(other.triples.items)]
            if not (one.writes_wiki and other.writes_wiki):
                sizes = [sizes[0] - one.links, sizes[1] - other.links]
            f1 = Counts(self.align(one, other).matched, *sizes).f1
            self._f1[one, other] = self._f1[other, one] = f1
        return self._f1[one, other]

    def agreement(self, candidate: Candidate, without: int | None = None) -> float | None:
        """Return the plain mean Smatch against the candidates, bar one system's."""
        scores = [self.f1(candidate, c) for s, c in self.candidates.items() if s != without]
        return round(sum(scores) / len(scores), 9) if scores else None

    def reported_agreement(self, candidate: Candidate | None) -> float | None:
        """Return `::agreement`: the mean Smatch against all candidates, with 0 for a failed one.
        It is None where there is only one."""
        offered = len(self.group.present)
        if candidate is None or offered < 2:
            return None
        return round(sum(self.f1(candidate, c) for c in self.candidates.values()) / offered, 9)

    def expected_f1(self, candidate: Candidate) -> float:
        """Return the Smatch to expect if each candidate is right as often as its weight says."""
        scores = (self.weights[s] * self.f1(candidate, c) for s, c in self.candidates.items())
        return round(sum(scores), 9)  # so that rounding breaks no tie

    @cached_property
    def ranking(self) -> list[int]:
        """The systems, best supported first. Parsers tend to leave things out, hence `fullness`."""

        def rank(system: int) -> tuple[float, ...]:
            candidate, fullness = self.candidates[system], (0, 0)
            if self.system_info.prefer_larger:
                fullness = -candidate.triples.nodes, -candidate.arguments
            is_restored = system in self.restored
            return -self.expected_f1(candidate), is_restored, *fullness, not candidate.writes_wiki

        return sorted(self.candidates, key=rank)

    @cached_property
    def distinct(self) -> list[tuple[Candidate, float]]:
        """Each graph once, best supported first, with the weight of all who wrote it."""
        weights: dict[Candidate, float] = {}
        for system in self.ranking:
            candidate = self.candidates[system]
            weights[candidate] = weights.get(candidate, 0) + self.weights[system]
        return list(weights.items())

    def faults(self, candidate: Candidate) -> list[Fault]:
        if candidate.faults is None:
            candidate.faults = self.checker.faults(candidate.graph)
        return candidate.faults

    @cached_property
    def waived(self) -> set[str]:
        """The rules that any candidate's record waives."""
        return set[str]().union(*map(self.checker.waived, self.records.values()))

    def is_valid(self, system: int) -> bool:
        faults = self.faults(self.candidates[system])
        errors = {fault.rule.name for fault in faults if fault.rule.severity == ERROR}
        return errors <= self.checker.waived(self.records[system])
