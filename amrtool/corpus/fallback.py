"""Fallback graphs: the one graph that a parser writes whenever it fails."""

from collections.abc import Collection, Container

from amrtool.corpus.graph import Graph, is_in_sentence, lemma
from amrtool.corpus.record import Record

# A graph's concepts and roles, which is enough to know so small a graph by.
FallbackShape = tuple[str, ...]

_MAX_NODES = 3
_SPRING = (":ARG0", "bark-01", "dog")  # AMRBART has it too
_SPRING_VARIABLES = ["b1", "d2"]
KNOWN_FALLBACKS: frozenset[FallbackShape] = frozenset({_SPRING, ("amr-empty",)})


def shape_of(graph: Graph) -> FallbackShape:
    if len(graph.concepts) > _MAX_NODES:
        return ()
    return tuple(sorted([*graph.concepts, *(role for _, role, _ in graph.edges)]))


def unfounded_concepts(graph: Graph, graphs: Collection[Graph], sentence: str) -> list[str]:
    """Return the concepts of a graph that are neither in its sentence nor in any unlike graph."""
    unlike = (other for other in graphs if shape_of(other) != shape_of(graph))
    elsewhere = {lemma(concept) for other in unlike for concept in other.concepts}
    absent = (concept for concept in graph.concepts if not is_in_sentence(concept, sentence))
    return [concept for concept in absent if lemma(concept) not in elsewhere]


def is_failed_parse(record: Record) -> bool:
    """Whether a record, seen on its own, is a placeholder or a well-known fallback graph."""
    if not ("bark-01" in record.text or "amr-empty" in record.text) or record.error:
        return record.is_placeholder
    is_known = shape_of(graph := record.graph()) in KNOWN_FALLBACKS
    return is_known and bool(unfounded_concepts(graph, (), record.sentence or ""))


def is_fallback(
    graph: Graph, graphs: Collection[Graph], sentence: str, fallback: Container[FallbackShape]
) -> bool:
    """A dog may really bark, so the graph must be unfounded, and a real parse must stand beside it
    unless it has the very variables that SPRING gives it."""
    shape = shape_of(graph)
    if shape not in fallback or not unfounded_concepts(graph, graphs, sentence):
        return False
    is_verbatim = shape == _SPRING and sorted(graph.variables) == _SPRING_VARIABLES
    return is_verbatim or any(shape_of(other) not in fallback for other in graphs)


def is_unrelated(graph: Graph, graphs: Collection[Graph], sentence: str) -> bool:
    """Whether a small graph has nothing to do with its sentence, or with the other candidates."""
    return bool(shape_of(graph)) and unfounded_concepts(graph, graphs, sentence) == graph.concepts
