"""Shapes that a merged graph has and none of its candidates has, judged by labels alone."""

from collections import Counter
from itertools import combinations

from amrtool.corpus.graph import is_predicate, lemma


def is_reentrant(graph):
    return sum(isinstance(target, int) for _, _, target in graph.edges) >= len(graph.concepts)


def _bare_and_full(graph):
    """Return the predicates that stand with one edge or none, and those that only stand with more."""
    ends = Counter(end for source, _, target in graph.edges for end in (source, target))
    predicates = [(concept, ends[node]) for node, concept in enumerate(graph.concepts)]
    bare = {concept for concept, edges in predicates if edges < 2 and is_predicate(concept)}
    return bare, set(graph.concepts) - bare


def _entities(graph):
    return {
        (graph.concepts[source], *sorted((r, t) for s, r, t in graph.edges if s == name and r.startswith(":op")))
        for source, role, name in graph.edges
        if role == ":name"
    }  # fmt: skip


def artefacts(merged, candidates):
    found = set()
    if _entities(merged) - set().union(*map(_entities, candidates)):
        found.add("retyped")
    figures = list(map(_bare_and_full, candidates))
    always_full = {c for _, full in figures for c in full} - {
        c for bare, _ in figures for c in bare
    }
    if _bare_and_full(merged)[0] & always_full:
        found.add("stripped")

    bags = [Counter(map(lemma, graph.concepts)) for graph in candidates]
    words = list(map(lemma, merged.concepts))
    if any(0 < max(bag[word] for bag in bags) < words.count(word) for word in words):
        found.add("doubled")

    known = {word for bag in bags for word in bag}
    for node in range(len(words)):
        links = [(s, t) for s, _, t in merged.edges if isinstance(t, int) and node in (s, t)]
        near = {words[s + t - node] for s, t in links} & known
        if any(not any(bag[a] and bag[b] for bag in bags) for a, b in combinations(near, 2)):
            found.add("strangers")
    return found
