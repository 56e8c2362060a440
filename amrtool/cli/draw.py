"""`amrtool draw`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from amrtool.cli import options
from amrtool.cli.console import say_about_record, show_notes
from amrtool.cli.files import only, source, sources
from amrtool.cli.output import open_output, require_safe
from amrtool.cli.settings import with_settings
from amrtool.errors import AmrToolError
from amrtool.pipelines.validation import options_from

if TYPE_CHECKING:
    from amrtool.checks.checker import Checker
    from amrtool.pipelines.draw import Subject
    from amrtool.render.picture import Figure

_IMAGES = (".svg", ".png", ".pdf")
_DOT = (".dot", ".gv", ".txt", "")


def draw(
    files: options.Files = None,
    ids: Annotated[
        list[str] | None,
        Option("--id", metavar="ID", help="Draw only this record. May be repeated."),
    ] = None,
    gold: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Mark what is extra (+, bold) and missing (-, dashed)."),
    ] = None,
    caption: Annotated[bool, Option(help="Put the sentence and its id above each graph.")] = True,
    ignore: options.Ignore = None,
    pair_by: options.PairBy = None,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="FILE", help="An .svg, .png or .pdf image, or a .dot file."
        ),
    ] = None,
) -> None:
    """Draw graphs, with their faults and their differences from gold.

    The output is in Graphviz's DOT language, unless -o names an image. Images need the draw extra.

    \b
    Examples:
      amrtool draw corpus.amr --id 7 -o 7.pdf
      amrtool draw parsed.amr --gold gold.amr > all.dot
    """
    from amrtool.pipelines.draw import DrawOptions, run
    from amrtool.render.dot import dot

    show_notes()
    reference = only("gold", gold)
    settings = options_from(
        DrawOptions, with_settings(locals()), gold=source(reference) if reference else None
    )
    figures = _figures(run(sources(files, reference), settings), settings.checker(), caption)
    if output and Path(output).suffix.lower() in _IMAGES:
        require_safe(output, [*(files or ["-"]), reference], is_report=True)
        _write_image(figures, output)
    elif output and Path(output.removesuffix(".gz")).suffix.lower() not in _DOT:
        raise AmrToolError(f"{output}: cannot write this type; use .svg, .png, .pdf or .dot")
    else:
        with open_output(output, files, reference, is_report=True) as out:
            out.writelines(dot(figures))


def _figures(
    subjects: Iterator["Subject"], checker: "Checker", caption: bool
) -> Iterator["Figure"]:
    from amrtool.render.picture import Figure, Picture

    for name, sentence, record, gold in subjects:
        if record.problem:
            say_about_record(record.problem)
        picture = None if record.error else Picture(record, checker, gold)
        about = (name, sentence) if caption else (None, None)
        yield Figure(*about, picture, record.problem)


def _write_image(figures: Iterator["Figure"], output: str) -> None:
    from amrtool.corpus.writing import atomic_bytes
    from amrtool.pipelines.extras import require_extra
    from amrtool.render.image import MAX_FIGURES, MAX_NODES, fits, render

    require_extra("draw")
    few = list(islice(figures, MAX_FIGURES + 1))
    if not fits(few):
        raise AmrToolError(
            f"an image holds {MAX_FIGURES} graphs and {MAX_NODES:,} nodes at most; "
            "choose some with --id or grep, or write DOT"
        )
    with atomic_bytes(output) as stream:
        stream.write(render(few, Path(output).suffix[1:].lower()))
