"""Graphene (Hoang et al., 2021), the paper's voting baseline, with its faults kept."""

from collections import Counter
from math import ceil

from amrtool.corpus.graph import Edge, Graph
from amrtool.corpus.layout import lay_out
from amrtool.ensemble.pool import Candidate, CandidatePool


def _corrected(pool: CandidatePool, pivot: Candidate, share: float) -> tuple[Graph, float]:
    """Let the other candidates vote on a pivot's nodes and edges; return it with its support."""
    graph = pivot.graph
    concepts = [Counter({concept: 0}) for concept in graph.concepts]
    edges: Counter[Edge] = Counter()
    for other in pool.candidates.values():
        nodes = range(len(concepts)) if other is pivot else pool.align(other, pivot).mapping
        for node, concept in zip(nodes, other.graph.concepts, strict=True):
            if node >= 0:
                concepts[node][concept] += 1
        for source, role, target in dict.fromkeys(other.graph.edges):
            end = nodes[target] if isinstance(target, int) else target
            if nodes[source] >= 0 and end != -1:
                edges[nodes[source], role, end] += 1

    threshold = ceil(len(pool.candidates) * share - 1e-9)
    support = 0
    labels = {}
    for node, votes in enumerate(concepts):
        labels[node], count = votes.most_common(1)[0]
        if count < threshold:
            labels[node] = graph.concepts[node]
        support += votes[labels[node]]
    between: dict[tuple[int, int | str], list[Edge]] = {}
    for edge, _ in edges.most_common():
        between.setdefault((edge[0], edge[2]), []).append(edge)

    branches: dict[Edge, Edge] = {}  # each edge, and how it is written
    for edge, branch in zip(graph.edges, graph.branches, strict=True):
        best = between[edge[0], edge[2]][0]
        if isinstance(edge[2], str):
            if edges[edge] >= threshold:
                branches[edge] = branch
        elif edges[edge] < edges[best] >= threshold and best not in graph.edges:
            branches[best] = best
        else:
            branches[edge] = branch
    for edge, count in edges.items():
        if count >= threshold:
            branches.setdefault(edge, edge)
    support += sum(edges[edge] for edge in branches)
    openers = {graph.edges[opener] for opener in graph.openers[1:]}
    preferred = {index for index, edge in enumerate(branches) if edge in openers}
    return lay_out(0, labels, list(branches.values()), preferred)[0], support


def graphene(pool: CandidatePool, by_smatch: bool, share: float) -> Graph:
    """Correct each candidate in turn. Return the one of most support or, `by_smatch`, the
    corrected or original graph of best mean Smatch against the originals."""
    originals = list(dict.fromkeys(pool.candidates.values()))
    corrected = [_corrected(pool, pivot, share) for pivot in originals]
    if not by_smatch:
        return max(corrected, key=lambda found: found[1])[0]
    finalists = [pool.candidate(graph) for graph, _ in corrected] + originals
    return max(finalists, key=lambda finalist: pool.agreement(finalist) or 0).graph
