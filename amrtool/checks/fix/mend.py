"""Mend a record: safely, or until it is valid."""

from itertools import count
from typing import NamedTuple

from amrtool.checks.checker import Checker, Finding, finding_at, locate
from amrtool.checks.fix.edits import Edit, apply_edits
from amrtool.checks.fix.safe import SAFE_FIXES, Remedy
from amrtool.checks.fix.syntax import restore
from amrtool.checks.fix.unsafe import REMEDIES, give_up
from amrtool.checks.rule import ERROR, Fault
from amrtool.checks.view import View
from amrtool.corpus.layout import format_graph
from amrtool.corpus.record import Record
from amrtool.corpus.syntax import GraphError

_CAREFUL_ROUNDS = 12  # after these, only the remedy that is sure to end the faults


class Mended(NamedTuple):
    """`changes` are the findings that were cured, each with what was done as its message."""

    record: Record
    changes: list[Finding]


def fix(record: Record, checker: Checker) -> Mended:
    """Make the changes that keep the meaning, touching only the text concerned."""
    return _mend(record, checker, unsafe=False)


def repair(record: Record, checker: Checker) -> Mended:
    """Make a record valid with the least loss. One that holds no graph at all stays as it is."""
    try:
        record.graph()
    except GraphError as error:
        text = record.text[record.start :]
        graph = None if error.rule == "limit" else restore(text)
        if graph is None:
            return Mended(record, [])
        change = finding_at(record, error.offset, error.rule, f"{error} (restored the syntax)")
        restored = record.with_graph(format_graph(graph, 4 if "\n" in text.strip() else None))
        mended = _mend(restored, checker, unsafe=True)
        return Mended(mended.record, [change, *mended.changes])
    return _mend(record, checker, unsafe=True)


def _mend(record: Record, checker: Checker, unsafe: bool) -> Mended:
    waived = checker.waived(record)
    mended, changes = record, list[Finding]()
    for done in count():
        try:
            graph = mended.graph()
        except GraphError:  # unreadable, or a fix took it past a limit
            return Mended(record, [])
        view = View(graph)
        faults = [fault for fault in checker.faults(graph) if fault.rule.name not in waived]
        plan = _plan(view, faults, _safe_fix)
        if unsafe and (not plan or done >= _CAREFUL_ROUNDS):
            errors = [fault for fault in faults if fault.rule.severity == ERROR]
            plan = _plan(view, errors, _remedy if done < _CAREFUL_ROUNDS else give_up)
        if not plan:
            break
        told = [f._replace(message=f"{f.message} ({_tell(edits)})") for f, edits in plan]
        edited = apply_edits(mended, [edit for _, edits in plan for edit in edits])
        if edited == mended:  # a rule that no remedy cures
            break
        changes += locate(mended, graph, told)
        mended = edited
    return Mended(mended, changes)


def _safe_fix(view: View, fault: Fault) -> list[Edit]:
    return SAFE_FIXES[fault.rule.name][0](view, fault) if fault.rule.name in SAFE_FIXES else []


def _remedy(view: View, fault: Fault) -> list[Edit]:
    edits = REMEDIES[fault.rule.name](view, fault) if fault.rule.name in REMEDIES else []
    return edits or give_up(view, fault)


def _plan(view: View, faults: list[Fault], remedy: Remedy) -> list[tuple[Fault, list[Edit]]]:
    """Take the cures that do not get in each other's way. The rest wait for the next round."""
    plan, edited = [], set[int]()
    # A copy would be renumbered as if it were an operand, so copies go first.
    copies = [fault for fault in faults if fault.rule.scope == "copies"]
    for fault in copies or faults:
        if copies or edited.isdisjoint(fault.edges):
            edits = remedy(view, fault)
            if edits and edited.isdisjoint(branches := {edit.branch for edit in edits}):
                plan.append((fault, edits))
                edited |= branches
    return plan


def _tell(edits: list[Edit]) -> str:
    return ", ".join(f"wrote {edit.text}" if edit.text else "dropped" for edit in edits[:3]) + (
        ", ..." if len(edits) > 3 else ""
    )
