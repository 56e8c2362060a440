"""Large-neighbourhood search, for graphs too large to align whole.

Both graphs are cut into subtrees, which in a document are its sentences. Pieces that share rare
labels are aligned first. Then each piece in turn is aligned anew while the rest is held still.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product

PIECE = 150  # nodes
_SWEEPS = 4
_COMMON = 2500  # a label that so many pairs of pieces share tells little of which go together

# Source, label, target and weight; and the kernel, on two graphs of so many nodes.
Weighted = tuple[int, Hashable, int, int]
Solve = Callable[[int, list[Weighted], int, list[Weighted]], list[int]]


class Whole:
    """A graph, with the triples at each node."""

    def __init__(self, encoded: Sequence[int]) -> None:
        self.nodes = encoded[0]
        columns = encoded[2::4], encoded[3::4], encoded[4::4], encoded[5::4]
        self.triples: list[Weighted] = list(zip(*columns, strict=True))
        self.at: list[list[Weighted]] = [[] for _ in range(self.nodes)]
        for triple in self.triples:
            for node in {triple[0], triple[2]}:
                self.at[node].append(triple)

    def pieces(self) -> list[list[int]]:
        """Cut a spanning forest under each node whose subtree is too large."""
        children: dict[int, list[int]] = {}
        pieces = []
        for root in range(self.nodes):
            if root in children:
                continue
            order, children[root] = [root], []
            for node in order:
                for source, _, target, _ in self.at[node]:
                    if (other := source + target - node) not in children:
                        children[other] = []
                        children[node].append(other)
                        order.append(other)
            subtree: dict[int, list[int]] = {}
            for node in reversed(order):
                below = [subtree.pop(child) for child in children[node]]
                if sum(map(len, below)) >= PIECE:
                    pieces += below
                    below = []
                subtree[node] = [node, *(each for part in below for each in part)]
            pieces.append(subtree[root])
        return pieces

    def part(self, nodes: list[int], names: Sequence[int]) -> list[Weighted]:
        """Renumber some nodes' triples. An edge that leaves them becomes a label of its inner end,
        which has the outer end's entry in `names`."""
        number = {node: index for index, node in enumerate(nodes)}
        part: list[Weighted] = []
        for node, index in number.items():
            for source, label, target, weight in self.at[node]:
                if (other := source + target - node) not in number:
                    part.append((index, (label, source == node, names[other]), index, weight))
                elif source == node:
                    part.append((index, label, number[target], weight))
        return part


def _matched(mine: list[Weighted], theirs: list[Weighted], mapping: Sequence[int]) -> int:
    wanted = {triple[:3] for triple in theirs}
    return sum(w for s, label, t, w in mine if (mapping[s], label, mapping[t]) in wanted)


def _holders(graph: Whole, pieces: list[list[int]]) -> dict[Hashable, list[int]]:
    """Return the pieces in which each label occurs."""
    holders = defaultdict(list)
    for index, piece in enumerate(pieces):
        for label in {label for node in piece for _, label, _, _ in graph.at[node]}:
            holders[label].append(index)
    return holders


def _alike(first: Whole, second: Whole) -> Iterator[tuple[list[int], list[int]]]:
    """Pair pieces greedily by Dice's coefficient over their labels, a rare one weighing more."""
    mine, theirs = first.pieces(), second.pieces()
    in_mine, in_theirs = _holders(first, mine), _holders(second, theirs)
    shared: defaultdict[tuple[int, int], float] = defaultdict(float)
    for label, holders in in_mine.items():
        pairs = len(holders) * len(in_theirs[label])
        if pairs <= _COMMON:
            for pair in product(holders, in_theirs[label]):
                shared[pair] += pairs**-0.25
    likeness = Counter({(a, b): sum_ / len(mine[a] + theirs[b]) for (a, b), sum_ in shared.items()})
    left, right = dict(enumerate(mine)), dict(enumerate(theirs))
    for (a, b), _ in likeness.most_common():
        if a in left and b in right:
            yield left.pop(a), right.pop(b)


def _realign(
    first: Whole, second: Whole, piece: list[int], free: list[int], mapping: list[int], solve: Solve
) -> bool:
    """Give a piece better partners from among its own and the free ones, if there are any."""
    mine = first.part(piece, mapping)
    labels = {label for _, label, _, _ in mine}
    offered = [mapping[node] for node in piece if mapping[node] >= 0] + free
    theirs = [each for each in second.part(offered, range(second.nodes)) if each[1] in labels]
    number = {node: index for index, node in enumerate(offered)}
    before = [number.get(mapping[node], -1) for node in piece]
    after = solve(len(piece), mine, len(offered), theirs)
    if _matched(mine, theirs, after) <= _matched(mine, theirs, before):
        return False
    for node, partner in zip(piece, after, strict=True):
        mapping[node] = offered[partner] if partner >= 0 else -1
    return True


def piece_to_piece(first: Whole, second: Whole, solve: Solve) -> list[int]:
    """Return a mapping that keeps each piece within one piece of the other graph."""
    mapping = [-1] * first.nodes
    for piece, partners in _alike(first, second):
        _realign(first, second, piece, partners, mapping, solve)
    return mapping


def improve(first: Whole, second: Whole, start: list[int], solve: Solve) -> tuple[int, list[int]]:
    """Return a score and its mapping, which are no worse than `start`."""

    def score(mapping: list[int]) -> int:
        return _matched(first.triples, second.triples, mapping)

    mapping = max(piece_to_piece(first, second, solve), list(start), key=score)
    pieces = first.pieces()
    for _ in range(_SWEEPS):
        gained = False
        for piece in pieces:
            free = sorted(set(range(second.nodes)).difference(mapping))
            gained |= _realign(first, second, piece, free, mapping, solve)
        if not gained:
            break
    return score(mapping), mapping
