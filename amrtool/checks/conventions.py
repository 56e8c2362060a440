"""Tell a corpus's conventions from its faults.

A rule that is broken in one way nearly wherever it applies was not meant for that corpus.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from amrtool.checks.checker import Checker
from amrtool.checks.rules.roles import is_relational
from amrtool.checks.rules.values import FIXED_VALUES
from amrtool.checks.view import family
from amrtool.corpus.graph import Edge, Graph, is_predicate
from amrtool.corpus.record import Record

SAMPLE = 2000  # records that are enough to judge by
MIN_GRAPHS = 10
_NEARLY_ALL = 0.9


class Convention(NamedTuple):
    """`way` says how the rule is broken. `key` and `value` declare that in `[tool.amrtool]`."""

    rule: str
    way: str
    key: str
    value: str | list[str]

    @property
    def setting(self) -> str:
        return f"{self.key} = {json.dumps(self.value, ensure_ascii=False)}"


class _Way(NamedTuple):
    """With no `key`, no setting says it, short of ignoring the rule."""

    words: str
    key: str = ""
    value: str = ""


def _is_amrs_own(concept: str) -> bool:
    """Corpora in any language and convention keep frames such as `cause-01` as they are."""
    return is_relational(concept) or concept.endswith("-91")


def _sense_mark(graph: Graph, edge: Edge) -> _Way:
    concept = graph.concepts[edge[0]]
    if mark := re.search(r"-[A-Z]+$", concept):
        return _Way(f"predicates end in {mark[0]}", "predicates", f".*{mark[0]}")
    if any(is_predicate(other) and not _is_amrs_own(other) for other in graph.concepts):
        return _Way(f"{concept} is a predicate", "predicates", re.escape(concept))
    return _Way("no sense numbers", "predicates", ".*")


def _kind_of_value(graph: Graph, edge: Edge) -> _Way:
    _, role, target = edge
    kind = "a node" if isinstance(target, int) else "a string" if target[0] == '"' else "bare"
    return _Way(f"{family(role) + 'N' if family(role) else role} is {kind}")


def _value(graph: Graph, edge: Edge) -> _Way:
    return _Way(f"{edge[1]} is {graph.label(edge[2])}")


def _title(graph: Graph, edge: Edge) -> _Way:
    return (_value if isinstance(edge[2], int) else _kind_of_value)(graph, edge)


def _name(graph: Graph, edge: Edge) -> _Way:
    if isinstance(edge[2], str):
        return _kind_of_value(graph, edge)
    return _value(graph, edge)._replace(key="words.name", value=graph.concepts[edge[2]])


def _mode(graph: Graph, edge: Edge) -> _Way:
    if graph.label(edge[2]) in FIXED_VALUES[":mode"]:
        return _kind_of_value(graph, edge)
    if isinstance(edge[2], int):
        return _value(graph, edge)
    return _Way(":mode has other values", "modes", edge[2])


def _sentence_joiner(graph: Graph, edge: Edge) -> _Way:
    concept = graph.concepts[edge[0]]
    return _Way(f"{concept} takes :sntN", "words.multi-sentence", concept)


def _role_spelling(graph: Graph, edge: Edge) -> _Way:
    stem = edge[1].rstrip("0123456789")
    return _Way(f"{stem}N is a role", "roles", f"{stem}?")


# For each rule that a corpus may break by convention: where it applies, and how it is broken.
_HABITS: dict[str, tuple[re.Pattern[str], Callable[[Graph, Edge], _Way]]] = {
    "arg-on-non-predicate": (re.compile(r":ARG\d"), _sense_mark),
    "malformed-role": (re.compile(r":(?:ARG|arg|Arg)\d"), _role_spelling),
    "name-target": (re.compile(":name"), _name),
    "name-op-value": (re.compile(":name"), _kind_of_value),
    "wiki-value": (re.compile(":wiki"), _title),
    "snt-outside-multi-sentence": (re.compile(r":snt\d"), _sentence_joiner),
    "polarity-value": (re.compile(":polarity"), _value),
    "mode-value": (re.compile(":mode"), _mode),
}


def find_conventions(records: Iterable[Record], checker: Checker) -> list[Convention]:
    """Few graphs are parsed, as a rule is given up once several of them keep it."""
    habits = {rule: habit for rule, habit in _HABITS.items() if rule in checker.rules}
    applying, broken = Counter[str](), Counter[str]()
    graphs: Counter[tuple[str, str, str]] = Counter()
    values: defaultdict[tuple[str, str, str], set[str]] = defaultdict(set)
    for record in records:
        if not habits:
            break
        if not any(role.search(record.text, record.start) for role, _ in habits.values()):
            continue
        if not (graph := record.usable_graph):
            continue
        roles = " ".join(r for node, r, _ in graph.edges if not _is_amrs_own(graph.concepts[node]))
        applying.update(rule for rule, (role, _) in habits.items() if role.search(roles))
        ways = set()
        for fault in checker.faults(graph):
            if (rule := fault.rule.name) in habits:
                words, key, value = habits[rule][1](graph, graph.edges[fault.edges[0]])
                ways.add((rule, words, key))
                values[rule, words, key].add(value)
        graphs.update(ways)
        broken.update({rule for rule, _, _ in ways})
        habits = {r: h for r, h in habits.items() if applying[r] < 6 + 1.25 * broken[r]}
    return [
        _convention(*way, sorted(values[way]))
        for way, count in sorted(graphs.items())
        if way[0] in habits and count >= max(MIN_GRAPHS, _NEARLY_ALL * applying[way[0]])
    ]


def _convention(rule: str, way: str, key: str, values: list[str]) -> Convention:
    if not key:
        return Convention(rule, way, "ignore", [rule])
    return Convention(rule, way, key, values[0] if key == "predicates" else values)
