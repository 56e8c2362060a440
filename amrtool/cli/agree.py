"""`amrtool agree`."""

from typing import Annotated

from typer import Option

from amrtool.cli import options
from amrtool.cli.console import show_notes
from amrtool.cli.files import sources
from amrtool.cli.output import open_output
from amrtool.errors import AmrToolError
from amrtool.pipelines.validation import options_from


def agree(
    files: options.SystemFiles = None,
    format: options.TableFormat = "text",
    decimals: options.Decimals = 2,
    diff: Annotated[
        bool, Option("--diff", help="Show the triples on which they disagree most.")
    ] = False,
    worst: options.Worst = 10,
    every: options.Every = False,
    ids: options.Ids = None,
    root_concept: options.RootConcept = False,
    ignore_wiki: options.IgnoreWiki = False,
    reification: options.Reification = "keep",
    pair_by: options.PairBy = None,
    systems: options.Systems = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Measure how well annotators agree.

    Each file is one annotator. Each pair of annotators gets a Smatch score on the readable
    graphs that both have. To evaluate a parser, use score --gold.

    \b
    Examples:
      amrtool agree ann.amr bo.amr cy.amr
      amrtool agree ann.amr bo.amr --diff
    """
    from amrtool.pipelines.agree import run
    from amrtool.pipelines.score import SmatchOptions
    from amrtool.render.agreement import write_agreement

    show_notes()
    diff = diff or every or bool(ids)
    if diff and format not in ("text", "json"):
        raise AmrToolError("--diff needs --format text or json")
    shown = (None if every else worst) if diff else 0
    settings = options_from(SmatchOptions, locals(), worst=shown)
    with open_output(output, files, is_report=True) as out:
        write_agreement(out, run(sources(files), settings), format, decimals)
