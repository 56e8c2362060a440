"""Figures in Graphviz's DOT language. No mark relies on colour alone."""

import html
import textwrap
from collections.abc import Iterable, Iterator

from amrtool.checks.view import family, role_number
from amrtool.render.picture import Arrow, Figure, Look, Picture
from amrtool.render.terminal import printable

# The HTML report uses these too.
COLOURS = {"matched": "#000000", "extra": "#1d4ed8", "missing": "#b91c1c", "violation": "#fde047"}

_HEAD = """digraph amr {
  graph [nodesep=0.2 ranksep=0.35 pad=0.04 margin=0]
  node [fontname="Helvetica" fontsize=12 height=0.3 width=0.4 margin="0.06,0.04"]
  edge [fontname="Helvetica" fontsize=10 arrowsize=0.6]
"""
_SHAPES = {"predicate": "box", "concept": "box", "constant": "plaintext"}
_STYLES = {"predicate": ",filled", "concept": ",rounded", "constant": ""}
_SIGNS = {"matched": "", "extra": "+ ", "missing": "− "}
_LINES = {"matched": "solid", "extra": "bold", "missing": "dashed"}
_CAPTION_WIDTH = 80
_LABEL_LENGTH = 200


def dot(figures: Iterable[Figure]) -> Iterator[str]:
    """Yield one graph, with the figures side by side.

    A caption is a node above the root, since Graphviz does not keep edges in order in a cluster.
    """
    yield _HEAD
    for number, figure in enumerate(figures):
        prefix = f"g{number}n"
        caption = textwrap.wrap(printable(figure.sentence or ""), _CAPTION_WIDTH, max_lines=12)
        caption += [f"({figure.id})"] if figure.id else []
        rows = [_cell(line) for line in caption]
        if figure.picture:
            lines = list(_statements(figure.picture, prefix))
            if legend := _legend(figure.picture):
                rows.append(f"<td>{_grid([legend])}</td>")
        else:
            lines = [f'{prefix}0 [shape="note" label=<{_text(figure.problem or "")}>]']
        if rows:
            lines.append(f'caption{number} [shape="plain" label=<{_grid(rows)}>]')
            lines.append(f'caption{number} -> {prefix}0 [style="invis" weight=100]')
        body = "".join(f"    {line}\n" for line in lines)
        yield f"  subgraph figure{number} {{\n{body}  }}\n"
    yield "}\n"


def _text(text: str) -> str:
    """Escape text for an HTML-like label, in which Graphviz also reads backslashes as escapes."""
    text = text[:_LABEL_LENGTH] + "…" if text[_LABEL_LENGTH:] else text
    return html.escape(printable(text), quote=False).replace("\\", "\\\\").replace("]", "&#93;")


def _cell(text: str, colour: str = COLOURS["matched"]) -> str:
    return f'<td><font color="{colour}">{_text(f" {text} ")}</font></td>'


def _marked(standing: str, text: str) -> str:
    return _cell(_SIGNS[standing] + text, COLOURS[standing])


def _violation(text: str) -> str:
    return f'<td bgcolor="{COLOURS["violation"]}">{_text(f" ! {text} ")}</td>'


def _grid(rows: Iterable[str]) -> str:
    cells = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table border="0" cellspacing="0" cellpadding="1">{cells}</table>'


def _legend(picture: Picture) -> str:
    """Explain the marks that occur."""
    looks = [node.look for node in picture.nodes] + [arrow.look for arrow in picture.arrows]
    cells = []
    if picture.gold_root or any(look.standing != "matched" for look in looks):
        cells += [_marked("extra", "extra"), _marked("missing", "missing")]
    if any(look.faults for look in looks):
        cells.append(_violation("breaks a rule"))
    if any(look.share < 1 for look in looks):
        cells.append(_cell("(%) share of the vote"))
    return "".join(cells)


def _attributes(look: Look, text: str, *notes: str) -> str:
    """A part with few votes is paler."""
    colour = COLOURS[look.standing]
    if look.share < 1:
        text += f" ({look.share:.0%})"
        colour = f"gray{round(70 * (1 - look.share))}" if look.standing == "matched" else colour
    rows = [_cell(_SIGNS[look.standing] + text, colour), *notes, *map(_violation, look.faults)]
    return f'label=<{_grid(rows)}> color="{colour}"'


def _operand(arrow: Arrow) -> int:
    """Return the N of `:opN` or `:sntN`, and 0 for another role."""
    return role_number(arrow.role) if family(arrow.role) in (":op", ":snt") else 0


def _statements(picture: Picture, prefix: str) -> Iterator[str]:
    ordered = {arrow.source for arrow in picture.arrows if _operand(arrow) > 1}
    for index, (label, kind, look, rival) in enumerate(picture.nodes):
        notes = [_marked("missing", rival)] if rival else []
        if picture.gold_root and index in (0, picture.gold_root):
            notes.append(_marked("missing" if index else "extra", "root"))
        yield (
            f'{prefix}{index} [{_attributes(look, label, *notes)} shape="{_SHAPES[kind]}" '
            f'style="{_LINES[look.standing]}{_STYLES[kind]}" fillcolor="gray92"'
            f"{'' if index else ' peripheries=2'}{' ordering=out' if index in ordered else ''}]"
        )
    for source, role, target, look, is_tree in sorted(picture.arrows, key=_operand):
        yield (
            f"{prefix}{source} -> {prefix}{target} [{_attributes(look, role)} "
            f'style="{_LINES[look.standing]}" weight={4 if is_tree else 1}]'
        )
