"""Fix or repair a record, changing only the text that is at fault."""

import re
from collections.abc import Container
from itertools import count
from typing import NamedTuple

from amrtool.checks.checker import Checker, Finding, finding_at, locate
from amrtool.checks.fix.edits import DROP, Edit, edit_text
from amrtool.checks.fix.repair import plan_round
from amrtool.checks.fix.safe import straightened
from amrtool.checks.fix.syntax import restore
from amrtool.corpus.answers import extract
from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import format_graph
from amrtool.corpus.record import Record


class Fixed(NamedTuple):
    """`changes` are the findings that were fixed, each with what was done as its message."""

    record: Record
    changes: list[Finding]


def fix_record(record: Record, checker: Checker) -> Fixed:
    """Make the changes that keep the meaning, touching only the text concerned."""
    return _edit_in_rounds(record, checker, safe_only=checker.rules, may_guess=False)


def repair_record(record: Record, checker: Checker, safe_only: Container[str] = ()) -> Fixed:
    """Make a record valid with the least loss, but guess no fix for the `safe_only` rules. A record
    that holds no graph at all stays as it is."""
    return _edit_in_rounds(record, checker, safe_only, may_guess=True)


def restore_syntax(record: Record, may_guess: bool) -> Fixed:
    """Return a record with its syntax restored, or else as it is."""
    if not (error := record.error):
        return Fixed(record, [])
    text = record.graph_text
    straight = straightened(text).strip()
    graph = "" if error.rule == "limit" else extract(straight).graph
    is_intact = not Record(graph, 0).error
    if is_intact and graph == straight:
        done = "straightened the quotes"
    elif not may_guess or error.rule == "limit":
        return Fixed(record, [])
    elif is_intact:
        done = f"kept the graph{_losses(text, graph)}"
    elif restored := restore(straight):
        graph = format_graph(restored, 4 if "\n" in straight else None)
        done = f"restored the syntax{_losses(text, graph)}"
    else:
        return Fixed(record, [])
    change = finding_at(record, error.offset, error.rule, f"{error} ({done})")
    return Fixed(record.with_graph(graph), [change])


def _losses(before: str, after: str) -> str:
    """Name the words that a graph no longer has."""
    words = re.findall(
        r':?[^\s()"“”/:<>]+', re.sub(r"<pointer:\d+>|</?(AMR|s|lit|pad)>", " ", before)
    )
    kept = set(re.findall(r":?[^\W_]+", after))
    lost = [word for word in words if not kept.issuperset(re.findall(r":?[^\W_]+", word))]
    shown = " ".join(lost[:20]) + (f" and {len(lost) - 20:,} more words" if len(lost) > 20 else "")
    return f"; dropped {shown}" if lost else ""


def _edit_in_rounds(
    record: Record, checker: Checker, safe_only: Container[str], may_guess: bool
) -> Fixed:
    waived = checker.waived(record)
    fixed, changes = restore_syntax(record, may_guess)
    for done in count():
        if fixed.error:  # unreadable, or a fix took it past a limit
            return Fixed(record, [])
        if not (plan := plan_round(fixed.graph(), checker, waived, safe_only, done)):
            break
        told = [f._replace(message=f"{f.message} ({_tell(fixed.graph(), e)})") for f, e in plan]
        changes += locate(fixed, told)
        fixed = edit_text(fixed, [edit for _, edits in plan for edit in edits])
    return Fixed(fixed, changes)


def _tell(graph: Graph, edits: list[Edit]) -> str:
    """Every loss is named. Of the other changes, a few are enough."""
    written = [f"wrote {edit.text}" for edit in edits if edit.part != DROP]
    dropped = [f"dropped {graph.show(edit.branch)}" for edit in edits if edit.part == DROP]
    return ", ".join([*dropped, *written[:3], *(["..."] if len(written) > 3 else [])])
