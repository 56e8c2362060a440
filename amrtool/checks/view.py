"""A graph as the rules see it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cached_property, lru_cache

from amrtool.checks.dialect import STANDARD, Dialect
from amrtool.corpus.graph import Graph, Target

Frames = Mapping[str, frozenset[str]]
EdgeGroup = tuple[int, ...]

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


class GraphView:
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
            if role not in self.roles[source]:
                self.roles[source][role] = [index]
                continue
            same = self.roles[source][role]
            same.append(index)
            if len(same) == 2:
                self._repeats.append(same)

    def families(self, node: int) -> set[str]:
        """Return the families of the roles that leave a node."""
        if node not in self._families:
            self._families[node] = set(map(family, self.roles[node]))
        return self._families[node]

    @cached_property
    def uses_wiki(self) -> bool:
        return any(":wiki" in roles for roles in self.roles)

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

    def groups(self) -> Iterator[tuple[Grouping, EdgeGroup]]:
        """Yield each group, in written order."""
        for same in self._repeats:
            first: dict[Target, int] = {}
            for index in same:
                if (original := first.setdefault(self.edges[index][2], index)) != index:
                    yield Grouping.COPIES, (original, index)
            if len(first) > 1:
                yield Grouping.RIVALS, tuple(first.values())
        pairs = [(source, target) for source, _, target in self.edges if isinstance(target, int)]
        if len(pairs) < len(self.concepts):  # a tree
            return
        owned = [
            self.edges[i][2] for roles in self.roles if ":name" in roles for i in roles[":name"]
        ]
        if len(set(pairs)) < len(pairs) or len(set(owned)) < len(owned) or _after_cycles(pairs):
            yield from self._link_groups()

    def _link_groups(self) -> Iterator[tuple[Grouping, EdgeGroup]]:
        between: dict[tuple[int, int], dict[str, int]] = {}
        owners: dict[int, dict[int, int]] = {}
        for index, (source, role, target) in enumerate(self.edges):
            if source == target:
                yield Grouping.LOOP, (index,)
            elif isinstance(target, int):
                between.setdefault((source, target), {}).setdefault(role, index)
                if role == ":name":
                    owners.setdefault(target, {}).setdefault(source, index)
        for grouping, groups in (
            (Grouping.PARALLELS, between.values()),
            (Grouping.OWNERS, owners.values()),
        ):
            yield from ((grouping, tuple(by.values())) for by in groups if len(by) > 1)
        if before := {target: source for source, target in _after_cycles(list(between))}:
            node, path = min(before), dict[int, int]()
            while node not in path:  # walking backwards must go round
                path[node] = min(between[before[node], node].values())
                node = before[node]
            yield Grouping.CYCLE, tuple(sorted(list(path.values())[list(path).index(node) :]))


def _after_cycles(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the links that are on a cycle, or that one leads to."""
    while pairs:
        targets = {target for _, target in pairs}
        if len(kept := [pair for pair in pairs if pair[0] in targets]) == len(pairs):
            break
        pairs = kept
    return pairs
