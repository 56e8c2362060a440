"""The tables of `score --errors`."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from amrtool.metrics.counts import Counts
from amrtool.metrics.differences import Examples, HeadToHead
from amrtool.metrics.mistakes import EXAMPLES, Entry, Listing, Mistakes
from amrtool.metrics.report import Report
from amrtool.render.sentences import counts_json
from amrtool.render.table import Column, Table

_SHOWN, _IN_JSON = 10, 100  # entries of each listing
_RARE = 0.005  # a role with a smaller share of gold's triples has no row of its own
_TITLES: dict[Listing, str] = {
    "role_confusions": "Gold role → predicted",
    "concept_confusions": "Gold concept → predicted",
    "sense_confusions": "Gold sense → predicted",
    "missing": "Most often missing",
    "extra": "Most often extra",
}


def errors_json(mistakes: Mistakes, comparison: HeadToHead | None) -> dict[str, Any]:
    fields: dict[str, Any] = {"right_roots": mistakes.right_roots, "exact": mistakes.exact}
    fields["roles"] = {role: counts_json(counts) for role, counts in mistakes.roles().items()}
    for name in _TITLES:
        fields[name] = [
            {"gold": entry[0], "predicted": entry[1], "count": n, "ids": mistakes.examples[entry]}
            if name.endswith("confusions")
            else {"triple": entry[0], "count": n}
            for entry, n in mistakes.listings[name].most_common(_IN_JSON)
        ]
    if comparison:
        fields |= {key: getattr(comparison, key) for key in ("wins", "losses", "ties")}
        for key, picker in ("gained", comparison.gained), ("lost", comparison.lost):
            fields[key] = [{"id": s.name, "lead": comparison.lead(s)} for s in picker.items()]
    return fields


def error_tables(report: Report, examples: Examples, decimals: int) -> list[Table]:
    """Return the tables that compare the systems' errors."""
    systems = [system.mistakes or Mistakes() for system in report.inputs]
    labelled = list(zip(report.labels, systems, strict=False))
    graphs = report.inputs[0].graphs or 1
    whole = [Column("Graphs, in %", ["Right root concept", "Exact match"], is_text=True)]
    for label, own in labelled:
        shares = (100 * count / graphs for count in (own.right_roots, own.exact))
        whole.append(Column(label, [f"{share:.{decimals}f}" for share in shares]))
    tables = [
        *_against_baseline(report, examples, decimals),
        Table("Whole graphs", whole),
        _roles(labelled, decimals),
        *(_listing(name, labelled) for name in _TITLES),
    ]
    return [table for table in tables if table.columns[0].cells]


def _table(title: str, rows: Iterable[Iterable[object]], *headings: str) -> Table:
    """Build a table from its rows."""
    cells = [list(map(str, row)) for row in rows]
    columns = [
        Column(name, [row[at] for row in cells], is_text=at == 0 or name in ("Id", "Sentence"))
        for at, name in enumerate(headings)
    ]
    return Table(title, columns)


def _against_baseline(report: Report, examples: Examples, decimals: int) -> Iterator[Table]:
    baseline, comparisons = report.labels[report.baseline], examples.head_to_head.values()
    counts = ((report.labels[c.system], c.wins, c.losses, c.ties) for c in comparisons)
    note = f"Sentences on which each system's Smatch is above, below or equal to {baseline}'s."
    yield _table("Wins and losses", counts, "System", "Wins", "Losses", "Ties")._replace(note=note)
    changes = (
        (
            report.labels[comparison.system],
            f"{comparison.lead(sentence):+.{decimals}f}",
            sentence.name,
            textwrap.shorten(sentence.sentence or "", 50, placeholder=" ..."),
        )
        for comparison in comparisons
        for sentence in (*comparison.gained.items(), *comparison.lost.items())
    )
    yield _table("Largest gains and losses", changes, "System", "Lead", "Id", "Sentence")


def _roles(labelled: list[tuple[str, Mistakes]], decimals: int) -> Table:
    """Every triple is in one row, so the last row is Smatch."""

    def family(role: str) -> str:
        return re.sub(r"^(:op|:snt)\d+$", r"\1N", role)

    gold = Counter[str]()
    for role, count in labelled[0][1].gold.items():
        gold[family(role)] += count
    common = [role for role, count in gold.most_common() if count >= _RARE * gold.total()]
    totals = []
    for _, mistakes in labelled:
        own = defaultdict[str, Counts](Counts)
        for role, counts in mistakes.roles().items():
            for row in family(role) if family(role) in common else "other roles", "all":
                own[row] = own[row].plus(counts)
        totals.append(own)
    rows = [row for row in (*common, "other roles", "all") if any(row in own for own in totals)]
    names = [{"instance": "concepts", "TOP": "root"}.get(row, row) for row in rows]
    columns = [Column("F1 by role", names, is_text=True)]
    columns.append(Column("In gold", [str(totals[0][row].gold) for row in rows]))
    for (label, _), own in zip(labelled, totals, strict=True):
        columns.append(Column(label, [f"{own[row].f1:.{decimals}f}" for row in rows]))
    return Table("F1 by role", columns, apart=[len(rows) - 1])


def _listing(name: Listing, labelled: list[tuple[str, Mistakes]]) -> Table:
    total = sum((own.listings[name] for _, own in labelled), Counter[Entry]())
    entries = [entry for entry, _ in total.most_common(_SHOWN)]
    columns = [Column(_TITLES[name], list(map(" → ".join, entries)), is_text=True)]
    columns += (Column(n, [str(own.listings[name][e]) for e in entries]) for n, own in labelled)
    if name.endswith("confusions"):
        ids = (dict.fromkeys(i for _, own in labelled for i in own.examples[e]) for e in entries)
        cells = [", ".join(list(own)[:EXAMPLES]) for own in ids]
        columns.append(Column("Examples", cells, is_text=True))
    return Table(_TITLES[name], columns)


def per_system_tables(report: Report, decimals: int) -> Iterator[Table]:
    """Yield each system's own counts in full, for programs that read TSV."""
    for label, system in zip(report.labels, report.inputs, strict=False):
        if mistakes := system.mistakes:
            counts = ("Right root concept", mistakes.right_roots), ("Exact", mistakes.exact)
            whole = ((title, n, f"{100 * n / system.graphs:.{decimals}f}") for title, n in counts)
            yield _table(label, whole, label, "Graphs", "%")
            roles = ((r, *reversed(c), f"{c.f1:.{decimals}f}") for r, c in mistakes.roles().items())
            yield _table(label, roles, "Role", "Gold", "Predicted", "Matched", "F1")
            for name, title in _TITLES.items():
                if entries := mistakes.listings[name].most_common(_SHOWN):
                    yield _table(label, ((" → ".join(e), n) for e, n in entries), title, "Times")
