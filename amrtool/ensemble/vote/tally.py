"""The parts of the union graph, and the votes for each.

A set of parts is an integer with a bit for each part, since the search compares many such sets.
"""

from collections.abc import Sequence
from typing import NamedTuple

from amrtool.corpus.graph import Edge
from amrtool.ensemble.vote.union import Placement
from amrtool.metrics.triples import INSTANCE, ROOT, Triple, concept_label, edge_triples

Parts = int
WIKI = ":wiki"


class Part:
    """A concept, the root mark, an attribute or an edge, spelt as the first system spells it."""

    # These concern edges and attributes.
    branch: Edge  # as written, between union nodes
    opens: bool  # whether that branch defines its target
    position: tuple[int, ...]  # sorts it among its siblings
    spelling: str  # of a concept

    def __init__(self, triple: Triple, bit: Parts) -> None:
        self.source, (self.relation, self.value), self.target = triple
        self.bit, self.share = bit, 0.0
        self.is_concept, self.is_edge = self.relation == INSTANCE, self.relation[0] == ":"


class Ballot(NamedTuple):
    """One candidate's share of the vote, and its parts."""

    weight: float
    parts: Parts


class Tally:
    """The candidates come best supported first, and so do `ballots`.

    For each union node there are its `concepts`, its `outgoing` edges and attributes, and the
    `attachments` from which the candidates hang it.
    """

    def __init__(self, placements: Sequence[Placement]) -> None:
        size = 1 + max(max(placement.nodes) for placement in placements)
        self.concepts, self.outgoing, self.attachments = [0] * size, [0] * size, [0] * size
        self.wiki: Parts = 0
        self.parts: list[Part] = []
        self.by_triple: dict[Triple, Part] = {}
        self.ballots = [self._cast(rank, placement) for rank, placement in enumerate(placements)]
        for link in self.each(self.wiki):
            link.share /= self._turnout(link, placements) or 1

    def each(self, parts: Parts) -> list[Part]:
        found = []
        while parts:
            found.append(part := self.parts[parts.bit_length() - 1])
            parts ^= part.bit
        return found

    def _add(self, triple: Triple) -> Part:
        part = self.by_triple[triple] = Part(triple, 1 << len(self.parts))
        self.parts.append(part)
        if part.is_concept:
            self.concepts[part.source] |= part.bit
        elif part.relation == WIKI and part.value is not None:
            self.wiki |= part.bit
        elif part.is_edge:
            self.outgoing[part.source] |= part.bit
        return part

    def _cast(self, rank: int, placement: Placement) -> Ballot:
        candidate, weight, nodes = placement
        graph, known = candidate.graph, self.by_triple
        triple = nodes[0], ROOT, nodes[0]
        own = [known.get(triple) or self._add(triple)]
        for node, concept in zip(nodes, graph.concepts, strict=True):
            if not (part := known.get(triple := (node, concept_label(concept), node))):
                part = self._add(triple)
                part.spelling = concept
            own.append(part)

        edges = []
        elder: dict[int, tuple[int, ...]] = {}  # by parent, its last branch's position
        for index, (source, label, target) in enumerate(edge_triples(graph)):
            parent, role, value = graph.branches[index]
            if not (part := known.get(triple := (nodes[source], label, nodes[target]))):
                part = self._add(triple)
                part.branch = nodes[parent], role, nodes[value] if isinstance(value, int) else value
                part.opens = graph.opens(index)
                part.position = (*elder.get(parent, (-1,)), rank, index) if rank else (index,)
            if part.branch[0] == nodes[parent]:
                elder[parent] = part.position
            edges.append(part)
        for node, opener in zip(nodes, graph.openers, strict=True):
            self.attachments[node] |= (edges[opener] if opener >= 0 else own[0]).bit

        parts = 0
        for part in {*own, *edges}:
            part.share += weight
            parts |= part.bit
        return Ballot(weight, parts)

    def _turnout(self, link: Part, placements: Sequence[Placement]) -> float:
        """Return the weight of those who have a link's node, and write `:wiki` at all."""
        return sum(
            placement.weight
            for placement, ballot in zip(placements, self.ballots, strict=True)
            if placement.candidate.writes_wiki and ballot.parts & self.concepts[link.source]
        )
