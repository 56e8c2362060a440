"""`amrtool score`."""

from typing import Annotated

import typer
from typer import Option

from amrtool.choices import Solver
from amrtool.cli import options
from amrtool.cli.console import progress, say, show_notes
from amrtool.cli.files import only, source, sources
from amrtool.cli.output import open_output
from amrtool.cli.settings import with_settings
from amrtool.errors import AmrToolError
from amrtool.pipelines.validation import as_percentage, options_from


def score(
    gold: Annotated[
        list[str] | None, Option(metavar="FILE", help="The reference graphs. Required.")
    ] = None,
    files: options.SystemFiles = None,
    format: options.TableFormat = "text",
    decimals: options.Decimals = 2,
    breakdown: Annotated[
        bool, Option("--breakdown", help="Add the eight subscores, and macro averages.")
    ] = False,
    errors: Annotated[
        bool, Option("--errors", help="Compare the systems by role and by common errors.")
    ] = False,
    group_by: Annotated[
        str | None, Option(metavar="KEY", help="Add Smatch by a metadata key of gold, or by size.")
    ] = None,
    metrics: Annotated[
        str, Option(metavar="LIST", show_default=False, help="Add s2match, wwlk or s2match,wwlk.")
    ] = "",
    vectors: Annotated[
        str | None, Option(metavar="FILE", help="Word vectors for --metrics, in GloVe's format.")
    ] = None,
    columns: Annotated[
        str,
        Option(
            metavar="LIST", show_default=False, help="The columns to show, such as smatch,invalid."
        ),
    ] = "",
    common: Annotated[
        bool, Option("--common", help="Score only the sentences that every input has and can read.")
    ] = False,
    oracle: Annotated[
        bool, Option("--oracle", help="Add a row with each sentence's best parse.")
    ] = False,
    bootstrap: Annotated[
        int,
        Option(
            min=0,
            max=1_000_000,
            metavar="N",
            show_default=False,
            help="Resample N times, for 95% intervals and a paired test against the baseline.",
        ),
    ] = 0,
    against: Annotated[
        str | None,
        Option(metavar="NAME", help="The baseline system to compare with. [default: the first]"),
    ] = None,
    seed: options.Seed = 0,
    per_graph: Annotated[
        bool, Option("--per-graph", help="Write a line for each graph, instead of the table.")
    ] = False,
    diff: Annotated[
        bool, Option("--diff", help="Show the missing and extra triples of the worst sentences.")
    ] = False,
    worst: options.Worst = 10,
    every: options.Every = False,
    ids: options.Ids = None,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Also write a report as one HTML page.")
    ] = None,
    fail_under: Annotated[
        float | None,
        Option(
            min=0, max=100, metavar="F1", help="Exit with status 1 if any Smatch is below this."
        ),
    ] = None,
    solver: Annotated[
        Solver,
        Option(help="official runs the smatch package, which is approximate."),
    ] = "exact",
    root_concept: options.RootConcept = False,
    ignore_wiki: options.IgnoreWiki = False,
    reification: options.Reification = "keep",
    profile: options.Profile = None,
    ignore: options.Ignore = None,
    pair_by: options.PairBy = None,
    systems: options.Systems = None,
    shard: options.Shard = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Score predictions against gold with exact Smatch.

    Scores run from 0 to 100. A missing or unreadable prediction counts as an empty graph. All input
    is read before scoring starts.

    \b
    Examples:
      amrtool score --gold gold.amr parsed.amr
      amrtool score --gold gold.amr preds*.amr \\
        --breakdown --bootstrap 1000
    """
    from amrtool.pipelines.score import ScoreOptions, run
    from amrtool.render.scores import ScoreTables, write_json
    from amrtool.render.sentences import per_graph_header, per_graph_lines, write_differences

    if not (reference := only("gold", gold)):
        raise AmrToolError(
            "name the reference with --gold, as in `amrtool score --gold gold.amr parsed.amr`; "
            "to compare annotators, use `amrtool agree`"
        )
    show_notes()
    diff = diff or (bool(every or ids) and not html)
    if columns and (per_graph or format == "json"):
        raise AmrToolError("--columns is for tables, not for json or --per-graph")
    if per_graph and (
        diff or oracle or bootstrap or errors or group_by or format in ("markdown", "latex")
    ):
        raise AmrToolError(
            "--per-graph needs --format text, tsv or json, "
            "without --diff, --oracle, --bootstrap, --errors or --group-by"
        )
    if diff and format not in ("text", "json"):
        raise AmrToolError("--diff needs --format text or json")
    if against and not (bootstrap or errors or html):
        raise AmrToolError("--against needs --bootstrap N, --errors or --html")
    fail_under = as_percentage("fail-under", fail_under or 0)
    settings = options_from(
        ScoreOptions,
        with_settings(locals()),
        alignments=per_graph and format == "json",
        worst=None if every else worst if diff or html else 0,
        metrics=_listed(metrics),
        short_examples=bool(html),
    )

    table = open_output(output, files, reference, vectors, html, is_report=True)
    if html:
        page = open_output(html, files, reference, vectors, is_report=True)
    inputs = sources(files, reference), source(reference)
    with table as out, run(*inputs, settings) as scoring:
        sentences, scores, report, examples, short_examples, changes = scoring
        tables = ScoreTables(report, _listed(columns), decimals)
        if per_graph and format == "tsv" and (shard or "1/").startswith("1/"):
            out.write(per_graph_header(report.scorer.metrics))
        for sentence in progress(scores, "scoring", sentences, out if per_graph else None):
            if per_graph:
                out.write(per_graph_lines(sentence, report.names, format, decimals))
        if format == "json" and not per_graph:
            write_json(out, report, examples, diff)
        elif not per_graph:
            tables.write(out, format, examples)
        if diff and format == "text":
            write_differences(out, report.labels[: len(report.inputs)], examples)
        if diff and every and format == "text":
            from amrtool.render.changes import write_changes

            write_changes(out, changes)
        if short_examples:
            from amrtool.render.page import render_page

            with page as stream:
                stream.write(render_page(tables, examples, short_examples, reference))
        out.flush()
    if per_graph or format == "tsv":
        say(report.signature)
    failing = [s for s in report.inputs if s.graphs and s.smatch.f1 < fail_under - 1e-9]
    for system in failing:
        say(f"{system.name}: Smatch {system.smatch.f1:.4f} is under {fail_under:g}")
    raise typer.Exit(1 if failing else 0)


def _listed(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
