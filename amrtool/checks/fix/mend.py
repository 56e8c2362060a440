"""Mend a record: safely, or until it is valid."""

import re
from collections.abc import Container
from itertools import count
from typing import NamedTuple

from amrtool.checks.checker import Checker, Finding, finding_at, locate
from amrtool.checks.fix.edits import DROP, Edit, apply_edits
from amrtool.checks.fix.safe import SAFE_FIXES, Remedy, straightened
from amrtool.checks.fix.syntax import restore
from amrtool.checks.fix.unsafe import REMEDIES, give_up
from amrtool.checks.rule import ERROR, Fault
from amrtool.checks.view import View
from amrtool.corpus.layout import format_graph
from amrtool.corpus.prose import intact_graph
from amrtool.corpus.record import Record

_CAREFUL_ROUNDS = 12  # after these, only the remedy that is sure to end the faults
# Each of these is cured before the next and before any other, whose remedy it would mislead.
_FIRST = ("invisible-character", "curly-quotes", "duplicate-triple", "malformed-role")


class Mended(NamedTuple):
    """`changes` are the findings that were cured, each with what was done as its message."""

    record: Record
    changes: list[Finding]


def fix(record: Record, checker: Checker) -> Mended:
    """Make the changes that keep the meaning, touching only the text concerned."""
    return _mend(record, checker, spared=checker.rules, may_guess=False)


def repair(record: Record, checker: Checker, spared: Container[str] = ()) -> Mended:
    """Make a record valid with the least loss, but guess no cure for the `spared` rules. A record
    that holds no graph at all stays as it is."""
    return _mend(record, checker, spared, may_guess=True)


def _readable(record: Record, may_guess: bool) -> Mended:
    """Return a record with its syntax restored, or else as it is."""
    if not (error := record.error):
        return Mended(record, [])
    text = record.graph_text
    straight = straightened(text).strip()
    graph = None if error.rule == "limit" else intact_graph(straight)
    if graph == straight:
        done = "straightened the quotes"
    elif not may_guess or error.rule == "limit":
        return Mended(record, [])
    elif graph:
        done = f"kept the graph{_losses(text, graph)}"
    elif restored := restore(straight):
        graph = format_graph(restored, 4 if "\n" in straight else None)
        done = f"restored the syntax{_losses(text, graph)}"
    else:
        return Mended(record, [])
    change = finding_at(record, error.offset, error.rule, f"{error} ({done})")
    return Mended(record.with_graph(graph), [change])


def _losses(before: str, after: str) -> str:
    """Name the words that a graph no longer has."""
    words = re.findall(
        r':?[^\s()"“”/:<>]+', re.sub(r"<pointer:\d+>|</?(AMR|s|lit|pad)>", " ", before)
    )
    kept = set(re.findall(r":?[^\W_]+", after))
    lost = [word for word in words if not kept.issuperset(re.findall(r":?[^\W_]+", word))]
    shown = " ".join(lost[:20]) + (f" and {len(lost) - 20:,} more words" if len(lost) > 20 else "")
    return f"; dropped {shown}" if lost else ""


def _mend(record: Record, checker: Checker, spared: Container[str], may_guess: bool) -> Mended:
    waived = checker.waived(record)
    mended, changes = _readable(record, may_guess)
    for done in count():
        if mended.error:  # unreadable, or a fix took it past a limit
            return Mended(record, [])
        graph = mended.graph()
        view = View(graph, dialect=checker.dialect)
        faults = [fault for fault in checker.faults(graph) if fault.rule.name not in waived]
        errors = [f for f in faults if f.rule.severity == ERROR and f.rule.name not in spared]
        if done < _CAREFUL_ROUNDS or not errors:
            plan = _plan(view, faults, _safe_fix) or _plan(view, errors, _remedy)
        else:
            plan = _plan(view, errors, give_up)
        edited = (
            apply_edits(mended, [edit for _, edits in plan for edit in edits]) if plan else mended
        )
        if edited == mended:  # nothing is left that a remedy cures
            break
        told = [f._replace(message=f"{f.message} ({_tell(view, edits)})") for f, edits in plan]
        changes += locate(mended, told)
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
    for turn in (*([f for f in faults if f.rule.name == name] for name in _FIRST), faults):
        for fault in turn:
            if turn is not faults or edited.isdisjoint(fault.edges):
                edits = remedy(view, fault)
                if edits and edited.isdisjoint(branches := {edit.branch for edit in edits}):
                    plan.append((fault, edits))
                    edited |= branches
        if plan:
            break
    return plan


def _tell(view: View, edits: list[Edit]) -> str:
    """Every loss is named. Of the other changes, a few are enough."""
    written = [f"wrote {edit.text}" for edit in edits if edit.part != DROP]
    dropped = [f"dropped {view.graph.show(edit.branch)}" for edit in edits if edit.part == DROP]
    return ", ".join([*dropped, *written[:3], *(["..."] if len(written) > 3 else [])])
