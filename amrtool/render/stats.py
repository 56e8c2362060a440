"""The output of `check --stats`."""

import json
from typing import IO

from rich.table import Column, Table
from rich.text import Text

from amrtool.checks.audit import Verdict
from amrtool.checks.checker import Finding
from amrtool.checks.rule import ERROR
from amrtool.checks.rules import RULES
from amrtool.checks.stats import UNSTATED, Contents, GroupStats, Stats
from amrtool.errors import AmrToolError
from amrtool.render.terminal import printable, rich_console

_BAR = 10  # cells for the rule that the largest share of graphs breaks
_WIDTH, _TITLES, _NAME = 100, 32, 48  # columns for a table, its rules, and a name in a row
_COMMONEST = 10


class StatsWriter:
    def __init__(self, stream: IO[str], format: str, key: str | None) -> None:
        if format not in ("text", "jsonl"):
            raise AmrToolError("--stats needs --format text or jsonl")
        self.stream, self.format, self.stats = stream, format, Stats(key)

    def write(self, result: Verdict | Finding, findings: list[Finding]) -> None:
        self.stats.add(result)

    def close(self) -> None:
        groups, key = self.stats.groups, self.stats.key
        if key and groups.keys() == {UNSTATED}:
            raise AmrToolError(f"--group-by {key}: no record has ::{key}")
        if self.format == "text":
            console, total = rich_console(self.stream), {"total": self.stats.total}
            width = _TITLES + sum(len(name) + _BAR + 4 for name in groups)
            if len(groups) > 2 and width > _WIDTH:
                console.print(_rows(groups | total), "", _table(total))
            else:
                console.print(_table(groups))
            console.print("", _contents(self.stats.contents))
            return
        for name, group in groups.items():
            rules = {rule: group.rules[rule] for rule in RULES if rule in group.rules}
            self.stream.write(json.dumps({"group": name, **group.figures(), "rules": rules}) + "\n")


def _rows(groups: dict[str, GroupStats]) -> Table:
    """One row for each group, where a column for each would be too wide."""
    keys = "graphs", "invalid", "with_warnings", "mean_nodes"
    table = Table(Column("", max_width=_NAME, overflow="fold"), box=None, pad_edge=False)
    for key in keys:
        table.add_column(key.replace("_", " "), justify="right")
    for name, group in groups.items():
        figures = group.figures()
        table.add_row(Text(printable(name)), *(f"{round(figures[key], 1):,}" for key in keys))
    return table


def _contents(contents: Contents) -> Table:
    table = Table("", box=None, pad_edge=False)
    table.add_column("distinct", justify="right")
    table.add_column("only once", justify="right")
    table.add_column("commonest", max_width=60, overflow="fold")
    for kind, counts in contents.counts.items():
        once = sum(count == 1 for count in counts.values())
        commonest = ", ".join(f"{label} ({n:,})" for label, n in counts.most_common(_COMMONEST))
        table.add_row(kind, f"{len(counts):,}", f"{once:,}", Text(printable(commonest)))
    return table


def _table(groups: dict[str, GroupStats]) -> Table:
    table = Table("", box=None, pad_edge=False)
    for name in groups:
        table.add_column(printable(name), justify="right")
        table.add_column()
    figures = [group.figures() for group in groups.values()]
    for key in GroupStats().figures():
        shape = "{:.1f}" if key.startswith("mean") else "{:,}"
        table.add_row(
            key.replace("_", " "), *(c for f in figures for c in (shape.format(f[key]), ""))
        )

    def share(group: GroupStats, rule: str) -> float:
        return group.rules[rule] / max(1, group.counts["graphs"], group.rules[rule])

    broken = [rule for rule in RULES if any(group.rules[rule] for group in groups.values())]
    broken.sort(key=lambda rule: -sum(group.rules[rule] for group in groups.values()))
    largest = max((share(group, rule) for group in groups.values() for rule in broken), default=1)
    for severity, colour in ((ERROR, "red"), ("warning", "yellow")):
        if rules := [rule for rule in broken if RULES[rule].severity == severity]:
            table.add_row()
            table.add_row(f"graphs with each {severity}", style="bold")
        for rule in rules:
            cells: list[str | Text] = [f"  {rule}"]
            for group in groups.values():
                length = round(_BAR * share(group, rule) / largest)
                bar = "█" * length or ("▏" if group.rules[rule] else "")
                cells += [f"{group.rules[rule]:,}", Text(bar, colour)]
            table.add_row(*cells)
    return table
