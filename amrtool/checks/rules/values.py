"""Rules about constants, and the roles that take a fixed set of them."""

import re

from amrtool.checks.rule import (
    ERROR,
    WARNING,
    Attribute,
    among,
    attribute_rule,
    edge_rule,
    group_rule,
)
from amrtool.checks.rules.roles import already_has
from amrtool.checks.view import EdgeGroup, GraphView, Grouping, family
from amrtool.corpus.graph import Edge, is_inverse, unquote

FIXED_VALUES = {
    ":mode": ("imperative", "expressive", "interrogative"),
    ":polite": ("+", "-"),
    ":polarity": ("-",),
}
_NEGATED = "(r / rain-01 :polarity -)"


def is_number(value: str) -> bool:
    return re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", value[:400]) is not None


def looks_like_variable(value: str) -> bool:
    return re.fullmatch(r"[a-z]|[a-z]{1,2}_?[0-9]+", value) is not None


def _is_forward(role: str) -> bool:
    return not is_inverse(role)


def _is_free_symbol(view: GraphView, edge: Attribute) -> bool:
    """Whether a value is unquoted, and under a role that has no rule of its own for that."""
    source, role, value = edge
    if value[0] == '"' or role in FIXED_VALUES or role in (":wiki", ":name"):
        return False
    return not (family(role) == ":op" and view.concepts[source] == "name")


def _wrong_value(view: GraphView, edge: Edge, allowed: tuple[str, ...]) -> str | bool:
    _, role, target = edge
    if target in allowed:
        return False
    if isinstance(target, int):
        return f"{role} is the node {view.concepts[target]}, not {' or '.join(allowed)}"
    if unquote(target) in allowed:
        return f"{role} {target} must have no quotes"
    if target.lower() in allowed:
        return f"{role} {target} must be in lower case"
    if target == "amr-unknown":
        return f"{role} amr-unknown must be a node, in brackets"
    return f"{role} is {target}, not {' or '.join(allowed)}"


def _is_dangling(view: GraphView, edge: Attribute) -> bool:
    return _is_free_symbol(view, edge) and looks_like_variable(edge[2])


@attribute_rule(
    ERROR, bad="(b / boil-01 :ARG1 w2)", good="(b / boil-01 :ARG1 (w2 / water))", is_local=True
)
def undefined_variable(view: GraphView, edge: Attribute) -> str | bool:
    """An unquoted value looks like a variable (`x`, `z12`, `vx_3`), and no node defines it."""
    return _is_dangling(view, edge) and f"{edge[2]} is never defined"


@attribute_rule(
    ERROR, is_inverse, bad="(c / cup :quant-of 3)", good="(c / cup :quant 3)", blames_value=False
)
def inverse_to_constant(view: GraphView, edge: Attribute) -> str | bool:
    """An inverse role points at a constant, which would make the constant the source of an edge."""
    return not _is_dangling(view, edge) and f"{edge[1]} is inverse, but {edge[2]} is a constant"


@attribute_rule(
    ERROR, among(":polarity"), bad="(r / rain-01 :polarity no)", good=_NEGATED, is_local=True
)
def polarity_value(view: GraphView, edge: Attribute) -> str | bool:
    """`:polarity` is a constant other than `-`."""
    return _wrong_value(view, edge, FIXED_VALUES[":polarity"])


@edge_rule(
    ERROR,
    among(":mode", ":polite"),
    bad="(w / wait-01 :mode command)",
    good="(w / wait-01 :mode imperative)",
    blames_value=True,
)
def mode_value(view: GraphView, edge: Edge) -> str | bool:
    """`:mode` is not a bare `imperative`, `expressive` or `interrogative`, or `:polite` is not
    `+` or `-`."""
    declared = view.dialect.modes if edge[1] == ":mode" else ()
    return _wrong_value(view, edge, (*FIXED_VALUES[edge[1]], *declared))


@group_rule(
    WARNING,
    Grouping.RIVALS,
    among(":polarity", ":mode", ":polite", ":unit", ":value", ":scale", ":li"),
    bad="(o / ordinal-entity :value 2 :value 3)",
    good="(o / ordinal-entity :value 2)",
)
def repeated_attribute(view: GraphView, edges: EdgeGroup) -> str:
    """A node has two values for `:polarity`, `:mode`, `:polite`, `:unit`, `:value`, `:scale` or
    `:li`."""
    return already_has(view, edges)


@edge_rule(
    WARNING,
    among(":polarity"),
    bad="(r / rain-01 :polarity (n / not))",
    good=_NEGATED,
    blames_value=True,
)
def polarity_node(view: GraphView, edge: Edge) -> str | bool:
    """`:polarity` points at a node other than `amr-unknown` or `truth-value`."""
    label = view.graph.label(edge[2])
    odd = isinstance(edge[2], int) and view.concepts[edge[2]] not in ("amr-unknown", "truth-value")
    return odd and f":polarity is the node {label}"


@attribute_rule(
    WARNING, _is_forward, bad="(c / cup :mod blue)", good="(c / cup :mod (b / blue))", is_local=True
)
def bare_constant(view: GraphView, edge: Attribute) -> str | bool:
    """An unquoted value is no variable, number, `+` or `-`. It is probably a node without its
    brackets, or a string without its quotes."""
    value = edge[2]
    if (
        not _is_free_symbol(view, edge)
        or value in ("+", "-")
        or view.dialect.declares_role(edge[1])
    ):
        return False
    return not (is_number(value) or looks_like_variable(value)) and f"{value} is a bare word"
