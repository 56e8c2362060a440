"""A graph as the ends of its triples, sorted so that ends which can match lie together."""

from typing import NamedTuple

from amrtool.metrics.kernel.memory import Ints, filled, take

# An end's key is its label times KINDS, plus one of these.
ALONE, SOURCE, TARGET, KINDS = 0, 1, 2, 3


class Ends(NamedTuple):
    """Ends sorted by key, then node. Those with key k run from `first[k]` to `first[k + 1]`."""

    nodes: int
    size: int
    first: Ints
    key: Ints
    node: Ints
    other: Ints  # the node at the triple's other end
    triple: Ints
    weight: Ints
    node_first: Ints  # the same ends by node, as positions in the runs above
    by_node: Ints


def sort_by(values: Ints, size: int, order: Ints, first: Ints, buckets: int, out: Ints) -> None:
    """Stably sort `order` by `values`, noting in the zeroed `first` where each value begins."""
    for index in range(size):
        first[values[order[index]] + 2] += 1
    for value in range(buckets):
        first[value + 2] += first[value + 1]
    for index in range(size):
        value = values[order[index]]
        out[first[value + 1]] = order[index]
        first[value + 1] += 1


def ends_of(graph: Ints, keys: int, memory: Ints) -> Ends:
    """Read a graph: its counts of nodes and triples, then source, label, target and weight."""
    nodes, room = graph[0], 2 * graph[1]
    raw_key, raw_node, numbers = take(memory, room), take(memory, room), take(memory, room)
    size = 0
    for index in range(graph[1]):
        source, label, target = graph[4 * index + 2], graph[4 * index + 3], graph[4 * index + 4]
        for side in range(1 if source == target else 2):
            raw_key[2 * index + side] = label * KINDS + (source != target) + side
            raw_node[2 * index + side] = target if side else source
            numbers[size] = 2 * index + side
            size += 1
    first, node_first = filled(memory, keys + 2, 0), filled(memory, nodes + 2, 0)
    by_node, order = take(memory, size), take(memory, size)
    sort_by(raw_node, size, numbers, node_first, nodes, by_node)
    sort_by(raw_key, size, by_node, first, keys, order)

    key, node, other = take(memory, size), take(memory, size), take(memory, size)
    triple, weight = take(memory, size), take(memory, size)
    for end in range(size):
        raw = order[end]
        index = raw // 2
        key[end], node[end] = raw_key[raw], raw_node[raw]
        other[end] = graph[4 * index + 2] + graph[4 * index + 4] - node[end]
        triple[end], weight[end] = index, graph[4 * index + 5]
        numbers[raw] = end
    for index in range(size):
        by_node[index] = numbers[by_node[index]]
    return Ends(nodes, size, first, key, node, other, triple, weight, node_first, by_node)


def group_end(ends: Ends, start: int) -> int:
    """Return where the ends with the same key and node as `start` stop."""
    stop, last = start + 1, ends.first[ends.key[start] + 1]
    while stop < last and ends.node[stop] == ends.node[start]:
        stop += 1
    return stop
