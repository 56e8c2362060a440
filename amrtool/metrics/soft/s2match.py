"""S2match (Opitz, Parcalabescu and Frank, 2020): Smatch with part credit for similar concepts."""

from collections.abc import Iterable, Iterator

import numpy as np

from amrtool.corpus.graph import Graph, lemma
from amrtool.metrics.counts import Counts
from amrtool.metrics.soft.vectors import Vector, Vectors
from amrtool.metrics.solver import Aligner
from amrtool.metrics.triples import EMPTY, Triples, concept_label, triples_of

CUTOFF = 0.5  # a cosine up to this earns nothing
OTHER_SENSE = 0.5  # what a predicate keeps of the credit
_UNIT = 10_000  # a whole triple, as the solver counts in integers


class S2match:
    settings = f"cutoff-{CUTOFF},sense-{OTHER_SENSE}"

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors

    @staticmethod
    def words(labels: Iterable[str]) -> Iterator[str]:
        """Yield the words whose vectors these labels may need."""
        for concept in _plain(labels):
            yield from (lemma(concept), lemma(concept) + "s", *concept.split("-"))

    def __call__(self, graph: Graph | None, gold: Graph | None) -> tuple[Counts, bool]:
        given, wanted = (triples_of(g) if g else EMPTY for g in (graph, gold))
        if not graph or not gold:
            return Counts(0, len(given.items), len(wanted.items)), True
        # Each node gets a triple for every gold concept that it resembles, worth that credit.
        theirs = list(dict.fromkeys(_plain(gold.concepts)))
        credits = np.rint(_UNIT * self.similarities(_plain(graph.concepts), theirs)).astype(int)
        nodes, columns = (axis.tolist() for axis in credits.nonzero())
        likenesses = [(n, concept_label(theirs[c]), n) for n, c in zip(nodes, columns, strict=True)]
        root, *edges = given.items[given.nodes :]
        weights = credits[nodes, columns].tolist() + [_UNIT] * len(edges)
        if credits[0, 0]:  # the root triple earns what the two roots' concepts do
            edges.append(root)
            weights.append(int(credits[0, 0]))
        aligner = Aligner()
        first = aligner.encode(Triples(given.nodes, likenesses + edges), weights)
        found = aligner.align(first, aligner.encode(wanted))
        return Counts(found.matched / _UNIT, len(given.items), len(wanted.items)), found.proven

    def similarities(self, mine: list[str], theirs: list[str]) -> Vector:
        """Return each pair of concepts' credit, from 0 to 1."""
        cosines = self._directions(mine) @ self._directions(theirs).T
        (a, lemma_a), (b, lemma_b) = (
            np.array([concepts, list(map(lemma, concepts))]) for concepts in (mine, theirs)
        )
        credits = np.where(lemma_a[:, None] == lemma_b, 1, cosines * (cosines > CUTOFF))
        credits[(a != lemma_a)[:, None] | (b != lemma_b)] *= OTHER_SENSE
        credits[a[:, None] == b] = 1
        return credits

    def _directions(self, concepts: Iterable[str]) -> Vector:
        sums = np.array([self._vector(concept) for concept in concepts])
        lengths = np.linalg.norm(sums, axis=1, keepdims=True)
        directions: Vector = sums / np.where(lengths, lengths, 1)
        return directions

    def _vector(self, concept: str) -> Vector:
        """A predicate adds its third person form, which marks it as a verb."""
        stem, known = lemma(concept), self._vectors
        if stem != concept:
            words = [stem, stem + "s"] if stem in known else []
        else:
            words = [concept] if concept in known else concept.split("-")
        return sum((known[word] for word in words if word in known), np.zeros(known.dimensions))


def _plain(concepts: Iterable[str]) -> list[str]:
    return [concept_label(concept).value or "" for concept in concepts]
