"""The tables of `score --errors` and `--group-by`."""

from typing import Any

from amrtool.metrics.mistakes import Listing, Mistakes
from amrtool.metrics.report import Report
from amrtool.render.sentences import counts_json
from amrtool.render.terminal import printable

Cells = list[list[str]]
_SHOWN, _IN_JSON = 10, 100  # entries of each listing
_TITLES: dict[Listing, str] = {
    "role_confusions": "Gold role → predicted",
    "concept_confusions": "Gold concept → predicted",
    "sense_confusions": "Gold sense → predicted",
    "missing": "Most often missing",
    "extra": "Most often extra",
}


def mistakes_json(mistakes: Mistakes) -> dict[str, Any]:
    fields: dict[str, Any] = {"right_roots": mistakes.right_roots, "exact": mistakes.exact}
    fields["roles"] = {role: counts_json(counts) for role, counts in mistakes.roles().items()}
    for name in _TITLES:
        keys = ("gold", "predicted") if name.endswith("confusions") else ("triple",)
        fields[name] = [
            dict(zip(keys, entry, strict=True), count=count)
            for entry, count in mistakes.listings[name].most_common(_IN_JSON)
        ]
    return fields


def further_tables(report: Report) -> list[Cells]:
    """Return the tables that follow the main one."""
    tables = [group_table(report, key)] if (key := report.scorer.group_by) else []
    for name, system in zip(report.short_names, report.inputs, strict=False):
        if system.mistakes:
            tables += _mistakes(name, system.graphs, system.mistakes)
    return [[list(map(printable, row)) for row in table] for table in tables]


def group_table(report: Report, key: str) -> Cells:
    rows = [[key, "Graphs", *report.short_names]]
    for group, size in (+report.group_sizes[key]).items():
        rows.append(
            [group, str(size), *(f"{s.tallies[key][group].f1:.2f}" for s in report.systems)]
        )
    return rows


def _mistakes(system: str, graphs: int, mistakes: Mistakes) -> list[Cells]:
    whole = [[system, "Graphs", "%"]]
    for title, count in ("Right root concept", mistakes.right_roots), ("Exact", mistakes.exact):
        whole.append([title, str(count), f"{100 * count / (graphs or 1):.2f}"])
    roles = [["Role", "Gold", "Predicted", "Matched", "F1"]]
    for role, counts in mistakes.roles().items():
        roles.append([role, *map(str, reversed(counts)), f"{counts.f1:.2f}"])
    tables = [whole, roles]
    for name, title in _TITLES.items():
        if entries := mistakes.listings[name].most_common(_SHOWN):
            tables.append([[title, "Times"], *([" → ".join(e), str(n)] for e, n in entries)])
    return tables
