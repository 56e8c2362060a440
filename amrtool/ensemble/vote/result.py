"""The vote on one sentence, from its candidates to a graph and the support for each part."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from amrtool.checks.rule import ERROR, Fault
from amrtool.corpus.graph import Graph, is_in_sentence
from amrtool.corpus.support import Support
from amrtool.ensemble.pool import CandidatePool
from amrtool.ensemble.vote.decode import VoteSearch
from amrtool.ensemble.vote.tally import Part, Tally
from amrtool.ensemble.vote.union import Placement, align_jointly
from amrtool.metrics.triples import Triple, concept_label, edge_triples

# A triple raises the expected Smatch if its probability is over half that Smatch, which is so from
# about a third of the vote. One vote of three falls just short.
THRESHOLD = 0.335
_UNFOUNDED = 0.1  # what a concept loses to a rival that the sentence has


class Vote(NamedTuple):
    """`nodes` has the union node of each of the graph's variables. Any `probabilities` stand for
    the parts' shares."""

    graph: Graph
    tally: Tally
    nodes: dict[str, int]
    probabilities: Mapping[Part, float] | None = None

    def support(self, graph: Graph) -> Support:
        """Return the share of each part of the graph, or of a repair of it."""

        def share(triple: Triple) -> float:
            if part := self.tally.by_triple.get(triple):
                return self.probabilities[part] if self.probabilities else part.share
            return 0

        nodes = [self.nodes.get(variable, -1) for variable in graph.variables]
        concepts = zip(nodes, map(concept_label, graph.concepts), nodes, strict=True)
        edges = ((nodes[s], label, nodes[t]) for s, label, t in edge_triples(graph))
        return Support(list(map(share, concepts)), list(map(share, edges)))


class VoteCount(NamedTuple):
    """The votes of a pool, and where its candidates lie in the union graph."""

    pool: CandidatePool
    tally: Tally
    placements: list[Placement]

    def decode(self, probabilities: Mapping[Part, float], threshold: float = THRESHOLD) -> Vote:
        """Where the vote bears out the best-supported candidate, its graph is the result."""
        (leader, _, nodes), tally = self.placements[0], self.tally
        graph = leader.graph
        if len(tally.ballots) > 1:
            written = VoteSearch(
                tally, probabilities, threshold, partial(_avoidable, self.pool)
            ).decode()
            if written.parts != tally.ballots[0].parts:
                graph, nodes = written.graph, written.nodes
        return Vote(graph, tally, dict(zip(graph.variables, nodes, strict=True)))


def count_votes(pool: CandidatePool) -> VoteCount:
    placements = align_jointly(pool.distinct)
    return VoteCount(pool, Tally(placements), placements)


def vote(pool: CandidatePool, threshold: float = THRESHOLD) -> Vote:
    count = count_votes(pool)
    return count.decode(vote_probabilities(count.tally, pool.sentence), threshold)


def vote_probabilities(tally: Tally, sentence: str | None) -> dict[Part, float]:
    """A part's probability is its share of the vote. The sentence breaks ties between concepts."""
    probabilities, text = {part: part.share for part in tally.parts}, sentence or ""
    for concepts in tally.concepts:
        if concepts.bit_count() > 1:
            unfounded = [c for c in tally.each(concepts) if not is_in_sentence(c.value or "", text)]
            if len(unfounded) < concepts.bit_count():
                for concept in unfounded:
                    probabilities[concept] -= _UNFOUNDED
    return probabilities


def _avoidable(pool: CandidatePool, graph: Graph) -> list[Fault]:
    """Return the faults to avoid. A warning that most of the systems share is not one."""

    def is_shared(fault: Fault) -> bool:
        sharing = (
            weight
            for candidate, weight in pool.distinct
            if any(other.rule is fault.rule for other in pool.faults(candidate))
        )
        return sum(sharing) > 0.5 + 1e-9

    faults = (f for f in pool.checker.faults(graph) if f.rule.name not in pool.waived)
    return [fault for fault in faults if fault.rule.severity == ERROR or not is_shared(fault)]
