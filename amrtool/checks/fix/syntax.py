"""Read broken PENMAN as the nearest readable graph."""

import re

from amrtool.checks.rules.values import FIXED_VALUES, is_number, looks_like_variable
from amrtool.corpus.answers import PLAUSIBLE_STRING, graph_in
from amrtool.corpus.graph import Edge, Graph, Target
from amrtool.corpus.layout import lay_out
from amrtool.corpus.syntax import (
    ALIGNMENT,
    MAX_DEPTH,
    MAX_NODES,
    STRING,
    SYMBOL,
    without_comments,
)

# Beyond PENMAN's tokens: a value such as 1/2, 10:30 or a URL, and a string that is never closed.
_UNQUOTED = r'(?<=\s)(?:\w++:/|[^\s"()/:]++)(?:/[^\s"()/:]+|:\d+)+(?=[\s)])'
_TOKEN = rf'({_UNQUOTED}|{PLAUSIBLE_STRING}|:{SYMBOL}|{SYMBOL}){ALIGNMENT}|[()/]|"[^\s"()\\]+'
_CONCEPT = rf'{STRING}|(?<=\s/\s)([^\s"()]+)'


def _is_word(token: str) -> bool:
    return token[:1] not in "()/:"


def _tidied(found: re.Match[str]) -> str:
    """Undo doubled quotes, and drop comments in other languages' styles."""
    if found[1]:
        return f'"{found[1]}"'
    is_graph = found[0].count("(") != found[0].count(")") or re.search(r" :[A-Za-z]", found[0])
    return found[0] if found[2] or is_graph else ""


def _tokens(text: str) -> list[str]:
    text = re.sub(r"<pointer:(\d+)>", r"z\1", re.sub(r"</?(AMR|s|pad)>", " ", text))
    text = re.sub(rf'""([^"\n]+)""(?=[\s)])|({STRING})|(?<=[\s)])(?:;|//).*', _tidied, text)
    text = re.sub(
        _CONCEPT, lambda found: found[1].replace("/", "-") if found[1] else found[0], text
    )
    text = re.sub(r"<lit> ?| ?</lit>", '"', text)
    tokens = [found[1] or found[0] for found in re.finditer(_TOKEN, without_comments(text, 0))]
    return [
        token
        if not _is_word(token) or re.fullmatch(f"{STRING}|{SYMBOL}", token)
        else '"' + token.lstrip('"') + '"'
        for token in tokens
    ]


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
    """Return the graph that `text` most plausibly means, or None if it holds no node."""
    is_lone_node = re.fullmatch(r"\(\s*[^\s()]+\s*\)?", text.strip())
    text = text if is_lone_node else graph_in(text)
    tokens, built = [*_tokens(text), ")"], _Builder()
    at = tokens.index("(") if "(" in tokens else len(tokens)
    if tokens[1:2] == ["/"]:  # only the first bracket is lost
        at = 0

    def words() -> list[str]:
        nonlocal at
        start = at
        while _is_word(tokens[at]):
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
        if tokens[at] == "/" and (token == "(" or built.is_variable(head[-1])):
            at += 1
            built.open("".join(head), _joined(words(), "-"), tokens[at] == ")")
        elif token != "(":
            built.value(head)
        elif head and built.is_variable(head[0]):
            built.open(head[0], _joined(head[1:], "-"), tokens[at] == ")")
        else:
            built.open("", _joined(head, "-"), tokens[at] == ")")
    return built.graph() if built.concepts else None
