"""Where the parts of a graph stand in its text."""

import re
from itertools import islice

from amrtool.corpus.graph import Graph
from amrtool.corpus.syntax import ALIGNMENT_MARK, STEP, without_comments

Span = tuple[int, int]


class Positions:
    """Branches are numbered as in the graph, and -1 stands for the root."""

    def __init__(self, text: str, start: int, graph: Graph) -> None:
        self._text, self._graph = without_comments(text, start), graph
        self._unread, self._steps = STEP.finditer(self._text, start), list[re.Match[str]]()

    def _step(self, branch: int) -> re.Match[str]:
        self._steps += islice(self._unread, max(0, branch + 2 - len(self._steps)))
        return self._steps[branch + 1]

    def role(self, branch: int) -> Span:
        return self._step(branch).span(1)

    def variable(self, branch: int) -> Span:
        return self._step(branch).span(2)

    def label(self, branch: int) -> Span:
        """Return the span of a branch's constant, mention or concept."""
        return self._step(branch).span(3)

    def concept(self, node: int) -> Span:
        return self.label(self._graph.openers[node])

    def target(self, branch: int) -> Span:
        """Return the span of a value, or of a node that has no branches, with its brackets."""
        step = self._step(branch)
        if not step[2]:
            return step.start(3), step.end(3) + len(self.alignment(step.span(3)))
        return self._text.rindex("(", 0, step.start(2)), self._text.index(")", step.end(3)) + 1

    def alignment(self, token: Span) -> str:
        """Return the mark, such as `~e.3`, that follows a token."""
        found = ALIGNMENT_MARK.match(self._text, token[1])
        return found[0] if found else ""
