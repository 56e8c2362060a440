"""Align all candidates to one union graph, whose triples carry their votes."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from amrtool.corpus.graph import lemma
from amrtool.ensemble.pool import Candidate
from amrtool.metrics.pieces import PIECE
from amrtool.metrics.solver import Aligner, align_by_sentence, pack
from amrtool.metrics.triples import Label, Triples

# What a match earns in alignment: a whole triple, and a concept that differs only in its sense.
_WHOLE, _SAME_LEMMA = 2, 1
_WORK_LIMIT = 3_000_000
_DOCUMENT = 2 * PIECE  # nodes, more than a sentence has


class Placement(NamedTuple):
    """A candidate, its share of the vote, and the union node of each of its nodes."""

    candidate: Candidate
    weight: float
    nodes: list[int]


@lru_cache(maxsize=16384)
def _lemma_label(label: Label) -> Label:
    return Label("lemma", lemma(label.value or ""))


def _clues(triples: Triples, aligner: Aligner) -> list[tuple[int, int, int, int]]:
    """Return source, numbered label, target and worth, for each triple and each concept's lemma."""
    concepts = triples.items[: triples.nodes]
    lemmas = [(node, _lemma_label(label), node) for node, label, _ in concepts]
    return aligner.numbered(triples.items, repeat(_WHOLE)) + aligner.numbered(
        lemmas, repeat(_SAME_LEMMA)
    )


def align_jointly(weighted: Sequence[tuple[Candidate, float]]) -> list[Placement]:
    """Add the candidates one by one, best supported first; then realign each to all the others."""
    aligner = Aligner(_WORK_LIMIT)
    clues = [_clues(candidate.triples, aligner) for candidate, _ in weighted]
    encoded = [
        pack(candidate.triples.nodes, [(s, label, t, 1) for s, label, t, _ in own])
        for (candidate, _), own in zip(weighted, clues, strict=True)
    ]
    votes: dict[tuple[int, int, int], int] = {}
    placed: list[list[int]] = [[] for _ in weighted]
    size = 0

    def cast(index: int, sign: int) -> None:
        nodes, ballots = placed[index], sign * (1 + round(20 * weighted[index][1]))
        for source, label, target, worth in clues[index]:
            triple = nodes[source], label, nodes[target]
            if total := votes.get(triple, 0) + ballots * worth:
                votes[triple] = total
            else:
                votes.pop(triple)

    turns = range(len(weighted))
    for index in [*turns, *(turns[:-1] if len(turns) > 2 else ())]:
        if placed[index]:
            cast(index, -1)
        nodes = [-1] * weighted[index][0].triples.nodes
        if votes:
            union = pack(size, [(s, label, t, total) for (s, label, t), total in votes.items()])
            if len(nodes) > _DOCUMENT:
                mapping = align_by_sentence(union, encoded[index])
            else:
                mapping = aligner.align(union, encoded[index]).mapping
            for union_node, node in enumerate(mapping):
                if node >= 0:
                    nodes[node] = union_node
        for node, union_node in enumerate(nodes):
            if union_node < 0:
                nodes[node], size = size, size + 1
        placed[index] = nodes
        cast(index, 1)
    return [Placement(*pair, nodes) for pair, nodes in zip(weighted, placed, strict=True)]
