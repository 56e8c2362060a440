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
from amrtool.corpus.graph import Graph
from amrtool.corpus.layout import format_graph
from amrtool.corpus.prose import intact_graph
from amrtool.corpus.record import Record


class Mended(NamedTuple):
    """`changes` are the findings that were cured, each with what was done as its message."""

    record: Record
    changes: list[Finding]


def fix_record(record: Record, checker: Checker) -> Mended:
    """Make the changes that keep the meaning, touching only the text concerned."""
    return _mend(record, checker, spared=checker.rules, may_guess=False)


def repair_record(record: Record, checker: Checker, spared: Container[str] = ()) -> Mended:
    """Make a record valid with the least loss, but guess no cure for the `spared` rules. A record
    that holds no graph at all stays as it is."""
    return _mend(record, checker, spared, may_guess=True)


def restore_syntax(record: Record, may_guess: bool) -> Mended:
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
    mended, changes = restore_syntax(record, may_guess)
    for done in count():
        if mended.error:  # unreadable, or a fix took it past a limit
            return Mended(record, [])
        if not (plan := plan_round(mended.graph(), checker, waived, spared, done)):
            break
        told = [f._replace(message=f"{f.message} ({_tell(mended.graph(), e)})") for f, e in plan]
        changes += locate(mended, told)
        mended = edit_text(mended, [edit for _, edits in plan for edit in edits])
    return Mended(mended, changes)


def _tell(graph: Graph, edits: list[Edit]) -> str:
    """Every loss is named. Of the other changes, a few are enough."""
    written = [f"wrote {edit.text}" for edit in edits if edit.part != DROP]
    dropped = [f"dropped {graph.show(edit.branch)}" for edit in edits if edit.part == DROP]
    return ", ".join([*dropped, *written[:3], *(["..."] if len(written) > 3 else [])])
