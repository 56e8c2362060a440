"""A graph as the rules see it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property, lru_cache

from amrtool.checks.dialect import STANDARD, Dialect
from amrtool.corpus.graph import Graph, Target

Frames = Mapping[str, frozenset[str]]
Group = tuple[int, ...]

CONJUNCTIONS = frozenset({"and", "or"})
DATE_ROLES = frozenset(
    ":calendar :century :day :dayperiod :decade :era :month :quarter :season :timezone "
    ":weekday :year :year2".split()
)


@lru_cache(maxsize=4096)
def family(role: str) -> str:
    """Return `:ARG`, `:op` or `:snt` for a well-formed numbered role, and "" for any other."""
    found = re.fullmatch(r"(:ARG)[0-9]|(:op|:snt)[1-9][0-9]{0,8}", role)
    return found[1] or found[2] if found else ""


def role_number(role: str) -> int:
    return int(role[len(family(role)) :])


class Grouping(Enum):
    """The groups of edges that rules look at."""

    COPIES = auto()  # an edge, and the same again
    RIVALS = auto()  # one source and role, with different targets
    LOOP = auto()  # an edge from a node to itself
    PARALLELS = auto()  # one source and target, with different roles
    OWNERS = auto()  # the `:name` edges into one node
    CYCLE = auto()


class View:
    """`roles[node][role]` lists the edges that leave a node under a role.

    `concepts` has AMR's own words in place of a dialect's.
    """

    def __init__(
        self, graph: Graph, frames: Frames | None = None, dialect: Dialect = STANDARD
    ) -> None:
        self.graph, self.frames, self.dialect = graph, frames, dialect
        self.concepts, self.edges = dialect.translate(graph.concepts), graph.edges
        self.roles: list[dict[str, list[int]]] = [{} for _ in graph.concepts]
        self._repeats: list[list[int]] = []
        self._families: dict[int, set[str]] = {}
        for index, (source, role, _) in enumerate(graph.edges):
            same = self.roles[source].setdefault(role, [])
            same.append(index)
            if len(same) == 2:
                self._repeats.append(same)

    def families(self, node: int) -> set[str]:
        """Return the families of the roles that leave a node."""
        if node not in self._families:
            self._families[node] = set(map(family, self.roles[node]))
        return self._families[node]

    @cached_property
    def used_roles(self) -> set[str]:
        return {role for _, role, _ in self.edges}

    @cached_property
    def degrees(self) -> Counter[Target]:
        """How many edges touch each node."""
        return Counter(end for source, _, target in self.edges for end in (source, target))

    @cached_property
    def written_under(self) -> list[list[int]]:
        """The branches written under each node, whichever way they point."""
        under: list[list[int]] = [[] for _ in self.concepts]
        for index, (parent, _, _) in enumerate(self.graph.branches):
            under[parent].append(index)
        return under

    def is_forward(self, index: int) -> bool:
        return self.graph.branches[index][0] == self.edges[index][0]

    def groups(self) -> Iterator[tuple[Grouping, Group]]:
        """Yield each group, in written order."""
        for same in self._repeats:
            first: dict[Target, int] = {}
            for index in same:
                if (original := first.setdefault(self.edges[index][2], index)) != index:
                    yield Grouping.COPIES, (original, index)
            if len(first) > 1:
                yield Grouping.RIVALS, tuple(first.values())
        links = [(i, *edge) for i, edge in enumerate(self.edges) if isinstance(edge[2], int)]
        if len(links) < len(self.concepts):  # a tree
            return
        between: dict[tuple[int, Target], dict[str, int]] = {}
        owners: dict[Target, dict[int, int]] = {}
        for index, source, role, target in links:
            if source == target:
                yield Grouping.LOOP, (index,)
                continue
            between.setdefault((source, target), {}).setdefault(role, index)
            if role == ":name":
                owners.setdefault(target, {}).setdefault(source, index)
        yield from (
            (Grouping.PARALLELS, tuple(by.values())) for by in between.values() if len(by) > 1
        )
        yield from ((Grouping.OWNERS, tuple(by.values())) for by in owners.values() if len(by) > 1)
        if cycle := _find_cycle(len(self.concepts), between):
            yield Grouping.CYCLE, cycle


def _find_cycle(size: int, between: Mapping[tuple[int, Target], dict[str, int]]) -> Group:
    """Peel off nodes that nothing points at; walking back through the rest must go round."""
    successors: list[list[int]] = [[] for _ in range(size)]
    waiting = [0] * size
    for source, target in between:
        successors[source].append(int(target))
        waiting[int(target)] += 1
    free = [node for node in range(size) if not waiting[node]]
    for node in free:
        for target in successors[node]:
            waiting[target] -= 1
            if not waiting[target]:
                free.append(target)
    if len(free) == size:
        return ()
    before = {int(target): source for source, target in between if waiting[source]}
    path: dict[int, int] = {}
    node = min(before)
    while node not in path:
        path[node] = min(between[before[node], node].values())
        node = before[node]
    return tuple(sorted(list(path.values())[list(path).index(node) :]))
