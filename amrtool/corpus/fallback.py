"""Fallback graphs: the one graph that a parser writes whenever it fails."""

from collections.abc import Collection, Container

from amrtool.corpus.graph import Graph, lemma, unquote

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


def _words(graph: Graph) -> set[str]:
    return {lemma(unquote(concept)).lower() for concept in graph.concepts}


def unfounded_words(graph: Graph, graphs: Collection[Graph], sentence: str) -> set[str]:
    """Return the words of a graph that are neither in its sentence nor in any unlike graph."""
    shape, text = shape_of(graph), sentence.lower()
    words = {word for word in _words(graph) if word not in text}
    return words.difference(*(_words(other) for other in graphs if shape_of(other) != shape))


def is_fallback(
    graph: Graph, graphs: Collection[Graph], sentence: str, fallback: Container[FallbackShape]
) -> bool:
    """A dog may really bark, so the graph must be unfounded, and a real parse must stand beside it
    unless it has the very variables that SPRING gives it."""
    shape = shape_of(graph)
    if shape not in fallback or not unfounded_words(graph, graphs, sentence):
        return False
    is_verbatim = shape == _SPRING and sorted(graph.variables) == _SPRING_VARIABLES
    return is_verbatim or any(shape_of(other) not in fallback for other in graphs)


def is_unrelated(graph: Graph, graphs: Collection[Graph], sentence: str) -> bool:
    """Whether a small graph has nothing to do with its sentence, or with the other candidates."""
    return bool(shape_of(graph)) and unfounded_words(graph, graphs, sentence) == _words(graph)
