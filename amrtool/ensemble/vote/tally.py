"""Count the votes of aligned candidates, and price each part of the union graph."""

from collections.abc import Sequence

from amrtool.checks.view import DATE_ROLES
from amrtool.corpus.graph import Edge
from amrtool.ensemble.vote.union import Voter
from amrtool.metrics.triples import Label, Triple, edge_triples

# A triple raises the expected Smatch if its chance of being right is over half that Smatch, which
# is so from about a third of the vote.
BAR = 0.33

_DATE_PARTS = DATE_ROLES | {":time"}


class Part:
    """A concept or an edge of the union graph, spelt as its best-supported voter spells it."""

    __slots__ = ("branch", "opens", "position", "share", "spelling", "triple", "voters")

    def __init__(self, triple: Triple) -> None:
        self.triple, self.share = triple, 0.0
        self.voters = 0  # a bit for each
        self.spelling = ""  # of a concept
        self.branch: Edge = (0, "", 0)  # an edge as written, between union nodes
        self.opens = False
        self.position: tuple[int, ...] = ()  # sorts an edge among its siblings

    @property
    def is_attribute(self) -> bool:
        return self.triple[1][1] is not None


class Tally:
    """`voters` come best supported first. `precedence` lists them in input order."""

    def __init__(self, voters: Sequence[Voter], bar: float, precedence: Sequence[int]) -> None:
        self.bar = bar
        self.everyone = (1 << len(voters)) - 1
        self.roots: dict[int, float] = {}
        concepts: dict[Triple, Part] = {}
        edges: dict[Triple, Part] = {}
        for rank, (candidate, weight, nodes) in enumerate(voters):
            graph, bit = candidate.graph, 1 << rank
            self.roots[nodes[0]] = self.roots.get(nodes[0], 0) + weight
            labels: list[Label] = [label for _, label, _ in candidate.triples.items[: len(nodes)]]
            for node, label, spelling in zip(nodes, labels, graph.concepts, strict=True):
                if not (part := concepts.get((node, label, node))):
                    part = concepts[node, label, node] = Part((node, label, node))
                    part.spelling = spelling
                part.share += weight
                part.voters |= bit
            elder: dict[int, tuple[int, ...]] = {}  # by parent, its last branch's position
            for index, (source, label, target) in enumerate(edge_triples(graph)):
                triple = nodes[source], label, nodes[target]
                parent, role, value = graph.branches[index]
                if not (part := edges.get(triple)):
                    part = edges[triple] = Part(triple)
                    value = nodes[value] if isinstance(value, int) else value
                    part.branch, part.opens = (nodes[parent], role, value), graph.opens(index)
                    part.position = (*elder.get(parent, (-1,)), rank, index) if rank else (index,)
                if not part.voters & bit:
                    part.share += weight
                    part.voters |= bit
                if part.branch[0] == nodes[parent]:
                    elder[parent] = part.position
        # Best first; the sort is stable, so ties go to the best-supported voter.
        self.concepts: dict[int, list[Part]] = {}
        for part in sorted(concepts.values(), key=lambda part: -round(part.share, 9)):
            self.concepts.setdefault(part.triple[0], []).append(part)
        self.edges = sorted(edges.values(), key=lambda part: -round(part.share, 9))
        self.required: set[Part] = set()
        self.barred: set[Part] = set()
        self._keep_units_whole(precedence)

    def _keep_units_whole(self, precedence: Sequence[int]) -> None:
        """Take all of a name or a date from one voter, so that none is invented."""
        units: dict[int, list[Part]] = {}
        for part in self.edges:
            source, (role, _), _ = part.triple
            kinds = [concept.spelling for concept in self.concepts[source]]
            if (role[:3] == ":op" and "name" in kinds) or (
                role in _DATE_PARTS and "date-entity" in kinds
            ):
                units.setdefault(source, []).append(part)
        for node, parts in units.items():
            concept = self.concepts[node][0]
            is_unit = concept.spelling in ("name", "date-entity")
            bits = [1 << rank for rank in precedence if concept.voters >> rank & 1]
            if not is_unit:  # the node is something else, to which a name's words do not belong
                others = sum(
                    c.voters
                    for c in self.concepts[node]
                    if c.spelling not in ("name", "date-entity")
                )
                self.barred.update(part for part in parts if not part.voters & others)
                continue
            donor = max(
                bits,
                key=lambda bit: round(sum(p.share - self.bar for p in parts if p.voters & bit), 9),
            )
            for part in parts:
                (self.required if part.voters & donor else self.barred).add(part)
                if part.voters & donor and not part.is_attribute:  # a weekday, a season, ...
                    self.barred.update(
                        c for c in self.concepts[part.triple[2]] if not c.voters & donor
                    )
