"""Edges to a tree, and a tree to PENMAN text."""

import heapq
from collections import Counter
from collections.abc import Container, Mapping, Sequence

from amrtool.corpus.graph import Edge, Graph, forward_role, inverse_role


def lay_out(
    root: int,
    concepts: Mapping[int, str],
    branches: Sequence[Edge],
    openers: Container[int] = (),
    variables: Mapping[int, str] | None = None,
) -> tuple[Graph, list[int], list[int]]:
    """Arrange the part of a graph that is connected to `root` as a tree.

    Branches keep their order, and their direction unless it must be turned to reach a node.
    Those in `openers` are preferred for defining a node. Returns the graph, and the given number
    of each of its nodes and branches.
    """
    opened_by = _spanning_tree(root, branches, openers)
    children: dict[int, list[tuple[int, str, int | str]]] = {node: [] for node in opened_by}
    for index, (parent, role, target) in enumerate(branches):
        if opened_by.get(parent) == index:
            assert isinstance(target, int)
            children[target].append((index, _turned(role), parent))
        elif parent in opened_by:
            children[parent].append((index, role, target))

    numbers, own_openers = {root: 0}, [-1]
    written: list[tuple[int, int, str, int | str]] = []
    stack = [(root, *child) for child in reversed(children[root])]
    while stack:
        written.append(stack.pop())
        _, index, _, target = written[-1]
        if isinstance(target, int) and opened_by[target] == index:
            numbers[target] = len(numbers)
            own_openers.append(len(written) - 1)
            stack += [(target, *child) for child in reversed(children[target])]
    tree: list[Edge] = [
        (numbers[parent], role, numbers[target] if isinstance(target, int) else target)
        for parent, _, role, target in written
    ]
    labels = [concepts[node] for node in numbers]
    given = [variables.get(node) if variables else None for node in numbers]
    constants = {target for _, _, target in tree if isinstance(target, str)}
    graph = Graph(name_variables(labels, given, constants), labels, tree, own_openers)
    return graph, list(numbers), [index for _, index, _, _ in written]


def _turned(role: str) -> str:
    forward, inverted = forward_role(role)
    return forward if inverted else inverse_role(forward)


def _spanning_tree(root: int, branches: Sequence[Edge], openers: Container[int]) -> dict[int, int]:
    """Choose the branch that defines each node: a preferred one, else forward, else turned."""
    exits: dict[int, list[tuple[int, int, int]]] = {}
    for index, (parent, _, target) in enumerate(branches):
        if isinstance(target, int):
            cost = 0 if index in openers else 1
            exits.setdefault(parent, []).append((cost, index, target))
            exits.setdefault(target, []).append((cost + 2, index, parent))
    opened_by: dict[int, int] = {}
    frontier = [(0, -1, root)]
    while frontier:
        _, index, node = heapq.heappop(frontier)
        if node not in opened_by:
            opened_by[node] = index
            for way in exits.get(node, ()):
                if way[2] not in opened_by:
                    heapq.heappush(frontier, way)
    return opened_by


def name_variables(
    concepts: Sequence[str], given: Sequence[str | None], constants: set[str]
) -> list[str]:
    """Name the unnamed nodes after their concepts, avoiding names that a constant has."""
    taken = constants | {name for name in given if name}
    uses: Counter[str] = Counter()
    names = []
    for concept, name in zip(concepts, given, strict=True):
        letter = concept[0].lower() if concept[0].isascii() and concept[0].isalpha() else "x"
        while not name:
            uses[letter] += 1
            name = letter + (str(uses[letter]) if uses[letter] > 1 else "")
            name = None if name in taken else name
        names.append(name)
    return names


def format_graph(graph: Graph, indent: int | None = 4) -> str:
    """Write a graph in PENMAN notation; on one line if `indent` is None."""
    parts = [f"({graph.variables[0]} / {graph.concepts[0]}"]
    open_nodes = [0]
    for index, (parent, role, target) in enumerate(graph.branches):
        while open_nodes[-1] != parent:
            open_nodes.pop()
            parts.append(")")
        parts.append(" " if indent is None else "\n" + " " * (indent * len(open_nodes)))
        if isinstance(target, str):
            parts.append(f"{role} {target}")
        elif graph.openers[target] == index:
            parts.append(f"{role} ({graph.variables[target]} / {graph.concepts[target]}")
            open_nodes.append(target)
        else:
            parts.append(f"{role} {graph.variables[target]}")
    return "".join(parts) + ")" * len(open_nodes)
