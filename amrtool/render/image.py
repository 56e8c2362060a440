"""Images, which Graphviz lays out and renders."""

import io
from collections.abc import Sequence

from amrtool.render.dot import dot
from amrtool.render.picture import Figure

MAX_FIGURES, MAX_NODES = 50, 3000  # in one image


def fits(figures: Sequence[Figure]) -> bool:
    drawn = sum(len(figure.picture.nodes) for figure in figures if figure.picture)
    return len(figures) <= MAX_FIGURES and drawn <= MAX_NODES


def render(figures: Sequence[Figure], format: str) -> bytes:
    """A PDF has a page for each figure. In other images they stand side by side."""
    if format != "pdf":
        return _render(figures, format)
    import pypdf

    document, stream = pypdf.PdfWriter(), io.BytesIO()
    for figure in figures:
        document.append(io.BytesIO(_render([figure], format)))
    document.write(stream)
    return stream.getvalue()


def _render(figures: Sequence[Figure], format: str) -> bytes:
    import pygraphviz

    image: bytes = pygraphviz.AGraph(string="".join(dot(figures))).draw(format=format, prog="dot")
    return image
