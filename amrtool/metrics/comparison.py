"""One predicted graph against one gold graph: its Smatch, and the parts that do not match."""

from functools import cached_property
from typing import NamedTuple

from amrtool.corpus.graph import Graph, Target
from amrtool.metrics.counts import Counts
from amrtool.metrics.solver import align
from amrtool.metrics.triples import EMPTY, Triple, Triples, edge_triples, triples_of


class GraphParts(NamedTuple):
    """Some parts of a graph: its root mark, and nodes and edges by their numbers."""

    graph: Graph
    root: bool
    nodes: list[int]
    edges: list[int]

    def in_words(self) -> list[str]:
        """Return triples such as `(w / want-01) :ARG0 (b / boy)`, repeats included."""
        graph = self.graph

        def show(end: Target) -> str:
            return (
                end if isinstance(end, str) else f"({graph.variables[end]} / {graph.concepts[end]})"
            )

        edges = (graph.edges[index] for index in self.edges)
        return [
            *([f"root {show(0)}"] if self.root else []),
            *map(show, self.nodes),
            *(f"{show(source)} {role} {show(target)}" for source, role, target in edges),
        ]


class Comparison:
    """Two sets of triples under their best alignment. No alignment matches more than `bound`."""

    def __init__(self, predicted: Triples, gold: Triples) -> None:
        self.predicted, self.gold = predicted, gold
        matched, self.bound, self.mapping = align(predicted, gold)
        self.counts = Counts(matched, len(predicted.items), len(gold.items))
        self.is_proven = matched == self.bound

    @classmethod
    def of(cls, predicted: Graph | None, gold: Graph | None, root_concept: bool) -> "Comparison":
        """A graph that is None counts as empty."""
        return cls(*(triples_of(g, root_concept) if g else EMPTY for g in (predicted, gold)))

    def mapped(self, triple: Triple) -> Triple:
        """Return a predicted triple, on gold's nodes."""
        return self.mapping[triple[0]], triple[1], self.mapping[triple[2]]

    @cached_property
    def missing(self) -> list[Triple]:
        found = set(map(self.mapped, self.predicted.items))
        return [triple for triple in self.gold.items if triple not in found]

    @cached_property
    def extra(self) -> list[Triple]:
        wanted = set(self.gold.items)
        return [triple for triple in self.predicted.items if self.mapped(triple) not in wanted]

    def missing_parts(self, gold: Graph) -> GraphParts:
        return _parts(gold, self.gold, set(self.missing))

    def extra_parts(self, predicted: Graph) -> GraphParts:
        return _parts(predicted, self.predicted, set(self.extra))

    def variables(self, predicted: Graph, gold: Graph) -> dict[str, str]:
        """Map each aligned predicted variable to gold's."""
        partners = zip(predicted.variables, self.mapping, strict=True)
        return {name: gold.variables[node] for name, node in partners if node >= 0}


def _parts(graph: Graph, triples: Triples, chosen: set[Triple]) -> GraphParts:
    nodes = [node for node in range(triples.nodes) if triples.items[node] in chosen]
    edges = [index for index, triple in enumerate(edge_triples(graph)) if triple in chosen]
    return GraphParts(graph, triples.items[triples.nodes] in chosen, nodes, edges)
