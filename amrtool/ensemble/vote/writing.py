"""From a set of parts to a graph."""

from typing import NamedTuple

from amrtool.checks.view import family, role_number
from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import lay_out
from amrtool.ensemble.vote.tally import Part, Parts, Tally
from amrtool.ensemble.vote.wiki import links_for
from amrtool.metrics.triples import TOP


class Written(NamedTuple):
    """A graph, with the union node behind each of its nodes and the part behind each edge."""

    parts: Parts
    graph: Graph
    nodes: list[int]
    edges: list[Part]


def write(tally: Tally, parts: Parts, threshold: float) -> Written:
    """Give a coherent graph its `:wiki` links, and lay it out as the systems did."""
    parts |= links_for(tally, parts, threshold)
    chosen = tally.each(parts)
    edges = _in_reading_order([part for part in chosen if part.is_edge])
    graph, nodes, order = lay_out(
        next(part.source for part in chosen if part.relation == TOP),
        {part.source: part.spelling for part in chosen if part.is_concept},
        [part.branch for part in edges],
        {index for index, part in enumerate(edges) if part.opens},
    )
    return Written(parts, graph, nodes, [edges[index] for index in order])


def _in_reading_order(edges: list[Part]) -> list[Part]:
    """Keep the systems' order, but with each node's operands ascending."""
    edges = sorted(edges, key=lambda part: part.position)
    operands: dict[int, list[tuple[int, int]]] = {}
    for place, part in enumerate(edges):
        parent, role, _ = part.branch
        if family(role) in (":op", ":snt"):
            operands.setdefault(parent, []).append((role_number(role), place))
    ordered = edges.copy()
    for own in operands.values():
        for (_, place), (_, origin) in zip(own, sorted(own), strict=True):
            ordered[place] = edges[origin]
    return ordered
