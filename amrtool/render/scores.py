"""The results table of `score`, in each of its formats."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import add
from typing import IO, Any

from amrtool.errors import AmrToolError
from amrtool.metrics.differences import Worst
from amrtool.metrics.report import Interval, Report, SystemScore
from amrtool.metrics.scoring import SMATCH
from amrtool.render.mistakes import Cells, further_tables, mistakes_json
from amrtool.render.sentences import (
    counts_json,
    difference_json,
    scores_json,
    tsv_cell,
    write_differences,
)
from amrtool.render.terminal import in_colour, printable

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
    "s2match": "S2match",
    "wwlk": "WWLK",
}
Column = tuple[str, Callable[[SystemScore], str]]  # a title, and what gives a system's cell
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


def _columns(report: Report) -> dict[str, Column]:
    """Return every column that the report has, by key."""
    columns: dict[str, Column] = {
        "precision": ("Precision", lambda s: _number(s.smatch.precision)),
        "recall": ("Recall", lambda s: _number(s.smatch.recall)),
        SMATCH: ("Smatch", lambda s: _number(s.smatch.f1)),
        "invalid": ("Invalid", lambda s: str(s.invalid)),
        "graphs": ("Graphs", lambda s: str(s.graphs)),
        "unreadable": ("Unreadable", lambda s: str(s.unreadable)),
        "missing": ("Missing", lambda s: str(s.missing)),
        "unproven": ("Unproven", lambda s: str(s.unproven.total())),
        **_bootstrap_columns(report, SMATCH, "", ""),
        "macro": ("Macro", lambda s: _number(s.macro())),
    }
    for metric in report.scorer.subscores:
        columns[metric] = TITLES[metric], partial(_score, metric)
        columns[f"{metric}_macro"] = f"{TITLES[metric]} macro", partial(_macro, metric)
    for metric in report.scorer.soft:
        columns[metric] = TITLES[metric], partial(_score, metric)
        columns |= _bootstrap_columns(report, metric, f"{metric}_", f"{TITLES[metric]} ")
    return columns


def _score(metric: str, system: SystemScore) -> str:
    counts = system.counts[metric]
    return _number(counts.f1 if counts.applies else None)


def _macro(metric: str, system: SystemScore) -> str:
    return _number(system.macro(metric))


def _bootstrap_columns(report: Report, metric: str, key: str, title: str) -> dict[str, Column]:
    def cell(show: Callable[[Interval], str], first: int = 0) -> Callable[[SystemScore], str]:
        shown = report.systems[first:]
        return lambda s: show(s.intervals[metric]) if s.intervals and s in shown else "n/a"

    columns: dict[str, Column] = {}
    if report.bootstrap:
        columns[f"{key}low"] = f"{title}95% low", cell(lambda found: _number(found.low))
        columns[f"{key}high"] = f"{title}95% high", cell(lambda found: _number(found.high))
    if report.bootstrap and len(report.systems) > 1:
        lead = f"{title}lead" if title else "Lead"
        columns[f"{key}lead"] = lead, cell(lambda found: f"{found.difference:+.2f}", 1)
        columns[f"{key}p"] = f"{title}p", cell(lambda f: _p_value(f.p_value, report.bootstrap), 1)
    return columns


def choose_columns(report: Report, keys: Sequence[str]) -> list[Column]:
    columns = _columns(report)
    if unknown := [key for key in keys if key not in (*columns, "system")]:
        raise AmrToolError(
            f"--columns {unknown[0]}: with these options, choose from {', '.join(columns)}"
        )
    return [columns[key] for key in keys if key in columns]


def _usual_columns(report: Report) -> Iterator[Column]:
    for key, (title, cell) in _columns(report).items():
        if key in ("unreadable", "missing", "unproven"):
            is_wanted = any(cell(system) != "0" for system in report.systems)
        else:
            is_wanted = bool(report.scorer.subscores) if key == "macro" else "_macro" not in key
        if is_wanted:
            yield title, cell


def _rows(report: Report, names: Sequence[str], columns: Sequence[Column]) -> Cells:
    rows = [["System", *(title for title, _ in columns)]]
    for name, system in zip(names, report.systems, strict=True):
        rows.append([printable(name), *(cell(system) for _, cell in columns)])
    return rows


def main_tables(report: Report, chosen: Sequence[Column], narrow: bool = True) -> list[Cells]:
    """For a screen, the subscores get a table of their own, and so does each resampled metric."""
    groups: list[list[Column]] = [[]]
    starts = {"Macro", *(TITLES[metric] for metric in report.resampled[1:])}
    for column in chosen or _usual_columns(report):
        if narrow and not chosen and column[0] in starts:
            groups.append([])
        groups[-1].append(column)
    return [_rows(report, report.short_names, columns) for columns in groups]


def write_report(
    out: IO[str], report: Report, format: str, worst: Worst | None, chosen: Sequence[Column]
) -> None:
    if format == "json":
        systems = [_system_json(system) for system in report.systems]
        if worst:
            for index in range(len(report.inputs)):
                systems[index]["diff"] = list(map(difference_json, worst.of(index)))
        out.write(json.dumps({"signature": report.signature, "systems": systems}, indent=2) + "\n")
        return
    if format == "tsv":
        names = [system.name for system in report.systems]
        tables = [_rows(report, names, chosen or list(_columns(report).values()))]
    else:
        tables = main_tables(report, chosen, narrow=format == "text")
    write_tables(out, tables + further_tables(report), report.signature, format)
    if worst:
        write_differences(out, report.short_names[: len(report.inputs)], worst)


def write_tables(out: IO[str], tables: list[Cells], signature: str, format: str) -> None:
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
    fields |= scores_json(system.counts)
    fields["macro"] = {metric: system.macro(metric) for metric in system.counts}
    if len(system.counts) > 1:
        fields["unproven_by_metric"] = {metric: system.unproven[metric] for metric in system.counts}
    if system.groups:
        fields["groups"] = {group: counts_json(counts) for group, counts in system.groups.items()}
    if system.mistakes:
        fields["errors"] = mistakes_json(system.mistakes)
    if system.interval:
        found = {metric: interval._asdict() for metric, interval in system.intervals.items()}
        fields["bootstrap"] = found.pop(SMATCH) | found
    return fields


def _write_text(out: IO[str], tables: list[Cells], signature: str) -> None:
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


def _with_best(rows: Cells, bold: str) -> Cells:
    """Wrap each score's best in `bold`, where there are systems to compare."""
    columns = list(zip(*rows, strict=True))
    for index, (title, *cells) in enumerate(columns):
        scores = [cell for cell in cells if cell != "n/a"]
        if title in _SCORES and len(scores) > 1 and rows[0][0] == "System":
            best = max(scores, key=float)
            columns[index] = (title, *(bold % cell if cell == best else cell for cell in cells))
    return list(map(list, zip(*columns, strict=True)))


def _markdown(rows: Cells, signature: str) -> str:
    lines = [[re.sub(r"[\\`*_\[\]<>|~&$@:]", r"\\\g<0>", cell) for cell in row] for row in rows]
    lines = _with_best(lines, "**%s**")
    lines.insert(1, [":--", *["--:"] * (len(rows[0]) - 1)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines) + f"\n`{signature}`\n"


def _latex(rows: Cells, signature: str) -> str:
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
