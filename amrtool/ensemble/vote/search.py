"""Merge by vote, under the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from amrtool.checks.rule import ERROR, Fault
from amrtool.corpus.graph import Graph
from amrtool.ensemble.panel import Candidate, Panel
from amrtool.ensemble.vote.decode import Decoding, decode
from amrtool.ensemble.vote.tally import Part, Tally
from amrtool.ensemble.vote.union import align_jointly

# What a fault costs, in triples. An error that stays is repaired, which loses about one.
ERROR_COST, WARNING_COST = 1.0, 0.5
_MAX_WORK = 20_000  # union edges decoded for one sentence


class _Trial(NamedTuple):
    barred: frozenset[Part]
    required: frozenset[Part]
    decoding: Decoding
    faults: list[Fault]
    merit: float


def vote(panel: Panel, bar: float) -> Graph:
    """Return the graph of best expected Smatch, avoiding the faults that the votes can avoid."""
    weights: dict[Candidate, float] = {}
    for system in panel.ranking:
        candidate = panel.candidates[system]
        weights[candidate] = weights.get(candidate, 0) + panel.weights[system]
    if len(weights) == 1:
        return next(iter(weights)).graph
    ranks = {candidate: rank for rank, candidate in enumerate(weights)}
    precedence = [ranks[candidate] for candidate in panel.candidates.values()]
    tally = Tally(align_jointly(list(weights.items())), bar, precedence)

    def is_tolerated(fault: Fault) -> bool:
        """A warning that most of the vote shares is the parsers' reading, not our doing."""
        having = (
            w for c, w in weights.items() if any(f.rule is fault.rule for f in panel.faults(c))
        )
        return fault.rule.severity != ERROR and sum(having) > 0.5 + 1e-9

    def attempt(barred: frozenset[Part], required: frozenset[Part]) -> _Trial | None:
        if not (decoding := decode(tally, barred, required)):
            return None
        faults = [f for f in panel.checker.faults(decoding.graph) if not is_tolerated(f)]
        cost = sum(ERROR_COST if f.rule.severity == ERROR else WARNING_COST for f in faults)
        return _Trial(barred, required, decoding, faults, round(decoding.gain - cost, 9))

    best = attempt(frozenset(tally.barred), frozenset(tally.required))
    if best is None:
        return next(iter(weights)).graph
    attempts, settled = _MAX_WORK // (len(tally.edges) + 1), 0
    while settled < len(best.faults) and attempts > 0:
        trials = [best]
        for barred, required in _ways_out(tally, best, best.faults[settled]):
            if (attempts := attempts - 1) > 0 and (trial := attempt(barred, required)):
                trials.append(trial)
        better = max(trials, key=lambda trial: trial.merit)
        settled += better is best
        best = better
    return best.decoding.graph


def _ways_out(
    tally: Tally, trial: _Trial, fault: Fault
) -> Iterator[tuple[frozenset[Part], frozenset[Part]]]:
    """Yield the single changes that might end a fault: one part less, or one edge more."""
    decoding = trial.decoding
    concept, edges = decoding.concepts[fault.node], [decoding.edges[i] for i in fault.edges]
    nodes = {fault.node}
    if (
        edges
        and isinstance(target := decoding.graph.edges[fault.edges[-1]][2], int)
        and fault.rule.blames_value
    ):
        nodes.add(target)
    for part in (*edges, *(decoding.concepts[node] for node in sorted(nodes))):
        if part not in tally.required and part.voters != tally.everyone:
            yield trial.barred | {part}, trial.required - {part}
    if len(edges) < 2:
        unused = (part for part in tally.edges if part.triple[0] == concept.triple[0])
        for part in [p for p in unused if p not in decoding.edges and p not in trial.barred][:3]:
            yield trial.barred, trial.required | {part}
