"""The coherent graph that gains most from the votes, avoiding the faults that they can avoid.

The search starts from the best-supported candidate. Each step adopts one choice from another.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from amrtool.checks.rule import ERROR, Fault
from amrtool.corpus.graph import Graph
from amrtool.ensemble.vote.coherence import Coherence
from amrtool.ensemble.vote.tally import Part, Parts, Tally
from amrtool.ensemble.vote.writing import Written, write

# What a fault costs, in triples. An error that stays is repaired, which loses about one.
ERROR_COST, WARNING_COST = 1.0, 0.5
# Votes alone would let a few lesser parts outweigh a negation, which turns the whole meaning.
_DECISIVE = 3.0
_DECISIVE_ROLES = (":polarity", ":mode")
_MAX_WORK = 20_000  # parts laid out and checked for one sentence


class _Trial(NamedTuple):
    parts: Parts
    written: Written
    faults: list[Fault]
    merit: float


class VoteSearch:
    """A part gains its probability less `threshold`. `faults_of` gives the faults to avoid."""

    def __init__(
        self,
        tally: Tally,
        probabilities: Mapping[Part, float],
        threshold: float,
        faults_of: Callable[[Graph], list[Fault]],
    ) -> None:
        self.tally, self.faults_of, self.coherence = tally, faults_of, Coherence(tally)
        self.threshold = threshold
        self.gains = {part: probability - threshold for part, probability in probabilities.items()}
        self.wanted = sum(part.bit for part, gain in self.gains.items() if gain > 0)
        for part in tally.parts:
            if part.relation in _DECISIVE_ROLES:
                self._decide(part)

    def decode(self) -> Written:
        return self._avoid_faults(self._climb(self.coherence.candidates[0]))

    def _decide(self, part: Part) -> None:
        """A negation or mode stands or falls by the majority of those who have its node, and on a
        tie by the best supported of them. It is no reason to keep the node."""
        concepts = self.tally.concepts[part.source]
        ballots = [ballot for ballot in self.tally.ballots if ballot.parts & concepts]
        lead = round(2 * part.share - sum(ballot.weight for ballot in ballots), 9)
        if lead > 0 or (lead == 0 and ballots[0].parts & part.bit):
            self.gains[part] += _DECISIVE
            self.wanted |= part.bit
            for concept in self.tally.each(concepts):
                self.gains[concept] -= _DECISIVE
        else:
            self.gains[part] -= _DECISIVE
            self.wanted &= ~part.bit

    def _improvement(self, before: Parts, after: Parts) -> float:
        changed = self.tally.each(before ^ after)
        return round(sum(self.gains[p] if p.bit & after else -self.gains[p] for p in changed), 9)

    def _steps(self, parts: Parts, part: Part) -> Iterator[Parts]:
        """Yield the coherent graphs that differ in a part: one for each candidate that does."""
        for donor in self.coherence.candidates:
            if (donor ^ parts) & part.bit and (step := self.coherence.adopt(parts, part, donor)):
                yield step

    def _climb(self, parts: Parts) -> Parts:
        """Add the parts that gain and drop those that lose, wherever the whole step gains."""
        before, wanted = None, self.wanted & ~self.tally.wiki
        tried_on: dict[Part, Parts] = {}
        while parts != before:
            before = parts
            for part in self.tally.each(parts ^ wanted):
                if (parts ^ wanted) & part.bit and tried_on.get(part) != parts:
                    tried_on[part] = parts
                    parts = self._best_step(parts, part)
        return parts

    def _best_step(self, parts: Parts, part: Part) -> Parts:
        gains = {step: self._improvement(parts, step) for step in self._steps(parts, part)}
        for step in sorted(gains, key=gains.__getitem__, reverse=True):
            if gains[step] > 0 and self.coherence.is_connected(step):
                return step
        return parts

    def _avoid_faults(self, start: Parts) -> Written:
        """For each fault in turn, take the best step that changes a part which it concerns."""

        def attempt(parts: Parts) -> _Trial:
            written = write(self.tally, parts, self.threshold)
            faults = self.faults_of(written.graph)
            merit = self._improvement(start, parts) - _cost(faults)
            return _Trial(parts, written, faults, round(merit, 9))

        best, settled = attempt(start), 0
        attempts = _MAX_WORK // len(self.tally.parts)
        while settled < len(best.faults) and attempts > 0:
            trials = [best]
            for step in self._ways_out(best, best.faults[settled])[:attempts]:
                trials.append(attempt(step))
            attempts -= len(trials)
            better = max(trials, key=lambda trial: trial.merit)
            settled += better is best
            best = better
        return best.written

    def _ways_out(self, trial: _Trial, fault: Fault) -> list[Parts]:
        """Return the steps that might end a fault and are worth it, the cheapest first."""
        graph, nodes = trial.written.graph, trial.written.nodes
        ends = {fault.node, *(graph.edges[index][2] for index in fault.edges)}
        at_fault = self.coherence.nodes[nodes[fault.node]]
        concerned = at_fault.edges & ~trial.parts
        for end in ends:
            if isinstance(end, int):
                concerned |= self.coherence.nodes[nodes[end]].concepts & trial.parts
        for index in fault.edges:
            concerned |= trial.written.edges[index].bit & trial.parts
        steps = (s for part in self.tally.each(concerned) for s in self._steps(trial.parts, part))
        losses = {step: -self._improvement(trial.parts, step) for step in steps}
        worthwhile = (step for step in losses if losses[step] < _cost(trial.faults))
        return sorted(filter(self.coherence.is_connected, worthwhile), key=losses.__getitem__)


def _cost(faults: list[Fault]) -> float:
    return sum(ERROR_COST if fault.rule.severity == ERROR else WARNING_COST for fault in faults)
