"""`amrtool score`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from amrtool.cli import options
from amrtool.cli.console import product, progress, refuse_replacing, say, show_notes
from amrtool.errors import AmrToolError
from amrtool.words import count_of

if TYPE_CHECKING:
    from amrtool.metrics.report import Report


def score(
    gold: Annotated[str, Option(metavar="FILE", show_default=False, help="The reference graphs.")],
    files: options.Files = None,
    format: Annotated[
        Literal["text", "json", "tsv", "markdown", "latex"],
        Option(help="text, json, tsv, markdown or latex."),
    ] = "text",
    breakdown: Annotated[
        bool, Option("--breakdown", help="Add the eight subscores, and macro averages.")
    ] = False,
    oracle: Annotated[
        bool, Option("--oracle", help="Add a row that takes each sentence's best graph.")
    ] = False,
    bootstrap: Annotated[
        int,
        Option(
            min=0,
            max=1_000_000,
            metavar="N",
            show_default=False,
            help="Resample N times, for 95% intervals and a paired test against the first system.",
        ),
    ] = 0,
    seed: options.Seed = 0,
    per_graph: Annotated[
        bool, Option("--per-graph", help="Write a line for each graph, in place of the table.")
    ] = False,
    diff: Annotated[
        bool, Option("--diff", help="Show the missing and extra triples of the worst sentences.")
    ] = False,
    worst: Annotated[
        int, Option(min=1, metavar="N", help="How many sentences --diff and --html show.")
    ] = 10,
    html: Annotated[
        str | None, Option(metavar="FILE", help="Also write a self-contained report page.")
    ] = None,
    fail_under: Annotated[
        float | None,
        Option(min=0, max=100, metavar="F1", help="Give status 1 if any Smatch is below this."),
    ] = None,
    solver: Annotated[
        Literal["exact", "official"],
        Option(help="official runs the smatch package, which is approximate."),
    ] = "exact",
    root_concept: Annotated[
        bool, Option("--root-concept", help="Match roots by concept too, as amr-evaluation does.")
    ] = False,
    ignore_wiki: Annotated[bool, Option("--ignore-wiki", help="Leave :wiki out.")] = False,
    reification: Annotated[
        Literal["keep", "reify", "dereify"], Option(help="Bring both sides to one form first.")
    ] = "keep",
    profile: options.Profile = None,
    ignore: options.Ignore = None,
    pair_by: options.PairBy = None,
    systems: options.Systems = None,
    shard: options.Shard = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Score predictions against gold with exact Smatch.

    Scores run from 0 to 100. A missing or unreadable prediction counts as an empty graph. Reads all
    input before it starts, in flat memory.

    \b
    Examples:
      amrtool score --gold gold.amr parsed.amr
      amrtool score --gold gold.amr preds*.amr \\
        --breakdown --bootstrap 1000
    """
    from amrtool.cli import score_details, score_tables
    from amrtool.cli.inputs import open_pairing, parse_shard, shard_range
    from amrtool.cli.settings import validity_checker
    from amrtool.metrics.conventions import Conventions
    from amrtool.metrics.differences import Worst
    from amrtool.metrics.report import Report
    from amrtool.metrics.scoring import Scorer
    from amrtool.parallel import ordered_map

    show_notes()
    if per_graph and (diff or oracle or bootstrap or format in ("markdown", "latex")):
        raise AmrToolError(
            "--per-graph comes as text, tsv or json, without --diff, --oracle or --bootstrap"
        )
    if diff and format not in ("text", "json"):
        raise AmrToolError("--diff comes as --format text or json")
    refuse_replacing(output, [gold, *(files or "-")], "scores would replace graphs")
    refuse_replacing(html, [gold, *(files or "-"), output], "the page would replace another file")
    if fail_under and fail_under <= 1:
        raise AmrToolError(f"scores run from 0 to 100; give --fail-under {100 * fail_under:g}")
    conventions = Conventions(solver, root_concept, ignore_wiki, reification)
    checker, part = validity_checker(ignore, profile or "default"), parse_shard(shard)
    scorer = Scorer(conventions, checker, breakdown, per_graph and format == "json", seed)

    with product(output) as out, open_pairing(files, gold, pair_by, systems) as pairing:
        report = Report(pairing.names, scorer, oracle, bootstrap)
        lowest = Worst(pairing, conventions, worst)
        rows = shard_range(part, len(pairing))
        scores = ordered_map(scorer, map(pairing.__getitem__, rows), jobs)
        if per_graph and format == "tsv" and part[0] == 1:
            out.write(score_details.per_graph_header(scorer.metrics))
        for sentence in progress(scores, "scoring", len(rows), out if per_graph else None):
            report.add(sentence)
            if diff or html:
                lowest.add(sentence)
            if per_graph:
                out.write(score_details.per_graph_lines(sentence, pairing.names, format))
            for problem in filter(None, (graph.problem for graph in sentence.systems)):
                say(f"{problem} (scored as an empty graph)")
        report.finish()
        if not per_graph:
            score_tables.write_report(out, report, format, lowest if diff else None)
        if html:
            from amrtool.cli.score_page import render_page

            with product(html) as page:
                page.write(render_page(report, lowest))
        out.flush()
    _caution(report, signed=not per_graph and format != "tsv")
    failing = [s for s in report.inputs if s.graphs and s.smatch.f1 < (fail_under or 0) - 1e-9]
    for system in failing:
        say(f"{system.name}: Smatch {system.smatch.f1:.4f} is under {fail_under:g}")
    raise typer.Exit(1 if failing else 0)


def _caution(report: "Report", signed: bool) -> None:
    """Say what a reader of the figures must know."""
    official = report.scorer.conventions.solver == "official"
    if official:
        say("the smatch package climbs hills, so its Smatch is approximate")
    for system in report.inputs:
        if system.has_wiki != report.gold_has_wiki and system.smatch.predicted:
            sides = (system.name, "gold") if system.has_wiki else ("gold", system.name)
            say("{} has :wiki and {} has none; --ignore-wiki leaves it out".format(*sides))
        if system.missing:
            say(f"{system.name}: {count_of(system.missing, 'graph')} missing, scored as empty")
        for metric, count in system.unproven.items():
            if not (official and metric == "smatch"):
                alignments = count_of(count, f"{metric} alignment")
                say(f"{system.name}: {alignments} passed the work limit, and may not be best")
    if not signed:
        say(report.signature)
