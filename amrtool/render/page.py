"""The page of `score --html`: self-contained, with no script."""

import os
from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

import jinja2

from amrtool.corpus.layout import format_graph
from amrtool.corpus.positions import Positions
from amrtool.corpus.record import Record
from amrtool.metrics.comparison import GraphParts
from amrtool.metrics.differences import Difference, Examples
from amrtool.metrics.report import SIZE, Report
from amrtool.pipelines.extras import missing_of
from amrtool.render.dot import COLOURS
from amrtool.render.image import render
from amrtool.render.mistakes import error_tables
from amrtool.render.picture import Figure, Picture
from amrtool.render.scores import ScoreTables
from amrtool.render.terminal import printable

_DRAWN_NODES = 100  # a larger drawing cannot be read


class Axis(NamedTuple):
    """Five ticks at whole numbers, which leave room around the values."""

    ticks: range

    @classmethod
    def around(cls, low: float, high: float) -> "Axis":
        start = max(0, int(low - 0.3))
        step = min(25, int((1.05 * (high - start) + 0.1) / 4) + 1)
        start = max(0, min(start, 100 - 4 * step))
        return cls(range(start, start + 5 * step, step))

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


def render_page(tables: ScoreTables, examples: Examples, shown: Examples, gold: str) -> str:
    """`examples` are for the tables, and `shown` are the short ones that are shown in full."""
    report = tables.report
    points = [(100 * s.invalid / (s.graphs or 1), s.smatch.f1) for s in report.systems]
    invalid, smatch = zip(*points, strict=True)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.render(
        report=report,
        gold=printable(os.path.basename(os.path.abspath(gold))),
        labels=list(map(printable, report.labels)),
        main=tables.main(),
        groups=[
            tables.by_group(key) for key in dict.fromkeys([report.scorer.group_by or SIZE, SIZE])
        ],
        errors=error_tables(report, examples, tables.decimals) if report.scorer.errors else [],
        points=points,
        x_axis=Axis.around(0, max(invalid)),
        y_axis=Axis.around(min(smatch), max(smatch)),
        examples=shown,
        colours=COLOURS,
        number=lambda value: f"{value:.{tables.decimals}f}",
        pieces=_pieces,
        drawing=lambda difference: _drawing(difference, report),
    )


def _drawing(difference: Difference, report: Report) -> str:
    """Return an SVG image in base 64. As an image, a drawing can hold nothing that runs."""
    _, _, missing, extra, original = difference
    if missing_of("draw") or not (extra and original):
        return ""
    if len(extra.graph.concepts) + len(missing.nodes) > _DRAWN_NODES:
        return ""
    # The graph may have been normalized, so only the rules that its record breaks are shown.
    checker = report.scorer.checker
    checker = checker.without(checker.graph_rules - {f.rule for f in checker.check(original)})
    record = Record.of({}, format_graph(extra.graph))
    picture = Picture(record, checker, missing.graph, report.scorer.settings.root_concept)
    return b64encode(render([Figure(None, None, picture)], "svg")).decode()


def _pieces(unmatched: GraphParts) -> Iterator[tuple[str, bool]]:
    """Yield a graph's text in pieces, each with whether it is unmatched."""
    graph = unmatched.graph
    text = format_graph(graph, indent=2)
    at = Positions(text, 0, graph)
    spans = [at.variable(-1)] if unmatched.root else []
    spans += map(at.concept, unmatched.nodes)
    spans += (
        (at.role(i)[0], (at.role if graph.opens(i) else at.label)(i)[1]) for i in unmatched.edges
    )
    done = 0
    for start, end in sorted(spans):
        yield text[done:start], False
        yield text[start:end], True
        done = end
    yield text[done:], False
