"""The results table of `score`, in each of its formats."""

import json
import math
import re
from operator import add
from typing import IO, Any

from amrtool.cli.console import in_colour, printable
from amrtool.cli.score_details import counts_json, difference_json, tsv_cell, write_differences
from amrtool.cli.score_mistakes import Rows, further_tables, mistakes_json
from amrtool.metrics.differences import Worst
from amrtool.metrics.report import Report, SystemScore
from amrtool.metrics.scoring import SMATCH

TITLES = {
    SMATCH: "Smatch",
    "unlabeled": "Unlabeled",
    "no_wsd": "No WSD",
    "concepts": "Concepts",
    "named_entities": "Named ent.",
    "negations": "Negations",
    "wikification": "Wiki",
    "reentrancies": "Reentrancies",
    "srl": "SRL",
}
_SCORES = {"Precision", "Recall", "Macro", *TITLES.values()}
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_LATEX |= {"≤": r"$\le$", "→": r"$\to$"}
_LATEX |= {mark: "\\" + mark for mark in "#$%&_{}"} | {mark: f"{{{mark}}}" for mark in "[]*"}


def _number(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.2f}"


def _p_value(value: float, samples: int) -> str:
    """So many resamples can show nothing under a floor."""
    floor = max(1 / (samples + 1), 0.001)
    return f"{value:.3f}" if value > floor + 1e-12 else f"≤{math.ceil(1000 * floor) / 1000:.3f}"


def table_rows(report: Report, full: bool = False) -> Rows:
    """Return the titles and a row for each system. Only `full` has the columns of all 0."""
    systems, subscores = report.systems, report.scorer.metrics[1:]
    columns = {
        "System": [printable(system.name) for system in systems],
        "Precision": [_number(system.smatch.precision) for system in systems],
        "Recall": [_number(system.smatch.recall) for system in systems],
        "Smatch": [_number(system.smatch.f1) for system in systems],
        "Invalid": [str(system.invalid) for system in systems],
        "Graphs": [str(system.graphs) for system in systems],
        "Unreadable": [str(system.unreadable) for system in systems],
        "Missing": [str(system.missing) for system in systems],
        "Unproven": [str(system.unproven.total()) for system in systems],
    }
    for title in ("Unreadable", "Missing", "Unproven"):
        if set(columns[title]) == {"0"} and not full:
            del columns[title]
    if intervals := [system.interval for system in systems if system.interval]:
        columns["95% low"] = [_number(interval.low) for interval in intervals]
        columns["95% high"] = [_number(interval.high) for interval in intervals]
        if len(systems) > 1:
            columns["Lead"] = ["n/a", *(f"{each.difference:+.2f}" for each in intervals[1:])]
            columns["p"] = [
                "n/a",
                *(_p_value(each.p_value, report.bootstrap) for each in intervals[1:]),
            ]
    if subscores or full:
        columns["Macro"] = [_number(system.macro()) for system in systems]
    for metric in subscores:
        counts = [system.counts[metric] for system in systems]
        columns[TITLES[metric]] = [_number(each.f1 if each.applies else None) for each in counts]
        if full:
            columns[f"{TITLES[metric]} macro"] = [_number(s.macro(metric)) for s in systems]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def write_report(out: IO[str], report: Report, format: str, worst: Worst | None) -> None:
    if format == "json":
        systems = [_system_json(system) for system in report.systems]
        if worst:
            for index in range(len(report.inputs)):
                systems[index]["diff"] = list(map(difference_json, worst.of(index)))
        out.write(json.dumps({"signature": report.signature, "systems": systems}, indent=2) + "\n")
        return
    rows = table_rows(report, full=format == "tsv")
    tables = narrow_tables(rows) if format == "text" else [rows]
    write_tables(out, tables + further_tables(report), report.signature, format)
    if worst:
        write_differences(out, [system.name for system in report.inputs], worst)


def write_tables(out: IO[str], tables: list[Rows], signature: str, format: str) -> None:
    if format == "text":
        _write_text(out, tables, signature)
    elif format == "tsv":
        texts = ("".join("\t".join(map(tsv_cell, row)) + "\n" for row in rows) for rows in tables)
        out.write("\n".join(texts))
    else:
        render = _markdown if format == "markdown" else _latex
        out.write("\n".join(render(rows, signature) for rows in tables))


def _system_json(system: SystemScore) -> dict[str, Any]:
    fields = {
        key: getattr(system, key) for key in ("name", "graphs", "invalid", "unreadable", "missing")
    }
    fields["unproven"] = system.unproven[SMATCH]
    if system.slack:
        fields["upper_bound"] = system.upper_bound
    fields |= {metric: counts_json(counts) for metric, counts in system.counts.items()}
    fields["macro"] = {metric: system.macro(metric) for metric in system.counts}
    if len(system.counts) > 1:
        fields["unproven_by_metric"] = {metric: system.unproven[metric] for metric in system.counts}
    if system.groups:
        fields["groups"] = {group: counts_json(counts) for group, counts in system.groups.items()}
    if system.mistakes:
        fields["errors"] = mistakes_json(system.mistakes)
    if system.interval:
        fields["bootstrap"] = system.interval._asdict()
    return fields


def narrow_tables(rows: Rows) -> list[Rows]:
    """Give the subscores a table of their own, for a screen."""
    if "Macro" not in rows[0]:
        return [rows]
    cut = rows[0].index("Macro")
    return [[row[:cut] for row in rows], [[row[0], *row[cut:]] for row in rows]]


def _write_text(out: IO[str], tables: list[Rows], signature: str) -> None:
    """Loading rich's tables would take longer than scoring a hundred graphs."""
    from rich.cells import cell_len

    bold, dim, plain = ("\033[1m", "\033[2m", "\033[0m") if in_colour(out) else ("", "", "")
    for table in tables:
        widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
        lines = []
        for row in table:
            pads = [" " * (width - cell_len(cell)) for width, cell in zip(widths, row, strict=True)]
            lines.append("  ".join([row[0] + pads[0], *map(add, pads[1:], row[1:])]))
        out.write("\n".join([bold + lines[0] + plain, *lines[1:], "\n"]))
    out.write(f"{dim}{signature}{plain}\n")


def _with_best(rows: Rows, bold: str) -> Rows:
    """Wrap each score's best in `bold`, where there are systems to compare."""
    columns = list(zip(*rows, strict=True))
    for index, (title, *cells) in enumerate(columns):
        scores = [cell for cell in cells if cell != "n/a"]
        if title in _SCORES and len(scores) > 1 and rows[0][0] == "System":
            best = max(scores, key=float)
            columns[index] = (title, *(bold % cell if cell == best else cell for cell in cells))
    return list(map(list, zip(*columns, strict=True)))


def _markdown(rows: Rows, signature: str) -> str:
    lines = [[re.sub(r"[\\`*_\[\]<>|~&$@:]", r"\\\g<0>", cell) for cell in row] for row in rows]
    lines = _with_best(lines, "**%s**")
    lines.insert(1, [":--", *["--:"] * (len(rows[0]) - 1)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n`{signature}`\n"


def _latex(rows: Rows, signature: str) -> str:
    escapes = str.maketrans(_LATEX)
    cells = _with_best([[cell.translate(escapes) for cell in row] for row in rows], r"\textbf{%s}")
    head, *body = (" & ".join(row) + r" \\" for row in cells)
    opening = rf"\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}"
    lines = [
        f"% {signature}",
        opening,
        r"\hline",
        head,
        r"\hline",
        *body,
        r"\hline",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"
