"""Safe fixes: changes of spelling that keep a graph's meaning."""

import re
from collections.abc import Callable
from functools import lru_cache

from amrtool.checks.fix.edits import DROP, LABEL, ROLE, VALUE, Edit
from amrtool.checks.rule import Fault
from amrtool.checks.rules.values import FIXED_VALUES, looks_like_variable
from amrtool.checks.view import CONJUNCTIONS, View, family, role_number
from amrtool.corpus.graph import inverse_role, unquote
from amrtool.corpus.layout import name_variables
from amrtool.corpus.syntax import MAX_DEPTH, MAX_NODES

# A remedy returns the edits that cure a fault, or none where it does not apply.
Remedy = Callable[[View, Fault], list[Edit]]


def rename(view: View, index: int, role: str) -> Edit:
    """Give an edge another role, written in the same direction."""
    return Edit(index, ROLE, role if view.is_forward(index) else inverse_role(role))


@lru_cache(maxsize=64)
def numbered(view: View, node: int, kind: str) -> list[int]:
    """Return a node's edges of one family, by number and then in written order."""
    roles = sorted((role for role in view.roles[node] if family(role) == kind), key=role_number)
    return [index for role in roles for index in view.roles[node][role]]


def renumber(view: View, node: int, kind: str, first: int = 1) -> list[Edit]:
    return [
        rename(view, index, f"{kind}{number}")
        for number, index in enumerate(numbered(view, node, kind), start=first)
        if view.edges[index][1] != f"{kind}{number}"
    ]


def _drop_copy(view: View, fault: Fault) -> list[Edit]:
    original, copy = fault.edges
    return [Edit(original if view.graph.opens(copy) else copy, DROP)]


def _correct_case(view: View, fault: Fault) -> list[Edit]:
    role = view.edges[fault.edges[0]][1].lower().replace(":arg", ":ARG")
    return [rename(view, fault.edges[0], role)] if family(role) else []


def _renumber_conjuncts(view: View, fault: Fault) -> list[Edit]:
    is_op = family(view.edges[fault.edges[0]][1]) == ":op"
    if not is_op or view.concepts[fault.node] not in CONJUNCTIONS:
        return []
    return renumber(view, fault.node, ":op", 1 if ":op1" in view.roles[fault.node] else 2)


@lru_cache(maxsize=1)
def _name_variables(view: View) -> dict[int, str]:
    """Return a new variable for each `:name` constant that the limits leave room to wrap."""
    graph, depths = view.graph, view.graph.depths()
    constants = {target for _, _, target in view.edges if isinstance(target, str)}
    wrapped = [
        index
        for index, (source, role, target) in enumerate(view.edges)
        if role == ":name" and isinstance(target, str) and depths[source] < MAX_DEPTH
    ][: MAX_NODES - len(depths)]
    given = [*graph.variables, *[None] * len(wrapped)]
    names = name_variables(graph.concepts + ["name"] * len(wrapped), given, constants)
    return dict(zip(wrapped, names[len(depths) :], strict=True))


def name_node(view: View, index: int, words: list[str]) -> list[Edit]:
    variable = _name_variables(view).get(index)
    ops = " ".join(f':op{number} "{word}"' for number, word in enumerate(words, start=1))
    return [Edit(index, VALUE, f"({variable} / name {ops})")] if variable else []


def _wrap_name(view: View, fault: Fault) -> list[Edit]:
    value = view.edges[fault.edges[0]][2]
    if isinstance(value, int) or value[0] != '"':
        return []
    words = re.findall(r"(?:\\.|[^\s\\])+", unquote(value))
    return name_node(view, fault.edges[0], words) if words and words != ["-"] else []


def _quote_title(view: View, fault: Fault) -> list[Edit]:
    value = view.edges[fault.edges[0]][2]
    if isinstance(value, int) or value[0] == '"' or "\\" in value or looks_like_variable(value):
        return []
    is_title = value.lower() not in ("+", "none", "null", "nan")
    return [Edit(fault.edges[0], LABEL, f'"{value}"')] if is_title else []


def _ops_to_snts(view: View, fault: Fault) -> list[Edit]:
    if ":snt" in view.families(fault.node):
        return []
    ops = numbered(view, fault.node, ":op")
    return [rename(view, index, f":snt{role_number(view.edges[index][1])}") for index in ops]


def _unquote_value(view: View, fault: Fault) -> list[Edit]:
    _, role, value = view.edges[fault.edges[0]]
    bare = unquote(value) if isinstance(value, str) else None
    if bare is None or bare not in FIXED_VALUES[role] or bare in view.graph.variables:
        return []
    return [Edit(fault.edges[0], LABEL, bare)]


def _invert_consist(view: View, fault: Fault) -> list[Edit]:
    _, role, target = view.graph.branches[fault.edges[0]]
    applies = role == ":consist" and isinstance(target, int)
    return [Edit(fault.edges[0], ROLE, ":consist-of-of")] if applies else []


SAFE_FIXES: dict[str, tuple[Remedy, str]] = {
    "duplicate-triple": (_drop_copy, "drops the copy"),
    "malformed-role": (_correct_case, "corrects letter case"),
    "repeated-op": (_renumber_conjuncts, "renumbers the operands of `and` and `or`"),
    "name-target": (_wrap_name, "wraps a string in a `name` node"),
    "wiki-value": (_quote_title, "quotes a bare title"),
    "op-on-multi-sentence": (_ops_to_snts, "renames `:opN` to `:sntN` where there is no `:snt`"),
    "polarity-value": (_unquote_value, 'unquotes `"-"`'),
    "mode-value": (_unquote_value, "unquotes a right value"),
    "unknown-role": (_invert_consist, "writes `:consist` as `:consist-of-of`"),
}
