"""The page of `score --html`: self-contained, with no script."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from html import escape
from importlib.resources import files
from string import Template

from amrtool.corpus.layout import format_graph
from amrtool.corpus.positions import Positions
from amrtool.corpus.record import Record
from amrtool.metrics.comparison import GraphParts
from amrtool.metrics.differences import Difference, Worst
from amrtool.metrics.report import SIZE, Report
from amrtool.pipelines.extras import missing_of
from amrtool.render.image import MAX_FIGURES, fits, render
from amrtool.render.mistakes import Cells, further_tables, group_table
from amrtool.render.picture import Figure, Picture
from amrtool.render.scores import Column, main_tables
from amrtool.render.sentences import heading

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#777777")
_WIDTH, _HEIGHT, _MARGIN = 520, 320, 56
_DRAWN_NODES = 300  # a larger drawing cannot be read


def render_page(report: Report, worst: Worst, columns: Sequence[Column]) -> str:
    template = Template(files(__package__).joinpath("page.html").read_text("utf-8"))
    return template.substitute(
        table="".join(map(_table, [*main_tables(report, columns), *further_tables(report)])),
        signature=escape(report.signature),
        plot=_plot(report),
        sizes=_table(_size_rows(report)),
        worst="\n".join(_worst_sections(report, worst)),
    )


def _table(rows: Cells) -> str:
    def row(cells: list[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{row(rows[0], 'th')}{''.join(row(cells, 'td') for cells in rows[1:])}</table>"


def _size_rows(report: Report) -> Cells:
    rows = group_table(report, SIZE)
    rows[0][:2] = "Nodes in gold", "Sentences"
    return list(map(list, zip(*rows, strict=True)))


def _plot(report: Report) -> str:
    points = [(100 * s.invalid / (s.graphs or 1), s.smatch.f1) for s in report.systems]
    right = 4 * (int(max(x for x, _ in points) * 1.1 / 4) + 1)
    bottom = max(0, int(min(y for _, y in points) - 0.5))
    span = 4 * (int((max(y for _, y in points) + 0.3 - bottom) / 4) + 1)

    def at(x: float, y: float) -> tuple[int, int]:
        across, up = (
            x / right * (_WIDTH - _MARGIN - 20),
            (y - bottom) / span * (_HEIGHT - _MARGIN - 12),
        )
        return round(_MARGIN + across), round(_HEIGHT - _MARGIN - up)

    (x0, y0), (x1, y1) = at(0, bottom), at(right, bottom + span)
    shapes = []
    for tick in range(5):
        share, f1 = right * tick // 4, bottom + span * tick // 4
        x, y = at(share, f1)
        shapes.append(f'<path class="grid" d="M{x} {y0}V{y1}M{x0} {y}H{x1}"/>')
        shapes.append(f'<text x="{x}" y="{y0 + 18}">{share}%</text>')
        shapes.append(f'<text x="{x0 - 18}" y="{y + 4}">{f1}</text>')
    shapes.append(f'<text x="{(x0 + x1) // 2}" y="{y0 + 42}">Invalid graphs</text>')
    shapes.append(f'<text transform="translate(14 {(y0 + y1) // 2}) rotate(-90)">Smatch</text>')
    legend = []
    for index, (name, point) in enumerate(zip(report.short_names, points, strict=True)):
        (x, y), colour = at(*point), _COLOURS[index % len(_COLOURS)]
        title = f"<title>{escape(name)}</title>"
        shapes.append(f'<circle cx="{x}" cy="{y}" r="9" fill="{colour}">{title}</circle>')
        shapes.append(f'<text class="dot" x="{x}" y="{y + 4}">{index + 1}</text>')
        legend.append(f'<li><b style="color:{colour}">●</b> {escape(name)}</li>')
    label = 'role="img" aria-label="Smatch against the share of invalid graphs"'
    svg = f'<svg {label} viewBox="0 0 {_WIDTH} {_HEIGHT}">{"".join(shapes)}</svg>'
    return f"{svg}<ol>{''.join(legend)}</ol>"


def _worst_sections(report: Report, worst: Worst) -> Iterator[str]:
    for index, name in enumerate(report.short_names[: len(report.inputs)]):
        yield f"<details{'' if index else ' open'}><summary>{escape(name)}</summary>"
        differences = list(worst.of(index))
        for place, difference in enumerate(differences):
            score, extra = difference.score, difference.extra
            gold = _marked(difference.missing, "del")
            predicted = _marked(extra, "ins") if extra else escape(score.problem or "missing")
            yield (
                f"<article><h3>{escape(heading(difference))}</h3>"
                f'<p class="sentence" dir="auto">{escape(difference.sentence.sentence or "")}</p>'
                f'<div class="pair"><div><h4>Gold</h4><pre>{gold}</pre>'
                f"</div><div><h4>Prediction</h4><pre>{predicted}</pre></div></div>"
                f"{_drawing(difference, report) if place < MAX_FIGURES else ''}</article>"
            )
        yield "</details>" if differences else "<p>Every graph matches its gold.</p></details>"


def _drawing(difference: Difference, report: Report) -> str:
    """As an image, a drawing can hold nothing that runs."""
    if missing_of("draw") or not difference.extra:
        return ""
    record = Record.of({}, format_graph(difference.extra.graph))
    root_concept = report.scorer.settings.root_concept
    picture = Picture(record, report.scorer.checker, difference.missing.graph, root_concept)
    if not fits(figures := [Figure(None, None, picture)], _DRAWN_NODES):
        return ""
    source = "data:image/svg+xml;base64," + b64encode(render(figures, "svg")).decode()
    return f'<div class="wide"><img alt="The prediction drawn over gold" src="{source}"></div>'


def _marked(unmatched: GraphParts, tag: str) -> str:
    """Write a graph with its unmatched concepts, roles and values marked."""
    graph = unmatched.graph
    text = format_graph(graph, indent=2)
    at = Positions(text, 0, graph)
    spans = [at.variable(-1)] if unmatched.root else []
    spans += map(at.concept, unmatched.nodes)
    spans += (
        (at.role(i)[0], (at.role if graph.opens(i) else at.label)(i)[1]) for i in unmatched.edges
    )
    pieces, done = [], 0
    for start, end in sorted(spans):
        pieces.append(f"{escape(text[done:start])}<{tag}>{escape(text[start:end])}</{tag}>")
        done = end
    return "".join(pieces) + escape(text[done:])
