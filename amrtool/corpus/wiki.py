"""A graph's `:wiki` links, which many parsers do not write."""

from collections.abc import Container

from amrtool.corpus.graph import Graph


def wiki_links(graph: Graph) -> set[int]:
    """Return the numbers of the `:wiki` attributes."""
    branches = enumerate(graph.branches)
    return {i for i, (_, role, end) in branches if isinstance(end, str) and role.lower() == ":wiki"}


def without_attributes(graph: Graph, attributes: Container[int]) -> Graph:
    kept = [index for index in range(len(graph.branches)) if index not in attributes]
    places = {-1: -1} | {index: place for place, index in enumerate(kept)}
    branches, openers = [graph.branches[i] for i in kept], [places[i] for i in graph.openers]
    return Graph(graph.variables, graph.concepts, branches, openers)


def without_wiki(graph: Graph) -> Graph:
    return without_attributes(graph, wiki_links(graph))
