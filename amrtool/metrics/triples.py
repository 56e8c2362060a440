"""The triples that Smatch counts."""

from functools import lru_cache
from typing import NamedTuple

from amrtool.corpus.graph import Graph, forward_role, unquote

INSTANCE, TOP = "instance", "TOP"


class Label(NamedTuple):
    """An edge between two nodes has no value."""

    relation: str
    value: str | None = None


# Source, label and target. A concept, the root mark, an attribute and a self-loop concern one
# node, which is both. A plain tuple, since scoring builds millions and a named one is slower.
Triple = tuple[int, Label, int]


class Triples(NamedTuple):
    """Distinct triples over nodes numbered below `nodes`."""

    nodes: int
    items: list[Triple]


EMPTY = Triples(0, [])
ROOT = Label(TOP, "top")


@lru_cache(maxsize=16384)
def concept_label(concept: str) -> Label:
    return Label(INSTANCE, unquote(concept).lower())


@lru_cache(maxsize=16384)
def edge_label(role: str, constant: str | None) -> Label:
    """Labels ignore case and quotes. An inverse role to a constant stays inverse."""
    if constant is None:
        return Label(role.lower())
    forward, inverted = forward_role(role.lower())
    return Label(forward + "-of" if inverted else forward, unquote(constant).lower())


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
    root = Label(TOP, concept_label(graph.concepts[0]).value) if root_concept else ROOT
    items.append((0, root, 0))
    items += dict.fromkeys(edge_triples(graph))
    return Triples(len(graph.concepts), items)
