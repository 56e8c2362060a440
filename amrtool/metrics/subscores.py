"""The eight fine-grained scores, as views of a graph's triples."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial

from amrtool.corpus.graph import SENSE
from amrtool.metrics.comparison import Comparison
from amrtool.metrics.counts import Counts
from amrtool.metrics.triples import INSTANCE, Label, Triple, Triples

# A view is either triples, which are aligned as in Smatch, or a bag of labels, which is not.
Bag = Counter[str | None]


@lru_cache(maxsize=16384)
def _without_role(label: Label) -> Label:
    return label._replace(relation=":") if label.relation.startswith(":") else label


def _unlabeled(triples: Triples) -> Triples:
    items = ((source, _without_role(label), target) for source, label, target in triples.items)
    return Triples(triples.nodes, list(dict.fromkeys(items)))


@lru_cache(maxsize=16384)
def _one_sense(label: Label) -> Label:
    if label.relation != INSTANCE:
        return label
    return Label(INSTANCE, re.sub(rf"-[0-9]+$|{SENSE.pattern}", "-01", label.value or ""))


def _no_wsd(triples: Triples) -> Triples:
    items = [(source, _one_sense(label), target) for source, label, target in triples.items]
    return Triples(triples.nodes, items)


def _concepts_with(relation: str, triples: Triples) -> Bag:
    concepts = [label.value for _, label, _ in triples.items[: triples.nodes]]
    return Counter(concepts[node] for node, label, _ in triples.items if label.relation == relation)


def _wikification(triples: Triples) -> Bag:
    return Counter(label.value for _, label, _ in triples.items if label.relation == ":wiki")


def _with_concepts(triples: Triples, edges: list[Triple]) -> Triples:
    ends = sorted({end for source, _, target in edges for end in (source, target)})
    return Triples(triples.nodes, [triples.items[node] for node in ends] + edges)


def _reentrancies(triples: Triples) -> Triples:
    edges = [(s, label, t) for s, label, t in triples.items if label.value is None]
    incoming = Counter(target for _, _, target in edges)
    return _with_concepts(triples, [edge for edge in edges if incoming[edge[2]] > 1])


def _srl(triples: Triples) -> Triples:
    edges = [(s, label, t) for s, label, t in triples.items if label.relation.startswith(":arg")]
    return _with_concepts(triples, edges)


def subscore(predicted: Triples | Bag, gold: Triples | Bag) -> tuple[Counts, bool]:
    """Return the counts of two views of one kind, and whether they are proven best."""
    if isinstance(predicted, Triples) and isinstance(gold, Triples):
        found = Comparison(predicted, gold)
        return found.counts, found.is_proven
    assert isinstance(predicted, Counter) and isinstance(gold, Counter)
    return Counts((predicted & gold).total(), predicted.total(), gold.total()), True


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
