"""From a model's hypotheses to graphs."""

from functools import lru_cache
from typing import NamedTuple

from amrtool.checks.checker import Checker
from amrtool.checks.fix.syntax import restore
from amrtool.corpus.graph import Graph
from amrtool.corpus.syntax import GraphError, parse
from amrtool.models.decode.beam import Hypothesis
from amrtool.models.model import AnyLinearizer

# What to count, for each ground on which a grammar can overrule a model.
OVERRULED = {
    "syntax": "corrected by the grammar",
    "label": "restricted to the labels of the input",
    "length": "cut at the length limit",
}


class Decoded(NamedTuple):
    """`graph` is None if the tokens hold no node. `restored`: their syntax was broken."""

    graph: Graph | None
    restored: bool
    valid: bool


class GraphReader:
    def __init__(self, linearizer: AnyLinearizer, checker: Checker) -> None:
        self._linearizer, self._checker = linearizer, checker.errors_only()
        self._read = lru_cache(maxsize=8192)(self._read_tokens)

    def __call__(self, hypothesis: Hypothesis) -> Decoded:
        return self._read(tuple(hypothesis.tokens))

    def accepts(self, hypothesis: Hypothesis) -> bool:
        return self(hypothesis).valid

    def _read_tokens(self, tokens: tuple[int, ...]) -> Decoded:
        text = self._linearizer.penman(tokens)
        try:
            graph = parse(text)
        except GraphError:
            return Decoded(restore(text), restored=True, valid=False)
        return Decoded(graph, restored=False, valid=self._checker.is_valid(graph))
