"""WWLK (Opitz, Daza and Frank, 2021): the cost of moving one graph's nodes onto another's.

The settings are its authors' for parsers: roles are nodes too, and every edge weighs the same.
"""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np

from amrtool.corpus.graph import Graph
from amrtool.metrics.counts import Counts
from amrtool.metrics.soft.vectors import Vector, Vectors

ITERATIONS = 3
SAMPLES = 16  # draws of the random vectors of unknown words, over which distances are averaged
_RANDOM_RANGE = 0.05


class Wwlk:
    settings = f"k-{ITERATIONS},samples-{SAMPLES}"

    def __init__(self, vectors: Vectors, seed: int) -> None:
        self._vectors, self._seed = vectors, seed

    @staticmethod
    def words(labels: Iterable[str]) -> Iterator[str]:
        """Yield the words whose vectors these labels may need."""
        for label in labels:
            yield from (*_words(label), *filter(str.isdigit, label))

    def __call__(self, graph: Graph | None, gold: Graph | None) -> tuple[Counts, bool]:
        """Return the similarity, from -1 to 1, as one triple's credit, so that F1 is its mean.

        A missing graph gets the lowest similarity.
        """
        if not graph or not gold:
            return Counts(-1, 1, 1), True
        transport, threads = _libraries()
        with threads.limit(limits=1):  # on matrices this small, threads only wait for each other
            distances = self.distances(graph, gold)
        return Counts(1 - float(transport([], [], distances, numItermax=10**9)), 1, 1), True

    def distances(self, graph: Graph, gold: Graph) -> Vector:
        """A node's embedding is its label's vector, then that mixed with its neighbours', again
        and again. Those are sums of labels' vectors, so only the labels' products are needed."""
        sides = _unlabeled(graph), _unlabeled(gold)
        labels = list(dict.fromkeys(sides[0][0] + sides[1][0]))
        mine, theirs = (_mixtures(*side, labels) for side in sides)
        samples = np.stack(np.broadcast_arrays(*map(self._samples, labels)), axis=1)
        total = np.zeros((len(mine), len(theirs)))
        for vectors in samples:
            products = vectors @ vectors.T
            a, b = (
                (m.reshape(-1, len(labels)) @ products).reshape(m.shape) for m in (mine, theirs)
            )
            lengths = np.sqrt(
                np.outer(np.einsum("ij,ij->i", a, mine), np.einsum("ij,ij->i", b, theirs))
            )
            total += np.sqrt(np.maximum(0, 2 - 2 * (a @ theirs.T) / lengths))
        return total / len(samples)

    def _samples(self, label: str) -> Vector:
        """Return a label's one vector, or where it has none, random ones that are its own."""
        known, words = self._vectors, _words(label)
        found = [known[word] for word in words if word in known]
        if not found and words[0].isdigit():
            found = [known[d] / place for place, d in enumerate(words[0], start=1) if d in known]
        if found and (mean := np.array([sum(found) / len(found)])).any():
            return mean
        return _random_vectors(label, self._seed, known.dimensions)


@lru_cache(maxsize=1024)
def _random_vectors(label: str, seed: int, dimensions: int) -> Vector:
    random = np.random.default_rng([seed, *label.encode()])
    return random.uniform(-_RANDOM_RANGE, _RANDOM_RANGE, (SAMPLES, dimensions))


@lru_cache(maxsize=4096)
def _words(label: str) -> list[str]:
    if label == "-":
        return ["false", "not", "untrue"]
    return re.split("[-_]", re.sub(r"""-[0-9]+|["':]""", "", label.lower()))


def _unlabeled(graph: Graph) -> tuple[list[str], list[tuple[int, int]]]:
    """Return labels and links, with a node for each concept, constant and role."""
    labels, links = list(graph.concepts), []
    for source, role, target in graph.edges:
        if isinstance(target, str):
            labels.append(target)
            target = len(labels) - 1
        links += [(source, len(labels)), (len(labels), target)]
        labels.append(role)
    return [label.lower() for label in labels], links


def _mixtures(own: list[str], links: list[tuple[int, int]], labels: list[str]) -> Vector:
    """Return, for each node, how much of each label it holds after each iteration in turn."""
    neighbours = np.zeros((len(own), len(own)))
    for source, target in links:
        neighbours[source, target] = neighbours[target, source] = 1
    neighbours /= np.maximum(1, neighbours.sum(axis=1, keepdims=True))
    layers = [(np.array(own)[:, None] == np.array(labels)).astype(np.float64)]
    for _ in range(ITERATIONS):
        layers.append(layers[-1] + neighbours @ layers[-1])
    return np.hstack(layers)


@cache
def _libraries() -> tuple[Any, Any]:
    for library in ("PYTORCH", "JAX", "CUPY", "TENSORFLOW"):  # POT would load each that it finds
        os.environ.setdefault(f"POT_BACKEND_DISABLE_{library}", "1")
    import ot
    import threadpoolctl

    return ot.emd2, threadpoolctl.ThreadpoolController()
