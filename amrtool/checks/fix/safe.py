"""Safe fixes: changes of spelling that keep a graph's meaning."""

import re
from collections.abc import Callable
from functools import lru_cache

from amrtool.checks.fix.edits import DROP, LABEL, ROLE, VALUE, VARIABLE, Edit
from amrtool.checks.rule import Fault
from amrtool.checks.rules.spelling import CURLY_STRING, INVISIBLE, SIGNS
from amrtool.checks.rules.values import FIXED_VALUES, looks_like_variable
from amrtool.checks.view import CONJUNCTIONS, GraphView, family, role_number
from amrtool.corpus.graph import inverse_role, unquote
from amrtool.corpus.layout import name_variables
from amrtool.corpus.syntax import MAX_DEPTH, MAX_NODES, STRING, SYMBOL

# A fixer returns the edits that fix a fault, or none where it does not apply.
Fixer = Callable[[GraphView, Fault], list[Edit]]


def rename(view: GraphView, index: int, role: str) -> Edit:
    """Give an edge another role, written in the same direction."""
    return Edit(index, ROLE, role if view.is_forward(index) else inverse_role(role))


@lru_cache(maxsize=64)
def numbered(view: GraphView, node: int, kind: str) -> list[int]:
    """Return a node's edges of one family, by number and then in written order."""
    roles = sorted((role for role in view.roles[node] if family(role) == kind), key=role_number)
    return [index for role in roles for index in view.roles[node][role]]


def renumber(view: GraphView, node: int, kind: str, first: int = 1) -> list[Edit]:
    return [
        rename(view, index, f"{kind}{number}")
        for number, index in enumerate(numbered(view, node, kind), start=first)
        if view.edges[index][1] != f"{kind}{number}"
    ]


def _drop_copy(view: GraphView, fault: Fault) -> list[Edit]:
    original, copy = fault.edges
    return [Edit(original if view.graph.opens(copy) else copy, DROP)]


def _correct_case(view: GraphView, fault: Fault) -> list[Edit]:
    role = view.edges[fault.edges[0]][1].lower().replace(":arg", ":ARG")
    return [rename(view, fault.edges[0], role)] if family(role) else []


def _renumber_conjuncts(view: GraphView, fault: Fault) -> list[Edit]:
    is_op = family(view.edges[fault.edges[0]][1]) == ":op"
    if not is_op or view.concepts[fault.node] not in CONJUNCTIONS:
        return []
    return renumber(view, fault.node, ":op", 1 if ":op1" in view.roles[fault.node] else 2)


@lru_cache(maxsize=1)
def _new_variables(view: GraphView) -> dict[int, str]:
    """Return a new variable for each constant that the limits leave room to make a node of."""
    graph, depths = view.graph, view.graph.depths()
    constants = {index: t for index, (_, _, t) in enumerate(view.edges) if isinstance(t, str)}
    roomy = [index for index in constants if depths[view.edges[index][0]] < MAX_DEPTH]
    roomy.sort(key=lambda index: view.edges[index][1] not in (":name", ":polarity"))
    roomy = roomy[: MAX_NODES - len(depths)]
    concepts = [
        "name" if view.edges[i][1] == ":name" else unquote(constants[i]) or "x" for i in roomy
    ]
    given = [*graph.variables, *[None] * len(roomy)]
    names = name_variables(graph.concepts + concepts, given, set(constants.values()))
    return dict(zip(roomy, names[len(depths) :], strict=True))


def new_node(view: GraphView, index: int, content: str) -> list[Edit]:
    """Put a node in place of a constant."""
    variable = _new_variables(view).get(index)
    return [Edit(index, VALUE, f"({variable} / {content})")] if variable else []


def name_of(view: GraphView, words: list[str]) -> str:
    ops = (f':op{number} "{word}"' for number, word in enumerate(words, start=1))
    return " ".join([view.dialect.word_for("name"), *ops])


def _wrap_name(view: GraphView, fault: Fault) -> list[Edit]:
    value = view.edges[fault.edges[0]][2]
    if isinstance(value, int) or value[0] != '"':
        return []
    words = re.findall(r"(?:\\.|[^\s\\])+", unquote(value))
    return new_node(view, fault.edges[0], name_of(view, words)) if words not in ([], ["-"]) else []


def _quote_title(view: GraphView, fault: Fault) -> list[Edit]:
    value = view.edges[fault.edges[0]][2]
    if isinstance(value, int) or value[0] == '"' or "\\" in value or looks_like_variable(value):
        return []
    is_title = value.lower() not in ("+", "none", "null", "nan") and value[0] not in "“„”‘"
    return [Edit(fault.edges[0], LABEL, f'"{value}"')] if is_title else []


def _ops_to_snts(view: GraphView, fault: Fault) -> list[Edit]:
    if ":snt" in view.families(fault.node):
        return []
    ops = numbered(view, fault.node, ":op")
    return [rename(view, index, f":snt{role_number(view.edges[index][1])}") for index in ops]


def _correct_value(view: GraphView, fault: Fault) -> list[Edit]:
    _, role, value = view.edges[fault.edges[0]]
    bare = unquote(value).strip().lower() if isinstance(value, str) else ""
    bare = "-" if bare in ("–", "—", "−") else bare
    if (role, bare) == (":polarity", "amr-unknown"):
        return new_node(view, fault.edges[0], bare)
    if bare not in FIXED_VALUES[role] or (bare in view.graph.variables and bare not in SIGNS):
        return []
    return [Edit(fault.edges[0], LABEL, bare)]


def _invert_consist(view: GraphView, fault: Fault) -> list[Edit]:
    _, role, target = view.graph.branches[fault.edges[0]]
    applies = role == ":consist" and isinstance(target, int)
    return [Edit(fault.edges[0], ROLE, ":consist-of-of")] if applies else []


def straightened(text: str) -> str:
    """Put straight quotes for the curly ones that enclose a value."""
    return re.sub(
        rf"{STRING}|(?<=\s)(?:{CURLY_STRING})",
        lambda found: found[0] if found[0][0] == '"' else f'"{found[1] or found[2] or ""}"',
        text,
    )


def _straighten(view: GraphView, fault: Fault) -> list[Edit]:
    return [Edit(fault.edges[0], LABEL, straightened(f" {view.edges[fault.edges[0]][2]}")[1:])]


def _drop_invisible(view: GraphView, fault: Fault) -> list[Edit]:
    graph = view.graph
    if not fault.edges:
        edit = Edit(graph.openers[fault.node], LABEL, graph.concepts[fault.node])
    else:
        _, role, value = graph.branches[index := fault.edges[0]]
        edit = (
            Edit(index, LABEL, str(value)) if fault.rule.blames_value else Edit(index, ROLE, role)
        )
    visible = INVISIBLE.sub("", edit.text)
    return [edit._replace(text=visible)] if re.fullmatch(f":?{SYMBOL}|{STRING}", visible) else []


def _rename_variable(view: GraphView, fault: Fault) -> list[Edit]:
    graph, node = view.graph, fault.node
    given = [None if name in SIGNS else name for name in graph.variables]
    constants = {target for _, _, target in view.edges if isinstance(target, str)}
    name = name_variables(graph.concepts, given, constants)[node]
    uses = {graph.openers[node], *(i for i, b in enumerate(graph.branches) if b[2] == node)}
    return [Edit(i, VARIABLE if i == graph.openers[node] else LABEL, name) for i in uses]


SAFE_FIXES: dict[str, tuple[Fixer, str]] = {
    "curly-quotes": (_straighten, "straightens them"),
    "invisible-character": (_drop_invisible, "drops it"),
    "sign-as-variable": (_rename_variable, "renames it"),
    "duplicate-triple": (_drop_copy, "drops the copy"),
    "malformed-role": (_correct_case, "corrects letter case"),
    "repeated-op": (_renumber_conjuncts, "renumbers the operands of `and` and `or`"),
    "name-target": (_wrap_name, "wraps a string in a `name` node"),
    "wiki-value": (_quote_title, "quotes a bare title"),
    "op-on-multi-sentence": (_ops_to_snts, "renames `:opN` to `:sntN` where there is no `:snt`"),
    "polarity-value": (
        _correct_value,
        'unquotes `"-"`, shortens a dash, and brackets `amr-unknown`',
    ),
    "mode-value": (_correct_value, "corrects the quotes and case of a right value"),
    "unknown-role": (_invert_consist, "writes `:consist` as `:consist-of-of`"),
}
