"""The triples that Smatch counts."""

from functools import lru_cache
from typing import NamedTuple

from amrtool.corpus.graph import Graph, forward_role, unquote

# A label is a relation and a value. An edge between two nodes has the value None. A concept, the
# root mark, an attribute and a self-loop concern one node, which is both source and target.
Label = tuple[str, str | None]
Triple = tuple[int, Label, int]

INSTANCE, TOP = "instance", "TOP"


class Triples(NamedTuple):
    """Distinct triples over nodes numbered below `nodes`."""

    nodes: int
    items: list[Triple]


EMPTY = Triples(0, [])


@lru_cache(maxsize=16384)
def concept_label(concept: str) -> Label:
    return INSTANCE, unquote(concept).lower()


@lru_cache(maxsize=16384)
def edge_label(role: str, constant: str | None) -> Label:
    """Labels ignore case and quotes. An inverse role to a constant stays inverse."""
    if constant is None:
        return role.lower(), None
    forward, inverted = forward_role(role.lower())
    return forward + "-of" * inverted, unquote(constant).lower()


def edge_triples(graph: Graph) -> list[Triple]:
    """Return the triple of each edge, repeats included."""
    return [
        (source, edge_label(role, None), target)
        if isinstance(target, int)
        else (source, edge_label(role, target), source)
        for source, role, target in graph.edges
    ]


def triples_of(graph: Graph, root_concept: bool = False) -> Triples:
    """The concepts come first, in order. With `root_concept`, roots match only if alike."""
    items = [(node, concept_label(concept), node) for node, concept in enumerate(graph.concepts)]
    items.append((0, (TOP, items[0][1][1] if root_concept else "top"), 0))
    items += dict.fromkeys(edge_triples(graph))
    return Triples(len(graph.concepts), items)
