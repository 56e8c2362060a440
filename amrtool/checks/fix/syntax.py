"""Read broken PENMAN as the nearest readable graph."""

import re

from amrtool.checks.fix.tokens import is_word, tokens_of
from amrtool.checks.rules.values import FIXED_VALUES, is_number, looks_like_variable
from amrtool.corpus.answers import extract
from amrtool.corpus.graph import Edge, Graph, Target
from amrtool.corpus.layout import lay_out
from amrtool.corpus.syntax import MAX_DEPTH, MAX_NODES, SYMBOL

_VARIABLE = re.compile(r"[a-z]{1,2}|[a-z]\w{0,2}?\d\w*")  # such as i, ii, xv0 or s1a2
# A role with brackets of its own, as in Chinese AMR's `:arg0() (x1 / cat)`.
_OTHER_NOTATION = re.compile(r":[\w-]+\((?:\)|[^\s()]*\)\s*\()")


def _joined(words: list[str], glue: str) -> str:
    """Make one label of words that stand where one belongs."""
    if len(words) == 1 or any(word[0] == '"' for word in words):
        return words[0]
    return ("" if all(map(is_number, words)) else glue).join(words)


class _Builder:
    """A graph in the making. The root stays open, so that an early ')' loses no branch."""

    def __init__(self) -> None:
        self.concepts: list[str] = []
        self.depths: list[int] = []
        self.nodes: dict[str, int] = {}
        self.by_concept: dict[str, int] = {}
        self.branches: list[Edge] = []
        self.openers: set[int] = set()
        self.open_nodes: list[int] = []
        self.role = ""

    def attach(self, target: Target) -> None:
        if self.open_nodes:
            self.branches.append((self.open_nodes[-1], self.role or ":mod", target))
        self.role = ""

    def value(self, words: list[str]) -> None:
        if self.role:
            self.attach(words[0] if self.is_variable(words[0]) else _joined(words, "_"))

    def is_variable(self, word: str) -> bool:
        return word in self.nodes or (looks_like_variable(word) and word != "i")

    def open(self, variable: str, concept: str, is_leaf: bool) -> None:
        known = self.nodes.get(variable)
        depth = self.depths[self.open_nodes[-1]] + 1 if self.open_nodes else 1
        if known is not None and (not concept or (is_leaf and concept == self.concepts[known])):
            # A mention in brackets. With edges of its own, it is another node.
            self.attach(known)
            self.open_nodes.append(known)
        elif concept and depth <= MAX_DEPTH and len(self.concepts) < MAX_NODES:
            node = len(self.concepts)
            if self.open_nodes:
                self.openers.add(len(self.branches))
            self.attach(node)
            if re.fullmatch(SYMBOL, variable):
                self.nodes.setdefault(variable, node)
            elif not variable:  # such a node is mentioned by its concept, numbered if need be
                self.by_concept.setdefault(concept, node)
                concept = re.sub(r"(?<=.)_\d+$", "", concept)
            self.concepts.append(concept)
            self.depths.append(depth)
            self.open_nodes.append(node)
        else:  # what is in these brackets goes to the node around them
            if not concept and self.is_variable(variable):
                self.attach(variable)
            self.open_nodes += self.open_nodes[-1:]

    def close(self) -> None:
        del self.open_nodes[max(1, len(self.open_nodes) - 1) :]
        self.role = ""

    def graph(self) -> Graph:
        nodes = self.by_concept | self.nodes
        branches: list[Edge] = [
            (parent, role, nodes.get(target, target))
            if isinstance(target, str) and role not in (*FIXED_VALUES, ":wiki")
            else (parent, role, target)
            for parent, role, target in self.branches
        ]
        values = {target for _, _, target in branches}  # these must not read as variables
        variables = {node: name for name, node in self.nodes.items() if name not in values}
        return lay_out(0, dict(enumerate(self.concepts)), branches, self.openers, variables)[0]


def restore(text: str) -> Graph | None:
    """Return the graph that `text` most plausibly means, or None if that is not clear."""
    is_lone_node = re.fullmatch(r"\(\s*[^\s()]+\s*\)?", text.strip())
    text = text if is_lone_node else extract(text).graph
    if _OTHER_NOTATION.search(text):
        return None
    tokens, built, at = [*tokens_of(text), ")"], _Builder(), 0

    def words() -> list[str]:
        nonlocal at
        start = at
        while is_word(tokens[at]):
            at += 1
        return tokens[start:at]

    while at < len(tokens):
        token = tokens[at]
        if token[0] in ":/)":
            at += 1
            if token == ")":
                built.close()
            elif token != "/":
                built.role = token
            continue
        at += token == "("
        head = words()
        if tokens[at] == "/" and token == "(":
            at += 1
            built.open("".join(head), _joined(words(), "-"), tokens[at] == ")")
        elif token != "(":
            built.value(head)
        elif head and (built.is_variable(head[0]) or (head[1:] and _VARIABLE.fullmatch(head[0]))):
            built.open(head[0], _joined(head[1:], "-"), tokens[at] == ")")
        else:
            built.open("", _joined(head, "-"), tokens[at] == ")")
    return built.graph() if built.concepts else None
