"""Figures in Graphviz's DOT language. No mark relies on colour alone."""

import textwrap
from collections.abc import Iterable, Iterator

from amrtool.render.picture import Figure, Look, Picture
from amrtool.render.terminal import printable

_HEAD = """digraph amr {
  graph [fontname="Helvetica" fontsize=13 nodesep=0.2 ranksep=0.35 pad=0.15]
  node [fontname="Helvetica" fontsize=12 height=0.3 width=0.4 margin="0.06,0.04"]
  edge [fontname="Helvetica" fontsize=10 arrowsize=0.6]
"""
_SHAPES = {"predicate": "box", "concept": "box", "constant": "plaintext"}
_SIGNS = {"matched": "", "extra": "+ ", "missing": "− "}
_COLOURS = {"matched": "black", "extra": "#c2410c", "missing": "#1d4ed8"}
_LINES = {"matched": "solid", "extra": "bold", "missing": "dashed"}
_CAPTION_WIDTH = 80
_LABEL_LENGTH = 200


def dot(figures: Iterable[Figure]) -> Iterator[str]:
    """Yield one graph, in which each figure is a cluster. Stacking them with Graphviz's `pack`
    would lose the edges' labels."""
    yield _HEAD
    for number, figure in enumerate(figures):
        caption = textwrap.wrap(printable(figure.sentence or ""), _CAPTION_WIDTH, max_lines=12)
        caption += [f"({figure.id})"] if figure.id else []
        lines = [f'graph [label={_text(*caption)} labelloc="b" peripheries=0]']
        if figure.picture:
            lines += _statements(figure.picture, f"g{number}n")
        else:
            lines.append(f'g{number}n0 [shape="note" label={_text(figure.problem or "")}]')
        body = "".join(f"    {line}\n" for line in lines)
        yield f"  subgraph cluster{number} {{\n{body}  }}\n"
    yield "}\n"


def _text(*lines: str) -> str:
    """Graphviz reads backslashes as escapes, and `&` as the start of an entity."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    cut = (line[:_LABEL_LENGTH] + "…" if line[_LABEL_LENGTH:] else line for line in lines)
    return '"' + "\\n".join(printable(line).translate(escapes) for line in cut) + '"'


def _label(look: Look, text: str, *notes: str) -> str:
    doubt = f" ({look.share:.0%})" if look.share < 1 else ""
    lines = [_SIGNS[look.standing] + text + doubt, *notes, *(f"! {rule}" for rule in look.faults)]
    return _text(*(f" {line} " for line in lines))


def _pen(look: Look) -> str:
    """A doubtful part fades."""
    colour = _COLOURS[look.standing]
    if look.standing == "matched":
        colour = "#b91c1c" if look.faults else f"gray{round(70 * (1 - look.share))}"
    return f'color="{colour}" fontcolor="{colour}"'


def _statements(picture: Picture, prefix: str) -> Iterator[str]:
    for index, (label, kind, look, rival) in enumerate(picture.nodes):
        notes = [_SIGNS["missing"] + rival] if rival else []
        if picture.gold_root and index in (0, picture.gold_root):
            notes.append(_SIGNS["missing" if index else "extra"] + "root")
        style = _LINES[look.standing] + {"predicate": ",filled", "concept": ",rounded"}.get(
            kind, ""
        )
        yield (
            f'{prefix}{index} [label={_label(look, label, *notes)} shape="{_SHAPES[kind]}" '
            f'style="{style}" fillcolor="gray92" {_pen(look)}{"" if index else " peripheries=2"}]'
        )
    for source, role, target, look, is_tree in picture.arrows:
        yield (
            f"{prefix}{source} -> {prefix}{target} [label={_label(look, role)} "
            f'style="{_LINES[look.standing]}" weight={4 if is_tree else 1} {_pen(look)}]'
        )
