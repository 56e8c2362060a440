"""A first alignment, grown node by node. It finds the match of a renamed, reordered graph."""

from amrtool.metrics.kernel.ends import ALONE, KINDS, SOURCE, Ends
from amrtool.metrics.kernel.memory import Ints, copy, fill, filled, take, window

SNAPSHOTS = 12
_MASK = (1 << 31) - 1


def colours_of(ends: Ends, rounds: int, memory: Ints) -> Ints:
    """Hash each node's surroundings, keeping the hashes after 1, 2, 4, 8, ... steps outward."""
    nodes = ends.nodes
    kept = filled(memory, SNAPSHOTS * nodes, -1)
    colour, fresh = filled(memory, nodes, 0), take(memory, nodes)
    snapshot = 0
    for step in range(1, rounds + 1):
        copy(colour, fresh, nodes)
        for end in range(ends.size):
            mixed = (colour[ends.other[end]] * 48271 + ends.key[end] * 69621 + 1) & _MASK
            mixed = ((mixed ^ (mixed >> 15)) * 739982445) & _MASK
            fresh[ends.node[end]] = (fresh[ends.node[end]] + (mixed ^ (mixed >> 13))) & _MASK
        copy(fresh, colour, nodes)
        if step == 1 << snapshot:
            copy(colour, window(kept, snapshot * nodes, nodes), nodes)
            snapshot += 1
    return kept


def first_at(ends: Ends, key: int, node: int) -> int:
    """Return the first end with this key whose node is `node` or later."""
    low, high = ends.first[key], ends.first[key + 1]
    while low < high:
        middle = (low + high) // 2
        if ends.node[middle] < node:
            low = middle + 1
        else:
            high = middle
    return low


def grow(a: Ends, b: Ends, mapping: Ints, memory: Ints) -> int:
    """Give each node of `a` in turn the free node that gains most, and return the score.

    Ties go to the node whose surroundings look the same for longest.
    """
    rounds = 1
    while rounds < min(a.nodes, 1 << (SNAPSHOTS - 1)) and rounds * (a.size + b.size) < 1 << 25:
        rounds *= 2
    a_colours, b_colours = colours_of(a, rounds, memory), colours_of(b, rounds, memory)
    gain, taken = take(memory, b.nodes), filled(memory, b.nodes, 0)
    fill(mapping, a.nodes, -1)
    score = 0
    for node in range(a.nodes):
        fill(gain, b.nodes, 0)
        for index in range(a.node_first[node], a.node_first[node + 1]):
            end = a.by_node[index]
            key, anchor = a.key[end], mapping[a.other[end]]
            if key % KINDS == ALONE:
                for match in range(b.first[key], b.first[key + 1]):
                    gain[b.node[match]] += a.weight[end]
            elif anchor >= 0:
                key += 1 if key % KINDS == SOURCE else -1
                for match in range(first_at(b, key, anchor), first_at(b, key, anchor + 1)):
                    gain[b.other[match]] += a.weight[end]
        best, best_gain, best_likeness = -1, 1, -1
        for partner in range(b.nodes):
            if not taken[partner] and gain[partner] >= best_gain:
                likeness = 0
                while likeness < SNAPSHOTS and (
                    a_colours[likeness * a.nodes + node] == b_colours[likeness * b.nodes + partner]
                ):
                    likeness += 1
                if gain[partner] > best_gain or likeness > best_likeness:
                    best, best_gain, best_likeness = partner, gain[partner], likeness
        if best >= 0:
            mapping[node], taken[best] = best, 1
            score += best_gain
    return score
