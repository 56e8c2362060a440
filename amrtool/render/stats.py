"""The output of `check --stats`."""

import json
from typing import IO

from rich.table import Table
from rich.text import Text

from amrtool.checks.audit import Verdict
from amrtool.checks.checker import Finding
from amrtool.checks.rule import ERROR
from amrtool.checks.rules import RULES
from amrtool.checks.stats import GroupStats, Stats
from amrtool.errors import AmrToolError
from amrtool.render.terminal import printable, rich_console

_BAR = 10  # cells for the rule that the largest share of graphs breaks


class StatsWriter:
    def __init__(self, stream: IO[str], format: str, key: str | None) -> None:
        if format not in ("text", "jsonl"):
            raise AmrToolError("--stats comes as --format text or jsonl")
        self.stream, self.format, self.stats = stream, format, Stats(key)

    def write(self, result: Verdict | Finding, findings: list[Finding]) -> None:
        self.stats.add(result)

    def close(self) -> None:
        groups = self.stats.groups
        if self.format == "text":
            rich_console(self.stream).print(_table(groups))
            return
        for name, group in groups.items():
            rules = {rule: group.rules[rule] for rule in RULES if rule in group.rules}
            self.stream.write(json.dumps({"group": name, **group.figures(), "rules": rules}) + "\n")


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
