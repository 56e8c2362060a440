"""The connected subgraph of the union that gains most from the votes."""

import heapq
from collections.abc import Set
from typing import NamedTuple

from amrtool.checks.view import family, role_number
from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import lay_out
from amrtool.ensemble.vote.tally import (
    Part,
    Tally,
)


class Decoding(NamedTuple):
    """`concepts` and `edges` are the parts behind the graph's nodes and edges, in its order."""

    graph: Graph
    gain: float
    concepts: list[Part]
    edges: list[Part]


class _Rivals:
    """Keeps apart the edges that are alternatives to each other.

    Two edges with one source and role, or between the same two nodes, may stand together only if
    some voter has both.
    """

    def __init__(self) -> None:
        self._voters: dict[object, int] = {}

    def admit(self, part: Part) -> bool:
        source, (role, value), target = part.triple
        keys: list[object] = [(source, role)] if role != ":mod" or value is not None else []
        if value is None:
            keys.append((source, target) if source < target else (target, source))
        shared = [self._voters.get(key, -1) & part.voters for key in keys]
        if all(shared):
            self._voters.update(zip(keys, shared, strict=True))
        return all(shared)


def decode(tally: Tally, barred: Set[Part], required: Set[Part]) -> Decoding | None:
    """Grow a tree along the best edges, cut the branches that lose, and add what else gains.

    A re-entrancy needs half of the vote, since keeping both sides of a dispute games the metric.
    """
    concepts: dict[int, Part] = {}
    for node, options in tally.concepts.items():
        for option in options:
            if option not in barred:
                concepts[node] = option
                break
    root = max(
        (node for node in tally.roots if node in concepts),
        key=tally.roots.__getitem__,
        default=None,
    )
    if root is None:
        return None

    rivals = _Rivals()
    gains = {node: part.share - tally.bar for node, part in concepts.items()}
    attributes: list[Part] = []
    links: list[Part] = []
    exits: dict[int, list[tuple[float, int, int, int]]] = {node: [] for node in concepts}
    for part in tally.edges:
        source, _, target = part.triple
        if part in barred or source not in concepts or target not in concepts:
            continue
        if not part.is_attribute:
            lead = part.share + (part in required)
            for near, far in ((source, target), (target, source)):
                # A node that does not pay for itself is no bridge to prefer.
                cost = -round(lead + min(0, concepts[far].share - tally.bar), 9)
                exits[near].append((cost, len(links), near, far))
            links.append(part)
        elif part in required or (part.share > tally.bar and rivals.admit(part)):
            attributes.append(part)
            gains[source] += part.share - tally.bar

    parents: dict[int, tuple[int, Part]] = {}
    frontier = list(exits[root])
    heapq.heapify(frontier)
    while frontier:
        _, index, near, far = heapq.heappop(frontier)
        if far != root and far not in parents and rivals.admit(links[index]):
            parents[far] = near, links[index]
            for way in exits[far]:
                if way[3] not in parents:
                    heapq.heappush(frontier, way)

    cut = set()
    for node, (parent, part) in reversed(parents.items()):
        gain = gains[node] + part.share - tally.bar
        if gain > 1e-9 or part in required:
            gains[parent] += gain
        else:
            cut.add(node)
    kept, rivals = {root}, _Rivals()
    edges = []
    for node, (parent, part) in parents.items():
        if parent in kept and node not in cut:
            kept.add(node)
            edges.append(part)
    edges += [part for part in attributes if part.triple[0] in kept]
    for part in edges:
        rivals.admit(part)

    gain, in_tree = gains[root] + tally.roots[root], set(edges)
    for part in links:
        ends = {part.triple[0], part.triple[2]}
        if part.share < max(tally.bar, 0.5) - 1e-9 and part not in required:
            continue
        if part not in in_tree and ends <= kept:
            # On a tie, a second edge into a node may be another voter's alternative to the first.
            fits = all(part.voters & parents[end][1].voters for end in ends - {root})
            if (fits or part.share > 0.5 + 1e-9 or part in required) and rivals.admit(part):
                edges.append(part)
                gain += part.share - tally.bar
    edges = _in_reading_order(edges)
    graph, nodes, order = lay_out(
        root,
        {node: concepts[node].spelling for node in kept},
        [part.branch for part in edges],
        {index for index, part in enumerate(edges) if part.opens},
    )
    return Decoding(graph, gain, [concepts[node] for node in nodes], [edges[i] for i in order])


def _in_reading_order(edges: list[Part]) -> list[Part]:
    """Keep the voters' order, but with each node's operands ascending."""
    edges = sorted(edges, key=lambda part: part.position)
    places: dict[int, list[int]] = {}
    for place, part in enumerate(edges):
        if family(part.branch[1]) in (":op", ":snt"):
            places.setdefault(part.branch[0], []).append(place)
    for own in places.values():
        operands = sorted((edges[place] for place in own), key=lambda p: role_number(p.branch[1]))
        for place, part in zip(own, operands, strict=True):
            edges[place] = part
    return edges
