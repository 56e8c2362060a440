"""What a rule is, and the register of all rules."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from amrtool.checks.view import Group, View

ERROR, WARNING = "error", "warning"

Test = Callable[[View, Any], str | bool | None]
_Test = TypeVar("_Test", bound=Test)


class Rule(NamedTuple):
    """`test(view, subject)` returns a message where the rule is broken.

    The scope says what the subject is. `edge`: an edge whose role passes `on`; `constant`: such an
    edge to a constant; `inverse`: a constant under an inverse role; `value`: either of the two.
    `node`: a node whose concept passes `on`. A kind of `View.groups`: those edges' numbers, if
    the first one's role passes `on`. `record`: the rule is raised outside the graph's checks.
    """

    name: str
    severity: str
    scope: str
    on: Callable[[str], object]
    test: Test
    explanation: str
    bad: str
    good: str
    paper_class: str = ""
    profile: str = "default"

    @property
    def blames_value(self) -> bool:
        """Whether the offending token of an edge is its value, not its role."""
        return self.scope in ("constant", "value") or self.name.endswith(
            ("-value", "-target", "-node")
        )


class Fault(NamedTuple):
    """A broken rule. The last of `edges` is the offender; with no edges, `node` is."""

    rule: Rule
    message: str
    node: int
    edges: Group = ()


RULES: dict[str, Rule] = {}


def rule(
    severity: str,
    scope: str,
    on: Callable[[str], object] = bool,
    *,
    bad: str,
    good: str,
    paper_class: str = "",
    profile: str = "default",
) -> Callable[[_Test], _Test]:
    """Register a function as a rule of the same name, explained by its docstring."""

    def register(test: _Test) -> _Test:
        name = test.__name__.replace("_", "-")
        text = " ".join((test.__doc__ or "").split())
        RULES[name] = Rule(name, severity, scope, on, test, text, bad, good, paper_class, profile)
        return test

    return register


def record_rule(name: str, severity: str, explanation: str, *, bad: str, good: str) -> None:
    """Register a rule that the reader or the file's audit raises."""
    RULES[name] = Rule(name, severity, "record", bool, lambda *_: None, explanation, bad, good)


def among(*labels: str) -> Callable[[str], bool]:
    return frozenset(labels).__contains__
