"""Rules about characters that look right and are not."""

import re

from amrtool.checks.rule import (
    EDGE_CHECKS,
    NODE_CHECKS,
    RULES,
    WARNING,
    Attribute,
    Check,
    among,
    attribute_rule,
    variable_rule,
)
from amrtool.checks.view import GraphView
from amrtool.corpus.graph import Edge

CURLY_STRING = r"[“„”]([^“„”\"\\\n]*)[”“]|‘([^‘’\"\\\n]*)’"
# Persian, Indic scripts and emoji need joiners, but not beside ASCII or at the end of a label.
INVISIBLE = re.compile(
    r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    r"|(?<![^\0-\x7f])[\u200c\u200d]|[\u200c\u200d](?![^\0-\x7f])"
)


@attribute_rule(
    WARNING,
    bad="(c / city :name (n / name :op1 “Oslo”))",
    good='(c / city :name (n / name :op1 "Oslo"))',
    is_local=True,
)
def curly_quotes(view: GraphView, edge: Attribute) -> str | bool:
    """A value is in curly quotes, as word processors write them. They count as part of it."""
    is_curly = not edge[2].isascii() and re.fullmatch(CURLY_STRING, edge[2]) is not None
    return is_curly and f"{edge[2]} has curly quotes"


def _hidden_in(label: str) -> str | bool:
    found = None if label.isascii() else INVISIBLE.search(label)
    return found is not None and f"{INVISIBLE.sub('', label)} holds U+{ord(found[0]):04X}"


@attribute_rule(
    WARNING, bad='(c / cup :value "a\u200bb")', good='(c / cup :value "ab")', is_local=True
)
def invisible_character(view: GraphView, edge: Attribute) -> str | bool:
    """A concept, role or value holds a character that does not show, such as a zero-width space or
    a soft hyphen, so it matches no label that looks the same."""
    return _hidden_in(edge[2])


def _in_concept(view: GraphView, node: int) -> str | bool:
    return _hidden_in(view.concepts[node])


def _in_role(view: GraphView, edge: Edge) -> str | bool:
    return _hidden_in(edge[1])


NODE_CHECKS.append(Check(RULES["invisible-character"], _hidden_in, _in_concept))
EDGE_CHECKS.append(
    Check(RULES["invisible-character"]._replace(blames_value=False), _hidden_in, _in_role)
)

SIGNS = ("-", "+")


@variable_rule(
    WARNING, among(*SIGNS), bad="(c / cup :mod (- / dash))", good="(c / cup :mod (d / dash))"
)
def sign_as_variable(view: GraphView, node: int) -> str | bool:
    """A variable is named `-` or `+`. Other tools take every `:polarity -` of the graph for a
    mention of that node."""
    return f"the variable of {view.concepts[node]} is {view.graph.variables[node]}"
