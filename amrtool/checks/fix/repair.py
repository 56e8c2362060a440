"""Repair a graph: edit it, round after round, until it breaks no rule."""

from collections.abc import Container
from itertools import count

from amrtool.checks.checker import Checker
from amrtool.checks.fix.edits import Edit, edit_graph
from amrtool.checks.fix.safe import SAFE_FIXES, Fixer
from amrtool.checks.fix.unsafe import REPAIRS, give_up
from amrtool.checks.rule import ERROR, Fault
from amrtool.checks.view import GraphView
from amrtool.corpus.graph import Graph

Plan = list[tuple[Fault, list[Edit]]]

_CAREFUL_ROUNDS = 12  # after these, only the fixer that is sure to end the faults
# Each of these is fixed before the next and before any other, whose fixer it would mislead.
_FIRST = ("invisible-character", "curly-quotes", "duplicate-triple", "malformed-role")


def repair(graph: Graph, checker: Checker, waived: Container[str] = ()) -> tuple[Graph, list[str]]:
    """Make a graph valid with the least loss. Also return the rules that it broke."""
    rules: list[str] = []
    for round_ in count():
        if not (plan := plan_round(graph, checker, waived, (), round_)):
            break
        graph = edit_graph(graph, [edit for _, edits in plan for edit in edits])
        rules += (fault.rule.name for fault, _ in plan)
    return graph, rules


def plan_round(
    graph: Graph, checker: Checker, waived: Container[str], safe_only: Container[str], round_: int
) -> Plan:
    """Return the next edits. The rules in `safe_only` get none that might change the meaning."""
    view = GraphView(graph, dialect=checker.dialect)
    faults = [fault for fault in checker.faults(graph) if fault.rule.name not in waived]
    errors = [f for f in faults if f.rule.severity == ERROR and f.rule.name not in safe_only]
    if round_ < _CAREFUL_ROUNDS:
        return _plan(view, faults, _safe_fix) or _plan(view, errors, _unsafe_fix)
    return _plan(view, errors, give_up)


def _safe_fix(view: GraphView, fault: Fault) -> list[Edit]:
    return SAFE_FIXES[fault.rule.name][0](view, fault) if fault.rule.name in SAFE_FIXES else []


def _unsafe_fix(view: GraphView, fault: Fault) -> list[Edit]:
    edits = REPAIRS[fault.rule.name](view, fault) if fault.rule.name in REPAIRS else []
    return edits or give_up(view, fault)


def _plan(view: GraphView, faults: list[Fault], fixer: Fixer) -> Plan:
    """Take the fixes that do not get in each other's way. The rest wait for the next round."""
    plan, edited = [], set[int]()
    for turn in (*([f for f in faults if f.rule.name == name] for name in _FIRST), faults):
        for fault in turn:
            if turn is not faults or edited.isdisjoint(fault.edges):
                edits = fixer(view, fault)
                if edits and edited.isdisjoint(branches := {edit.branch for edit in edits}):
                    plan.append((fault, edits))
                    edited |= branches
        if plan:
            break
    return plan
