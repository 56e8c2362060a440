"""Run a chosen set of rules over graphs and records."""

from collections.abc import Container, Iterable
from functools import lru_cache
from itertools import compress, count
from typing import Any, NamedTuple, TypeVar

from amrtool.checks.dialect import STANDARD, Dialect
from amrtool.checks.rule import (
    ATTRIBUTE_CHECKS,
    EDGE_CHECKS,
    ERROR,
    GROUP_CHECKS,
    NODE_CHECKS,
    VARIABLE_CHECKS,
    Check,
    Fault,
)
from amrtool.checks.rules import RULES
from amrtool.checks.view import Frames, GraphView
from amrtool.corpus.graph import Graph, is_inverse
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError

WAIVER = "amrtool-ignore"
# No other rule can run on a record that breaks one of these, so they cannot be switched off.
READER_RULES = frozenset({"syntax", "missing-concept", "duplicate-variable", "limit"})
_FRAME_RULES = frozenset({"unknown-frame", "unknown-frame-arg"})
_MAX_REMEMBERED = 50_000

_Subject = TypeVar("_Subject")


class Finding(NamedTuple):
    """A broken rule, at the place of the offending token, which is `length` characters long.

    `evidence` names the offender by its labels, so it stays the same when lines move.
    """

    file: str
    line: int
    column: int
    record: int
    id: str | None
    rule: str
    severity: str
    message: str
    length: int = 1
    evidence: str = ""


def rule_names(given: Iterable[str]) -> frozenset[str]:
    """Expand lists of rule names separated by commas. `errors` and `warnings` name whole tiers."""
    names: set[str] = set()
    for name in " ".join(given).replace(",", " ").split():
        if name in ("errors", "warnings"):
            names.update(rule.name for rule in RULES.values() if rule.severity == name[:-1])
        elif name in RULES:
            names.add(name)
        else:
            from difflib import get_close_matches

            near = get_close_matches(name, RULES, n=1)
            hint = (
                f"did you mean {near[0]}?" if near else "`amrtool check --explain all` lists them"
            )
            raise AmrToolError(f"there is no rule '{name}'; {hint}")
    return frozenset(names)


class Checker:
    """The rules of a profile, narrowed by `select` and `ignore`."""

    def __init__(
        self,
        profile: str = "default",
        select: Iterable[str] = (),
        ignore: Iterable[str] = (),
        frames: Frames | None = None,
        dialect: Dialect = STANDARD,
    ) -> None:
        ignore = " ".join(ignore).replace(",", " ").split()
        if fixed := READER_RULES.intersection(ignore):
            raise AmrToolError(f"{min(fixed)} cannot be ignored, as such a record has no graph")
        chosen, self.ignored = rule_names(select), rule_names(ignore) - READER_RULES
        self.profile, self.frames, self.dialect = profile, frames, dialect
        own = {rule.name for rule in RULES.values() if rule.profile == profile}
        if not own:
            raise AmrToolError(f"there is no profile '{profile}'; choose default or paper")
        if chosen and not chosen & (own | READER_RULES):
            raise AmrToolError(f"none of the selected rules is in the {profile} profile")
        if frames is None and chosen and chosen <= _FRAME_RULES:
            raise AmrToolError("the selected rules need a frame inventory; give --frames")
        own -= self.ignored | (_FRAME_RULES if frames is None else frozenset())
        self.rules = frozenset(own & chosen if chosen else own) | READER_RULES
        self._for_role = lru_cache(maxsize=4096)(self._checks_for_role)
        self._variable_checks = [c for c in VARIABLE_CHECKS if c.rule.name in self.rules]
        self._by_concept: dict[str, list[Check[int]]] = {}
        self._by_labels: dict[tuple[str, str, str | None], list[Check[Any]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Checker, (self.profile, self.rules, self.ignored, self.frames, self.dialect)

    def errors_only(self) -> "Checker":
        return Checker(self.profile, self.rules, {"warnings", *self.ignored}, None, self.dialect)

    def without(self, rules: Iterable[str]) -> "Checker":
        return Checker(self.profile, self.rules, {*rules, *self.ignored}, self.frames, self.dialect)

    @property
    def graph_rules(self) -> set[str]:
        """The rules in force that concern the graph, and not the record's text."""
        return {name for name in self.rules if RULES[name].is_about_graph}

    def ignored_errors(self) -> list[str]:
        """Return the error rules of the profile that are switched off."""
        own = (r.name for r in RULES.values() if r.profile == self.profile and r.severity == ERROR)
        return [name for name in own if name not in self.rules]

    def _in_force(self, checks: list[Check[_Subject]], label: str) -> list[Check[_Subject]]:
        return [check for check in checks if check.rule.name in self.rules and check.on(label)]

    def _remember(
        self,
        known: dict[Any, Any],
        labels: Any,
        checks: list[Check[_Subject]],
        view: GraphView,
        subject: _Subject,
    ) -> list[Check[_Subject]]:
        """Keep the checks that can fail wherever these labels occur."""
        if len(known) > _MAX_REMEMBERED:
            known.clear()
        known[labels] = kept = [c for c in checks if not c.rule.is_local or c.test(view, subject)]
        return kept

    def _checks_for_role(self, role: str, is_link: bool) -> list[Check[Any]]:
        checks: list[Check[Any]] = self._in_force(EDGE_CHECKS, role)
        if is_link:
            return checks
        checks = [*([] if is_inverse(role) else checks), *self._in_force(ATTRIBUTE_CHECKS, role)]
        return sorted(checks, key=lambda check: list(RULES).index(check.rule.name))

    def faults(self, graph: Graph) -> list[Fault]:
        """Return every rule that a graph breaks."""
        view, faults = GraphView(graph, self.frames, self.dialect), []
        concepts, by_labels, by_concept = view.concepts, self._by_labels, self._by_concept
        for index, edge in enumerate(graph.edges):
            source, role, target = edge
            labels = concepts[source], role, None if isinstance(target, int) else target
            if (checks := by_labels.get(labels)) is None:
                checks = self._remember(
                    by_labels, labels, self._for_role(role, labels[2] is None), view, edge
                )
            for rule, _, test in checks:
                if message := test(view, edge):
                    faults.append(Fault(rule, str(message), source, (index,)))
        for node, concept in enumerate(concepts):
            if (checks := by_concept.get(concept)) is None:
                checks = self._remember(
                    by_concept, concept, self._in_force(NODE_CHECKS, concept), view, node
                )
            for rule, _, test in checks:
                if message := test(view, node):
                    faults.append(Fault(rule, str(message), node))
        for rule, is_chosen, test in self._variable_checks:
            for node in compress(count(), map(is_chosen, graph.variables)):
                faults.append(Fault(rule, str(test(view, node)), node))
        for grouping, edges in view.groups():
            source, role, _ = graph.edges[edges[0]]
            for rule, _, check_group in self._in_force(GROUP_CHECKS[grouping], role):
                if message := check_group(view, edges):
                    faults.append(Fault(rule, str(message), source, edges))
        return faults

    def is_valid(self, graph: Graph, waived: Container[str] = ()) -> bool:
        """Whether a graph breaks no error rule, other than the `waived` ones."""
        return all(f.rule.severity != ERROR or f.rule.name in waived for f in self.faults(graph))

    def waived(self, record: Record) -> set[str]:
        if WAIVER not in record.text or self.profile == "paper":
            return set()
        return set(record.metadata.get(WAIVER, "").replace(",", " ").split())

    def check(self, record: Record) -> list[Finding]:
        """Return a record's findings, in order of place."""
        if error := record.error:
            return [finding_at(record, error.offset, error.rule, error.message)]
        faults, waived = self.faults(record.graph()), self.waived(record)
        if not (faults or waived or record.is_placeholder):
            return []
        findings = locate(record, [f for f in faults if f.rule.name not in waived])
        if record.is_placeholder and "placeholder" in self.rules - waived:
            message = f"this is a placeholder, not a parse: {record.metadata['placeholder']}"
            findings.append(finding_at(record, record.start, "placeholder", message))
        if waived and "unused-waiver" in self.rules:
            for name in sorted(
                waived
                - {fault.rule.name for fault in faults}
                - {"repeated-id", "placeholder", "second-graph"}
            ):
                if name in self.rules or name not in RULES:
                    cause = (
                        "the graph does not break it" if name in RULES else "there is no such rule"
                    )
                    offset = record.text.find(name, record.text.find(WAIVER) + len(WAIVER))
                    message = f"{name} is waived, but {cause}"
                    findings.append(finding_at(record, offset, "unused-waiver", message, name))
        return sorted(findings, key=lambda finding: (finding.line, finding.column))


def finding_at(record: Record, offset: int, rule: str, message: str, token: str = "") -> Finding:
    line, column = record.position(offset)
    where = (record.file, line, column, record.number, record.id)
    return Finding(*where, rule, RULES[rule].severity, message, len(token) or 1, token)


def locate(record: Record, faults: list[Fault]) -> list[Finding]:
    """Point each fault at its token: the value where that is wrong, else the role or concept."""
    if not faults:
        return []
    graph, at = record.graph(), record.positions()
    findings = []
    for rule, message, node, edges in faults:
        branch = edges[-1] if edges else graph.openers[node]
        begin, end = at.role(branch) if edges and not rule.blames_value else at.label(branch)
        line, column = record.position(begin)
        if len(edges) > 1 and (first_line := record.position(at.role(edges[0])[0])[0]) < line:
            message += f"; see line {first_line}"
        evidence = graph.show(edges[-1]) if edges else graph.concepts[node]
        where = (record.file, line, column, record.number, record.id)
        findings.append(Finding(*where, rule.name, rule.severity, message, end - begin, evidence))
    return findings
