"""Tell a corpus's conventions from its faults.

A rule that is broken in one way nearly wherever it applies was not meant for that corpus.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from amrtool.checks.rule import Fault
from amrtool.checks.rules.roles import is_relational
from amrtool.checks.rules.values import FIXED_VALUES
from amrtool.checks.view import View, family
from amrtool.corpus.graph import Edge, Graph, is_predicate

MIN_GRAPHS = 10
_NEARLY_ALL = 0.9


class Convention(NamedTuple):
    rule: str
    way: str  # how the rule is broken, in words


class _Habit(NamedTuple):
    """`applies` picks the roles that a rule is about, and `way` says how an edge breaks it."""

    applies: Callable[[str], object]
    way: Callable[[View, Edge], str]


def _is_amrs_own(concept: str) -> bool:
    """Corpora in any language and convention keep frames such as `cause-01` as they are."""
    return is_relational(concept) or concept.endswith("-91")


def _sense_mark(view: View, edge: Edge) -> str:
    if mark := re.search(r"-[A-Z]+$", view.concepts[edge[0]]):
        return f"predicates end in {mark[0]}"
    if any(is_predicate(concept) and not _is_amrs_own(concept) for concept in view.concepts):
        return f"{view.concepts[edge[0]]} is a predicate"
    return "no sense numbers"


def _source(view: View, edge: Edge) -> str:
    return f"{view.concepts[edge[0]]} takes {family(edge[1])}N"


def _value(view: View, edge: Edge) -> str:
    return f"{edge[1]} is {view.graph.label(edge[2])}"


def _kind_of_value(view: View, edge: Edge) -> str:
    _, role, target = edge
    kind = "a node" if isinstance(target, int) else "a string" if target[0] == '"' else "bare"
    return f"{family(role) + 'N' if family(role) else role} is {kind}"


def _target(view: View, edge: Edge) -> str:
    return (_value if isinstance(edge[2], int) else _kind_of_value)(view, edge)


def _mode(view: View, edge: Edge) -> str:
    is_usual = view.graph.label(edge[2]) in FIXED_VALUES[":mode"]
    return (_kind_of_value if is_usual else _target)(view, edge)


def _role_spelling(view: View, edge: Edge) -> str:
    return f"{edge[1].rstrip('0123456789')}N is a role"


def _role(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern).fullmatch


_HABITS = {
    "arg-on-non-predicate": _Habit(_role(r":ARG\d"), _sense_mark),
    "malformed-role": _Habit(_role(r"(?i):arg\d"), _role_spelling),
    "name-target": _Habit(_role(":name"), _target),
    "name-op-value": _Habit(_role(":name"), _kind_of_value),
    "wiki-value": _Habit(_role(":wiki"), _target),
    "snt-outside-multi-sentence": _Habit(_role(r":snt\d+"), _source),
    "polarity-value": _Habit(_role(":polarity"), _value),
    "mode-value": _Habit(_role(":mode"), _mode),
}


class Census:
    """Counts the graphs of one corpus to which each rule applies, and those that break it."""

    def __init__(self) -> None:
        self._applying: Counter[str] = Counter()
        self._breaking: Counter[Convention] = Counter()

    def add(self, graph: Graph, faults: Iterable[Fault]) -> None:
        roles = {role for node, role, _ in graph.edges if not _is_amrs_own(graph.concepts[node])}
        self._applying.update(r for r, habit in _HABITS.items() if any(map(habit.applies, roles)))
        if habitual := [fault for fault in faults if fault.rule.name in _HABITS]:
            view = View(graph)
            self._breaking.update(
                {
                    Convention(rule.name, _HABITS[rule.name].way(view, graph.edges[edges[0]]))
                    for rule, _, _, edges in habitual
                }
            )

    def conventions(self, least: int = MIN_GRAPHS) -> set[Convention]:
        return {
            convention
            for convention, graphs in self._breaking.items()
            if graphs >= max(least, _NEARLY_ALL * self._applying[convention.rule])
        }
