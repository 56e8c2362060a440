"""What a rule is, and the register of all rules.

A rule is a function with a decorator that says what it looks at. It is named after the function
and explained by its docstring, and returns a message where it is broken.
"""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypedDict, TypeVar, Unpack

from amrtool.checks.view import EdgeGroup, GraphView, Grouping
from amrtool.corpus.graph import Edge

ERROR, WARNING = "error", "warning"

Attribute = tuple[int, str, str]  # an edge to a constant
Filter = Callable[[str], object]
_Subject = TypeVar("_Subject")
Test = Callable[[GraphView, _Subject], str | bool | None]


class Rule(NamedTuple):
    """With `blames_value`, the offending token of an edge is its value and not its role.

    A rule `is_local` if it looks only at the node's concept, or at the edge's role, source
    concept and constant. It is then run once for each of those.
    """

    name: str
    severity: str
    explanation: str
    bad: str = ""
    good: str = ""
    paper_class: str = ""
    profile: str = "default"
    blames_value: bool = False
    is_local: bool = False
    is_about_graph: bool = True


class Fault(NamedTuple):
    """A broken rule. The last of `edges` is the offender; with no edges, `node` is."""

    rule: Rule
    message: str
    node: int
    edges: EdgeGroup = ()


class Check(NamedTuple, Generic[_Subject]):
    """`test` is run on the subjects whose concept or role passes `on`."""

    rule: Rule
    on: Filter
    test: Test[_Subject]


class _Facts(TypedDict, total=False):
    bad: str
    good: str
    paper_class: str
    profile: str
    blames_value: bool
    is_local: bool


RULES: dict[str, Rule] = {}
NODE_CHECKS: list[Check[int]] = []
VARIABLE_CHECKS: list[Check[int]] = []
EDGE_CHECKS: list[Check[Edge]] = []
ATTRIBUTE_CHECKS: list[Check[Attribute]] = []
GROUP_CHECKS: dict[Grouping, list[Check[EdgeGroup]]] = {grouping: [] for grouping in Grouping}


def _registering(
    checks: list[Check[_Subject]], severity: str, on: Filter, facts: _Facts
) -> Callable[[Test[_Subject]], Test[_Subject]]:
    def register(test: Test[_Subject]) -> Test[_Subject]:
        name, explanation = test.__name__.replace("_", "-"), " ".join((test.__doc__ or "").split())
        RULES[name] = Rule(name, severity, explanation, **facts)
        checks.append(Check(RULES[name], on, test))
        return test

    return register


def node_rule(
    severity: str, on: Filter = bool, **facts: Unpack[_Facts]
) -> Callable[[Test[int]], Test[int]]:
    """Look at each node whose concept passes `on`."""
    return _registering(NODE_CHECKS, severity, on, facts)


def variable_rule(
    severity: str, on: Filter, **facts: Unpack[_Facts]
) -> Callable[[Test[int]], Test[int]]:
    """Report each node whose variable passes `on`."""
    return _registering(VARIABLE_CHECKS, severity, on, facts)


def edge_rule(
    severity: str, on: Filter = bool, **facts: Unpack[_Facts]
) -> Callable[[Test[Edge]], Test[Edge]]:
    """Look at each edge or attribute whose forward role passes `on`."""
    return _registering(EDGE_CHECKS, severity, on, facts)


def attribute_rule(
    severity: str, on: Filter = bool, **facts: Unpack[_Facts]
) -> Callable[[Test[Attribute]], Test[Attribute]]:
    """Look at each constant whose role, as written, passes `on`."""
    return _registering(ATTRIBUTE_CHECKS, severity, on, {"blames_value": True, **facts})


def group_rule(
    severity: str, grouping: Grouping, on: Filter = bool, **facts: Unpack[_Facts]
) -> Callable[[Test[EdgeGroup]], Test[EdgeGroup]]:
    """Look at each such group of edges whose first role passes `on`."""
    return _registering(GROUP_CHECKS[grouping], severity, on, facts)


def record_rule(name: str, severity: str, explanation: str, *, bad: str, good: str) -> None:
    """Register a rule that the reader or the file's audit raises."""
    RULES[name] = Rule(name, severity, explanation, bad, good, is_about_graph=False)


def among(*labels: str) -> Callable[[str], bool]:
    return frozenset(labels).__contains__
