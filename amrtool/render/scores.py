"""The tables of scores that `score` writes, and the same results as JSON."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any

from amrtool.errors import AmrToolError
from amrtool.metrics.differences import Examples
from amrtool.metrics.report import Report, SystemScore
from amrtool.metrics.scoring import SMATCH
from amrtool.render.mistakes import error_tables, errors_json, per_system_tables
from amrtool.render.sentences import counts_json, difference_json, scores_json
from amrtool.render.table import EMPTY, Column, Table, write_tables

_METRICS = {
    SMATCH: ("Smatch", "The F1 of matching triples, under the best alignment of nodes."),
    "unlabeled": ("Unlabeled", "Smatch with all roles treated as equal."),
    "no_wsd": ("No WSD", "Smatch with sense numbers ignored."),
    "concepts": ("Concepts", "The F1 of the concepts alone."),
    "named_entities": ("Named ent.", "The F1 of the concepts that have a name."),
    "negations": ("Negations", "The F1 of the concepts that have a :polarity."),
    "wikification": ("Wiki", "The F1 of the :wiki values."),
    "reentrancies": ("Reentrancies", "Smatch over the edges into nodes with several parents."),
    "srl": ("SRL", "Smatch over the :ARGn edges."),
    "s2match": ("S2match", "Smatch with partial credit for similar concepts."),
    "wwlk": ("WWLK", "The similarity of the nodes' embeddings, from -100 to 100."),
}
_COUNTS: dict[str, tuple[Callable[[SystemScore], int], str]] = {
    "invalid": (lambda s: s.invalid, "Graphs that break a rule of AMR, or cannot be read."),
    "graphs": (lambda s: s.graphs, "Sentences that were scored."),
    "unreadable": (lambda s: s.unreadable, "Graphs that cannot be read. They count as empty."),
    "missing": (lambda s: s.missing, "Sentences with no graph. They count as empty."),
    "unproven": (lambda s: s.unproven.total(), "Alignments that may not be the best."),
}
_SIGNIFICANCE = 0.05


class ScoreTables:
    """`keys` are the columns that the user chose, if any."""

    def __init__(self, report: Report, keys: Sequence[str] = (), decimals: int = 2) -> None:
        self.report, self.decimals = report, decimals
        self.keys = [key for key in keys if key != "system"]
        if unknown := [key for key in self.keys if key not in self._columns()]:
            choices = ", ".join(self._columns())
            raise AmrToolError(f"--columns {unknown[0]}: with these options, choose from {choices}")

    def _numbers(self, values: Iterable[float | None]) -> list[str]:
        return [EMPTY if value is None else f"{value:.{self.decimals}f}" for value in values]

    def _columns(self) -> dict[str, Column]:
        """Return every column that the report has, by key."""
        systems, scorer = self.report.systems, self.report.scorer

        def scores(title: str, meaning: str, values: Iterable[float | None]) -> Column:
            return Column(title, self._numbers(values), meaning, is_score=True)

        def f1(metric: str) -> Column:
            counts = (system.counts[metric] for system in systems)
            column = scores(*_METRICS[metric], (c.f1 if c.applies else None for c in counts))
            tests = (None if s.is_oracle else s.intervals.get(metric) for s in systems)
            significant = [at for at, t in enumerate(tests) if t and t.p_value < _SIGNIFICANCE]
            return column._replace(significant=significant)

        def macro(title: str, metric: str) -> Column:
            meaning = f"The mean of the sentences' {_METRICS[metric][0]}."
            return scores(title, meaning, (system.macro(metric) for system in systems))

        precision = [s.smatch.precision if s.graphs else None for s in systems]
        recall = [s.smatch.recall if s.graphs else None for s in systems]
        columns = {
            "precision": scores(
                "Precision", "The share of the predicted triples that match.", precision
            ),
            "recall": scores("Recall", "The share of the gold triples that are matched.", recall),
            SMATCH: f1(SMATCH),
        }
        for key, (count, meaning) in _COUNTS.items():
            columns[key] = Column(key.capitalize(), [str(count(s)) for s in systems], meaning)
        columns |= self._bootstrap_columns(SMATCH) | {"macro": macro("Macro", SMATCH)}
        for metric in scorer.subscores:
            columns[metric] = f1(metric)
            columns[f"{metric}_macro"] = macro(f"{_METRICS[metric][0]} macro", metric)
        for metric in scorer.soft:
            columns |= {metric: f1(metric)} | self._bootstrap_columns(metric)
        return columns

    def _bootstrap_columns(self, metric: str) -> dict[str, Column]:
        report = self.report
        if not report.bootstrap:
            return {}
        key, title = ("", "") if metric == SMATCH else (f"{metric}_", f"{_METRICS[metric][0]} ")
        found = [system.intervals.get(metric) for system in report.systems]
        lows = self._numbers(interval.low if interval else None for interval in found)
        highs = self._numbers(interval.high if interval else None for interval in found)
        spans = [
            EMPTY if low == EMPTY else f"{low} to {high}"
            for low, high in zip(lows, highs, strict=True)
        ]
        meaning = "The range of the score in 95% of random resamples of the sentences."
        columns = {
            f"{key}low": Column(f"{title}95% low", lows, meaning),
            f"{key}high": Column(f"{title}95% high", highs, meaning),
            f"{key}interval": Column(f"{title}95% interval", spans, meaning),
        }
        if len(found) > 1:
            found[report.baseline] = None
            leads = [f"{each.difference:+.{self.decimals}f}" if each else EMPTY for each in found]
            tests = [_p_value(each.p_value, report.bootstrap) if each else EMPTY for each in found]
            meaning = "The score minus the baseline's."
            columns[f"{key}lead"] = Column(f"{title}lead" if title else "Lead", leads, meaning)
            meaning = "How often so large a lead arises between two equally good systems."
            columns[f"{key}p"] = Column(f"{title}p", tests, meaning)
        return columns

    def _table(self, title: str, columns: Iterable[Column]) -> Table:
        report, columns, note = self.report, list(columns), ""
        if len(report.systems) > 1 and report.bootstrap and title != "Subscores":
            note = f"The baseline of the paired test is {report.labels[report.baseline]}."
        names = Column("System", report.labels, is_text=True)
        oracles = [row for row, system in enumerate(report.systems) if system.is_oracle]
        return Table(title, [names, *columns], note, oracles)

    def main(self) -> list[Table]:
        """The subscores get a table of their own, and so does each resampled soft metric."""
        report, columns = self.report, self._columns()
        if self.keys:
            return [self._table("Scores", map(columns.__getitem__, self.keys))]
        problems = [
            k for k in ("unreadable", "missing", "unproven") if set(columns[k].cells) != {"0"}
        ]
        soft = [] if report.bootstrap else list(report.scorer.soft)
        first = ["precision", "recall", SMATCH, "interval", "lead", "p", *soft, "invalid", "graphs"]
        groups = {"Scores": first + problems}
        if report.scorer.subscores:
            groups["Subscores"] = ["macro", *report.scorer.subscores]
        for metric in report.resampled[1:]:
            tests = (f"{metric}_{key}" for key in ("interval", "lead", "p"))
            groups[_METRICS[metric][0]] = [metric, *tests]
        return [
            self._table(title, (columns[key] for key in keys if key in columns))
            for title, keys in groups.items()
        ]

    def by_group(self, key: str) -> Table:
        report, sizes = self.report, +self.report.group_sizes[key]
        columns = [
            Column(key, list(sizes), is_text=True),
            Column("Graphs", [*map(str, sizes.values())]),
        ]
        for label, system in zip(report.labels, report.systems, strict=True):
            columns.append(Column(label, self._numbers(system.tallies[key][g].f1 for g in sizes)))
        return Table(f"Smatch by {key}", columns)

    def _for_programs(self) -> Table:
        columns = self._columns()
        keys = self.keys or [key for key in columns if not key.endswith("interval")]
        names = Column("System", [system.name for system in self.report.systems])
        return Table("Scores", [names, *map(columns.__getitem__, keys)])

    def write(self, out: IO[str], format: str, examples: Examples) -> None:
        report = self.report
        tables = [self._for_programs()] if format == "tsv" else self.main()
        if format == "latex" and not self.keys:
            tables = [table.without_constant_columns() for table in tables]
        if report.scorer.group_by:
            tables.append(self.by_group(report.scorer.group_by))
        if report.scorer.errors and format == "tsv":
            tables += per_system_tables(report, self.decimals)
        elif report.scorer.errors:
            tables += error_tables(report, examples, self.decimals)
        write_tables(out, tables, report.signature, format)


def _p_value(value: float, samples: int) -> str:
    """With N resamples, the lowest possible p-value is 1 / (N + 1)."""
    floor = max(1 / (samples + 1), 0.001)
    return f"{value:.3f}" if value > floor + 1e-12 else f"≤{math.ceil(1000 * floor) / 1000:.3f}"


def write_json(out: IO[str], report: Report, examples: Examples, diff: bool) -> None:
    systems = [_system_json(system) for system in report.systems]
    for index, system in enumerate(report.systems):
        if system.mistakes:
            comparison = examples.head_to_head.get(index)
            systems[index]["errors"] = errors_json(system.mistakes, comparison)
        if diff and system in report.inputs:
            systems[index]["diff"] = list(map(difference_json, examples.worst_of(index)))
    fields = {"signature": report.signature, "baseline": report.names[report.baseline]}
    out.write(json.dumps({**fields, "systems": systems}, indent=2) + "\n")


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
    if system.interval:
        found = {metric: interval._asdict() for metric, interval in system.intervals.items()}
        fields["bootstrap"] = found.pop(SMATCH) | found
    return fields
