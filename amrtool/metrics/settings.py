"""The ways of counting that published scores use, and the signature that names them."""

from typing import Any, NamedTuple

from amrtool import __version__
from amrtool.choices import Reification, Solver
from amrtool.corpus.graph import Edge, Graph
from amrtool.corpus.layout import lay_out
from amrtool.corpus.record import Record
from amrtool.corpus.wiki import without_wiki


class SmatchSettings(NamedTuple):
    solver: Solver = "exact"
    root_concept: bool = False
    ignore_wiki: bool = False
    reification: Reification = "keep"

    def normalize(self, graph: Graph) -> Graph:
        if self.ignore_wiki:
            graph = without_wiki(graph)
        return graph if self.reification == "keep" else _through_penman(graph, self.reification)

    def graph_of(self, record: Record | None) -> Graph | None:
        """Return the graph to score, or None for a missing or failed parse."""
        graph = record.usable_graph if record else None
        return self.normalize(graph) if graph else None

    def signature(self, **extra: object) -> str:
        parts = {
            "triples": "classic",
            "root": "concept" if self.root_concept else "constant",
            "wiki": "ignored" if self.ignore_wiki else "counted",
            "reification": self.reification,
            "solver": "official-approximate" if self.solver == "official" else "exact",
            **extra,
            "amrtool": __version__,
        }
        return "|".join(["smatch", *(f"{key}:{value}" for key, value in parts.items())])


def _through_penman(graph: Graph, direction: str) -> Graph:
    import penman.transform
    from penman.models.amr import model

    # No constant can have a space in front, so none is taken for one of these variables.
    names = [f" {node}" for node in range(len(graph.concepts))]
    triples = [(name, ":instance", c) for name, c in zip(names, graph.concepts, strict=True)]
    edges = ((names[s], role, names[t] if isinstance(t, int) else t) for s, role, t in graph.edges)
    triples += dict.fromkeys(edge for edge in edges if edge[1] != ":instance")
    transform = getattr(penman.transform, f"{direction}_edges")
    layout: dict[Any, list[Any]] = {triple: [] for triple in triples}
    changed = transform(penman.Graph(triples, top=names[0], epidata=layout), model)

    nodes = {variable: node for node, (variable, _, _) in enumerate(changed.instances())}
    concepts = dict(enumerate(concept for _, _, concept in changed.instances()))
    branches: list[Edge] = []
    for source, role, target in changed.triples:
        if source not in nodes:  # a reification whose subject is a constant
            source, role, target = target, f"{role}-of", source
        if role != ":instance" and source in nodes:
            branches.append((nodes[source], role, nodes.get(target, target)))
    old = {
        nodes[n]: variable for n, variable in zip(names, graph.variables, strict=True) if n in nodes
    }
    return lay_out(nodes[names[0]], concepts, branches, (), old)[0]
