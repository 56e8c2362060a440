"""What a drawing of a graph shows: its parts, their faults, and how they differ from gold."""

from collections import defaultdict
from typing import Literal, NamedTuple

from amrtool.checks.checker import Checker
from amrtool.corpus.graph import Graph, Target, is_predicate
from amrtool.corpus.record import Record
from amrtool.corpus.support import INSTANCE_ROLE
from amrtool.metrics.comparison import Comparison

NodeKind = Literal["predicate", "concept", "constant"]
Standing = Literal["matched", "extra", "missing"]


class Look(NamedTuple):
    """`share` is a part's support in the vote, and `faults` the rules that it breaks."""

    standing: Standing = "matched"
    share: float = 1
    faults: tuple[str, ...] = ()


class Node(NamedTuple):
    label: str
    kind: NodeKind
    look: Look
    rival: str | None = None  # gold's concept, where that differs


class Arrow(NamedTuple):
    source: int
    role: str
    target: int
    look: Look
    is_tree: bool  # whether it is the branch that defines its target


class Picture:
    """Node 0 is the root. Constants are nodes too, and arrows point as they were written."""

    def __init__(
        self,
        record: Record,
        checker: Checker,
        gold: Graph | None = None,
        root_concept: bool = False,
    ) -> None:
        graph = record.graph()
        self.nodes: list[Node] = []
        self.arrows: list[Arrow] = []
        self.gold_root = 0
        self._add_own(record, graph, checker)
        if gold:
            self._compare(graph, gold, root_concept)

    def _add_own(self, record: Record, graph: Graph, checker: Checker) -> None:
        at_node, at_edge = defaultdict[int, list[str]](list), defaultdict[int, list[str]](list)
        waived, support, names = checker.waived(record), record.support, graph.variables
        for rule, _, node, edges in checker.faults(graph):
            if rule.name not in waived:
                (at_edge[edges[-1]] if edges else at_node[node]).append(rule.name)
        for node, concept in enumerate(graph.concepts):
            share = support.get((names[node], INSTANCE_ROLE, concept), 1)
            self._add_node(concept, Look(share=share, faults=tuple(at_node[node])))
        for index, (parent, role, target) in enumerate(graph.branches):
            end = names[target] if isinstance(target, int) else target
            look = Look(
                share=support.get((names[parent], role, end), 1), faults=tuple(at_edge[index])
            )
            self._add_arrow(parent, role, target, look, graph.opens(index))

    def _add_node(self, concept: str, look: Look) -> int:
        self.nodes.append(Node(concept, "predicate" if is_predicate(concept) else "concept", look))
        return len(self.nodes) - 1

    def _add_arrow(self, source: int, role: str, target: Target, look: Look, opens: bool) -> None:
        if isinstance(target, str):
            self.nodes.append(Node(target, "constant", look._replace(faults=())))
            target, opens = len(self.nodes) - 1, True
        self.arrows.append(Arrow(source, role, target, look, opens))

    def _compare(self, graph: Graph, gold: Graph, root_concept: bool) -> None:
        found = Comparison.of(graph, gold, root_concept)
        mapping, extra = found.mapping, found.extra_parts(graph)
        for node in extra.nodes:
            self._mark_extra(node, gold.concepts[mapping[node]] if mapping[node] >= 0 else None)
        for index in extra.edges:
            arrow = self.arrows[index]
            self.arrows[index] = arrow._replace(look=arrow.look._replace(standing="extra"))
            if arrow.target >= len(graph.concepts):
                self._mark_extra(arrow.target, None)

        drawn = {partner: node for node, partner in enumerate(mapping) if partner >= 0}
        for node, concept in enumerate(gold.concepts):
            if node not in drawn:
                drawn[node] = self._add_node(concept, Look("missing"))
        for index in found.missing_parts(gold).edges:
            parent, role, target = gold.branches[index]
            end = drawn[target] if isinstance(target, int) else target
            self._add_arrow(drawn[parent], role, end, Look("missing"), opens=False)
        self.gold_root = drawn[0]

    def _mark_extra(self, index: int, rival: str | None) -> None:
        node = self.nodes[index]
        self.nodes[index] = node._replace(look=node.look._replace(standing="extra"), rival=rival)


class Figure(NamedTuple):
    """A record that cannot be read has a `problem` in place of a picture."""

    id: str | None
    sentence: str | None
    picture: Picture | None
    problem: str | None = None
