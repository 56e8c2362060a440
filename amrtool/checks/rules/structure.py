"""Rules about how nodes are joined."""

from amrtool.checks.rule import ERROR, WARNING, group_rule
from amrtool.checks.view import EdgeGroup, GraphView, Grouping


@group_rule(
    ERROR, Grouping.LOOP, bad="(e / echo-01 :ARG1 e)", good="(e / echo-01 :ARG1 (s / sound))"
)
def self_loop(view: GraphView, edges: EdgeGroup) -> str:
    """An edge leads from a node to itself."""
    source, role, _ = view.edges[edges[0]]
    return f"{view.concepts[source]} is its own {role}"


@group_rule(
    ERROR,
    Grouping.COPIES,
    bad="(b / boil-01 :ARG1 (w / water :ARG1-of b))",
    good="(b / boil-01 :ARG1 (w / water))",
)
def duplicate_triple(view: GraphView, edges: EdgeGroup) -> str:
    """The same source, role and target are given twice, however they are written."""
    return f"{view.graph.show(edges[1])} is given twice"


@group_rule(
    WARNING,
    Grouping.PARALLELS,
    bad="(p / pour-01 :ARG1 (t / tea) :mod t)",
    good="(p / pour-01 :ARG1 (t / tea))",
)
def parallel_edges(view: GraphView, edges: EdgeGroup) -> str:
    """Two different edges have the same source and target. That is right for a reflexive, and
    otherwise a sign of an ensembler that kept both sides of a tie."""
    source, _, target = view.edges[edges[0]]
    roles = " and ".join(view.edges[index][1] for index in edges)
    return f"{view.concepts[source]} reaches {view.graph.label(target)} by {roles}"


@group_rule(
    WARNING,
    Grouping.CYCLE,
    bad="(p / pot :purpose (b / boil-01 :instrument p))",
    good="(p / pot :instrument-of (b / boil-01))",
)
def cycle(view: GraphView, edges: EdgeGroup) -> str:
    """Edges form a directed cycle through two or more nodes. The guidelines allow it, but it is
    rare, and some tools cannot read it."""
    return f"{view.graph.show(edges[-1])} closes a cycle of {len(edges)} edges"
