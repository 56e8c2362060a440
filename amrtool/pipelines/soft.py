"""Set up the soft metrics, with the vectors that a corpus needs."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from amrtool.corpus.graph import Graph
from amrtool.metrics.scoring import SoftMetric
from amrtool.metrics.soft.s2match import S2match
from amrtool.metrics.soft.vectors import read_vectors
from amrtool.metrics.soft.wwlk import Wwlk
from amrtool.pipelines.extras import require_extra


def soft_metrics(
    names: Sequence[str], path: str, graphs: Iterable[Graph], seed: int
) -> tuple[dict[str, SoftMetric], str]:
    """Return the metrics, and what the signature says of the vectors."""
    if "wwlk" in names:
        require_extra("wwlk")
    labels = {label for graph in graphs for label in _labels(graph)}
    vectors = read_vectors(path, {*S2match.words(labels), *Wwlk.words(labels)})
    metrics: dict[str, SoftMetric] = {"s2match": S2match(vectors), "wwlk": Wwlk(vectors, seed)}
    file = re.sub(r"[^\w.-]", "_", os.path.basename(path))
    return {name: metrics[name] for name in names}, f"{file},{vectors.words}x{vectors.dimensions}"


def _labels(graph: Graph) -> Iterator[str]:
    yield from graph.concepts
    yield from (label for edge in graph.edges for label in edge if isinstance(label, str))
