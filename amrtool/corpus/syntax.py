"""PENMAN text to a graph, in one strict pass."""

import re
import unicodedata
from itertools import islice
from typing import NoReturn

from amrtool.corpus.graph import Edge, Graph
from amrtool.errors import AmrToolError

MAX_DEPTH = 500
MAX_NODES = 5000
MAX_BYTES = 1 << 20

SYMBOL = r'(?!#)[^\s"()/:~]++'
# These look behind only after their first character, so that a search can skip to that.
STRING = r'"(?<!\\")(?:[^"\\\n]++|\\.)*+"'
COMMENT = r"#(?<![^\s)]#).*"
ALIGNMENT = r"(?:~(?:[a-zA-Z]\.?)?[0-9]+(?:,[0-9]+)*)?+"
# One step reads a role, its value or the head of its node, and the brackets that close after it.
STEP = re.compile(
    rf"(?:(:{SYMBOL}){ALIGNMENT}\s*+)?+(?:\(\s*+({SYMBOL})\s*+/\s*+)?+"
    rf"({SYMBOL}|{STRING}){ALIGNMENT}\s*+(\)[\s)]*+)?+|(?s:.+)"
)
ALIGNMENT_MARK = re.compile(ALIGNMENT)
TOKEN = rf"({STRING}|:?{SYMBOL}){ALIGNMENT}|\S"


_SIGNED_ROLES = (":polarity", ":polite", ":wiki")  # their `-` and `+` are never variables


class GraphError(AmrToolError):
    """Text that is no graph. `rule` names the fault, and `offset` is its place in the text."""

    def __init__(self, message: str, offset: int, rule: str = "syntax") -> None:
        super().__init__(message, offset, rule)
        self.message, self.offset, self.rule = message, offset, rule

    def __str__(self) -> str:
        return self.message


def composed(text: str) -> str:
    """An accent is the same whether it is written as one character with its letter or as two."""
    return unicodedata.normalize("NFC", text)


def is_failure(text: str) -> bool:
    """Whether text is what a program prints in place of a graph that it could not make."""
    return text.strip().lower() in ("none", "null", "nan")


def without_comments(text: str, start: int) -> str:
    """Blank the comments inside and after a graph, so that offsets still hold."""
    if text.find("#", start) < 0:
        return text
    return text[:start] + re.sub(
        f"({STRING})|{COMMENT}", lambda found: found[1] or " " * len(found[0]), text[start:]
    )


def parse(text: str, start: int = 0) -> Graph:
    """Read the one graph that stands in `text` from `start` on."""
    if len(text) > MAX_BYTES // 4 and len(text.encode()) > MAX_BYTES:
        raise GraphError("the record is over the limit of 1 MiB", start, "limit")
    text = without_comments(text, start)
    nodes: dict[str, int] = {}
    concepts: list[str] = []
    branches: list[Edge] = []
    openers: list[int] = []
    mentions: list[tuple[int, str]] = []
    open_nodes: list[int] = []
    found = STEP.findall(text, start) if text.isascii() else STEP.findall(composed(text[start:]))
    for step, (role, variable, label, closers) in enumerate(found):
        if not (role and open_nodes) and (step or role or not variable):
            _explain(text, start, step, bool(open_nodes))
        if variable:
            node = len(concepts)
            if nodes.setdefault(variable, node) != node:
                message = f"{variable} is already defined, as {concepts[nodes[variable]]}"
                raise GraphError(message, _step(text, start, step).start(2), "duplicate-variable")
            if node >= MAX_DEPTH and (node >= MAX_NODES or len(open_nodes) >= MAX_DEPTH):
                limit = f"{MAX_NODES:,} nodes" if node >= MAX_NODES else f"{MAX_DEPTH} levels"
                message = f"the graph is over the limit of {limit}"
                raise GraphError(message, _step(text, start, step).start(2), "limit")
            concepts.append(label)
            openers.append(step - 1)
            if step:
                branches.append((open_nodes[-1], role, node))
            open_nodes.append(node)
        else:
            mentions.append((step - 1, label))
            branches.append((open_nodes[-1], role, label))
        if closers:
            if (closed := closers.count(")")) > len(open_nodes):
                _surplus_bracket(_step(text, start, step), len(open_nodes))
            del open_nodes[-closed:]
    if not concepts:
        raise GraphError("metadata with no graph", max(text.find("::") - 2, 0))
    if open_nodes:
        message = f"the graph is never closed ({len(open_nodes)} ')' missing); is it truncated?"
        raise GraphError(message, start)
    for branch, label in mentions:
        if label in nodes and (label not in "+-" or branches[branch][1] not in _SIGNED_ROLES):
            branches[branch] = (*branches[branch][:2], nodes[label])
    return Graph(list(nodes), concepts, branches, openers)


def _step(text: str, start: int, number: int) -> re.Match[str]:
    return next(islice(STEP.finditer(text, start), number, None))


def _surplus_bracket(step: re.Match[str], needed: int) -> NoReturn:
    brackets = [index for index, character in enumerate(step[4]) if character == ")"]
    raise GraphError("this ')' closes nothing", step.start(4) + brackets[needed])


def _explain(text: str, start: int, step: int, inside: bool) -> NoReturn:
    """Say why the text at a step is not PENMAN."""
    offset = _step(text, start, step).start()
    found = list(islice(re.compile(TOKEN).finditer(text, offset), 5))
    tokens = [token[1] or token[0] for token in found] + [""] * 5
    places = [token.start() for token in found] + [len(text.rstrip())] * 5

    def fail(index: int, message: str, rule: str = "syntax") -> NoReturn:
        if tokens[index] == '"':
            message, rule = "this quote is never closed", "syntax"
        elif not tokens[index]:
            message, rule = "the graph ends in mid-node; is it truncated?", "syntax"
        raise GraphError(message, places[index], rule)

    def is_word(token: str) -> bool:
        return re.fullmatch(f"{SYMBOL}|{STRING}", token) is not None

    first = tokens[0][:40]
    if re.search(r"<pointer:\d+>|\(\s*<[A-Za-z]+\d+>", text[start:]):
        fail(0, "this looks like linearized model output, not PENMAN")
    if "\0" in text:
        fail(0, "NUL bytes: this looks like a binary or UTF-16 file, not UTF-8 text")
    if step and inside:
        previous = _step(text, start, step - 1)
        if previous[3][0] in "“„‘":
            message = "these quotes are curly; a string needs straight ones"
            raise GraphError(message, previous.start(3))
        if (
            first[0] in ":/~"
            and not previous[4]
            and not previous[0][-1].isspace()
            and previous[3][0] != '"'
        ):
            whole = re.compile(r"[^\s()]+").match(text, previous.start(3))
            if whole and not re.match(r":(ARG|op)\d|:[a-z]{3}", first):
                message = f"{whole[0][:40]} needs quotes, as it holds a '{first[0]}'"
                raise GraphError(message, previous.start(3))
    if step and not inside:
        if first[0] not in ":)":
            fail(0, f"'{first}' is outside any graph; prose needs a '#', or --fix --unsafe-fixes")
        fail(0, f"'{first}' comes after the end of the graph; is there a ')' too many before it?")
    if not step and first != "(":
        if is_failure(text[start:]):
            fail(0, f"'{first}' is not a graph; did the parser fail here?")
        fail(0, f"'{first}' is outside any graph; a graph starts with '(' and a comment with '#'")
    if step:
        if first == "(":
            fail(0, "this node has no role")
        if first == ":":
            fail(0, "this role has no name")
        if not is_word(tokens[0]) and first[0] != ":":
            fail(0, f"stray '{first}'; a value that holds it needs quotes")
        if first[0] != ":":
            fail(0, f"'{first}' has no role; a concept or value with a space in it needs quotes")
        if tokens[1] != "(":
            fail(int(tokens[1] in ("", '"')), f"{first} has no value")
    head = 2 if step else 1
    variable, after = tokens[head], head + 1 + (tokens[head + 1] == "/")
    if variable == ")":
        fail(head - 1, "'()' is empty")
    if not re.fullmatch(SYMBOL, variable):
        fail(head, "a variable must follow '('")
    if tokens[after] == ")" or tokens[after].startswith(":"):
        fail(head, f"{variable} has no concept", "missing-concept")
    fail(after, f"'/' and a concept must follow the variable {variable}")
