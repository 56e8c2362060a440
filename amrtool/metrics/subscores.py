"""The eight fine-grained scores, as views of a graph's triples."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial

from amrtool.metrics.triples import INSTANCE, Label, Triple, Triples

# A view is either triples, which are aligned as in Smatch, or a bag of labels, which is not.
Bag = Counter[str | None]


def _unlabeled(triples: Triples) -> Triples:
    items = (
        (source, (":", label[1]) if label[0][0] == ":" else label, target)
        for source, label, target in triples.items
    )
    return Triples(triples.nodes, list(dict.fromkeys(items)))


@lru_cache(maxsize=16384)
def _one_sense(label: Label) -> Label:
    return (INSTANCE, re.sub(r"-[0-9]+$", "-01", label[1] or "")) if label[0] == INSTANCE else label


def _no_wsd(triples: Triples) -> Triples:
    items = [(source, _one_sense(label), target) for source, label, target in triples.items]
    return Triples(triples.nodes, items)


def _concepts_with(relation: str, triples: Triples) -> Bag:
    concepts = triples.items[: triples.nodes]
    return Counter(concepts[node][1][1] for node, label, _ in triples.items if label[0] == relation)


def _wikification(triples: Triples) -> Bag:
    return Counter(label[1] for _, label, _ in triples.items if label[0] == ":wiki")


def _with_concepts(triples: Triples, edges: list[Triple]) -> Triples:
    ends = sorted({end for source, _, target in edges for end in (source, target)})
    return Triples(triples.nodes, [triples.items[node] for node in ends] + edges)


def _reentrancies(triples: Triples) -> Triples:
    edges = [triple for triple in triples.items if triple[1][1] is None]
    incoming = Counter(target for _, _, target in edges)
    return _with_concepts(triples, [edge for edge in edges if incoming[edge[2]] > 1])


def _srl(triples: Triples) -> Triples:
    return _with_concepts(triples, [item for item in triples.items if item[1][0][:4] == ":arg"])


SUBSCORES: dict[str, Callable[[Triples], Triples | Bag]] = {
    "unlabeled": _unlabeled,
    "no_wsd": _no_wsd,
    "concepts": partial(_concepts_with, INSTANCE),
    "named_entities": partial(_concepts_with, ":name"),
    "negations": partial(_concepts_with, ":polarity"),
    "wikification": _wikification,
    "reentrancies": _reentrancies,
    "srl": _srl,
}
