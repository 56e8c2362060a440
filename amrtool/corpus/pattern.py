"""PENMAN patterns, whose labels are shell globs, and the search for one in a graph."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from amrtool.corpus.graph import Graph, Target, forward_role, unquote
from amrtool.corpus.record import Record
from amrtool.corpus.syntax import GraphError, composed, parse
from amrtool.errors import AmrToolError

MAX_PARTS = 200
_MAX_STEPS = 100_000  # edges tried in one graph
_WILDCARD = re.compile(r"[*?]|\[!?\]?[^\]]*\]")


class Match(NamedTuple):
    nodes: list[int]
    edges: list[int]


class _Link(NamedTuple):
    """An edge as seen from one of its ends, with its role turned forward."""

    edge: int
    role: str
    is_inward: bool
    end: Target


def _links(graph: Graph) -> list[list[_Link]]:
    links: list[list[_Link]] = [[] for _ in graph.concepts]
    for index, (parent, written, target) in enumerate(graph.branches):
        role, is_inward = forward_role(written)
        links[parent].append(_Link(index, role, is_inward, target))
        if isinstance(target, int):
            links[target].append(_Link(index, role, not is_inward, parent))
    return links


def _fits(graph: Graph, end: Target, glob: str) -> bool:
    return fnmatchcase(unquote(graph.label(end)), unquote(glob))


class Pattern:
    """Different variables match different nodes. A bare value matches a constant or a concept."""

    def __init__(self, text: str) -> None:
        text = composed(text).strip()
        if not text:
            raise AmrToolError("the pattern is empty")
        if text[0] not in '(:"' and re.search(r"\s[/:]", text):
            raise AmrToolError("a graph pattern needs brackets, such as '(x / want-01 :ARG0 *)'")
        self.label = None if text[0] in "(:" else text
        try:
            self.graph = parse("(x / *)" if self.label else _as_graph(text))
        except GraphError as error:
            raise AmrToolError(f"the pattern cannot be read: {error}") from None
        if len(self.graph.branches) > MAX_PARTS:
            raise AmrToolError(f"the pattern is over the limit of {MAX_PARTS} edges")
        values = [target for _, _, target in self.graph.branches if isinstance(target, str)]
        globs = [self.label] if self.label else self.graph.concepts + values
        pieces = (piece for glob in globs for piece in _WILDCARD.split(unquote(glob)))
        self._literals = [piece for piece in pieces if piece and piece.isascii()]

    def may_be_in(self, record: Record) -> bool:
        """A quick test of the text, which spares most records from being parsed."""
        return all(record.text.find(piece, record.start) >= 0 for piece in self._literals)

    def search(self, graph: Graph) -> Match | None:
        """Return the first match; of a bare label, every use."""
        if self.label:
            nodes = [n for n in range(len(graph.concepts)) if _fits(graph, n, self.label)]
            ends = enumerate(target for _, _, target in graph.branches)
            edges = [i for i, end in ends if isinstance(end, str) and _fits(graph, end, self.label)]
            return Match(nodes, edges) if nodes or edges else None
        roots = [n for n in range(len(graph.concepts)) if _fits(graph, n, self.graph.concepts[0])]
        if not roots:
            return None
        search = _Search(self.graph, graph)
        return next((match for root in roots for match in search.extend({0: root}, [])), None)


def _as_graph(text: str) -> str:
    """A role stands for an edge of any node, to any value unless one follows."""
    if text[0] == "(":
        return text
    return f"(_ / * {text}{' *' if len(text.split()) == 1 else ''})"


class _Search:
    """Backtracking over the pattern's branches in written order, so each parent is bound."""

    def __init__(self, pattern: Graph, graph: Graph) -> None:
        self.pattern, self.graph, self.links, self.steps = pattern, graph, _links(graph), 0

    def extend(self, nodes: dict[int, int], edges: list[int]) -> Iterator[Match]:
        if len(edges) == len(self.pattern.branches):
            yield Match(list(nodes.values()), edges)
            return
        parent, written, wanted = self.pattern.branches[len(edges)]
        role, is_inward = forward_role(written)
        for link in self.links[nodes[parent]]:
            self.steps += 1
            if self.steps > _MAX_STEPS:
                raise AmrToolError("the pattern has too many ways to match; give it more labels")
            if link.is_inward == is_inward and fnmatchcase(link.role, role):
                if link.edge not in edges and (bound := self._bind(nodes, wanted, link.end)):
                    yield from self.extend(bound, [*edges, link.edge])

    def _bind(self, nodes: dict[int, int], wanted: Target, end: Target) -> dict[int, int] | None:
        if not _fits(self.graph, end, self.pattern.label(wanted)):
            return None
        if isinstance(wanted, str) or nodes.get(wanted) == end:
            return nodes
        if isinstance(end, str) or wanted in nodes or end in nodes.values():
            return None
        return nodes | {wanted: end}
