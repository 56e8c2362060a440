"""`amrtool check`."""

import os
import sys
from typing import IO, TYPE_CHECKING, Annotated, Literal

import typer
from typer import Option

from amrtool.cli import options
from amrtool.cli.console import progress, say, show_notes
from amrtool.cli.output import open_output
from amrtool.cli.settings import load_settings
from amrtool.corpus.folders import all_files, holds_graphs, is_folder
from amrtool.errors import AmrToolError
from amrtool.pipelines.validation import options_from
from amrtool.words import count_of

if TYPE_CHECKING:
    from amrtool.checks.gate import Gate


def check(
    files: options.Files = None,
    format: Annotated[
        Literal["text", "jsonl", "github", "sarif"], Option(help="The output format.")
    ] = "text",
    emit: Annotated[
        Literal["all", "valid", "invalid"] | None,
        Option(help="Write these graphs to stdout, and findings to stderr."),
    ] = None,
    fix: Annotated[
        bool, Option("--fix", help="Write the graphs, with the fixes that are safe.")
    ] = False,
    unsafe_fixes: Annotated[
        bool, Option("--unsafe-fixes", help="With --fix, restore syntax and repair every error.")
    ] = False,
    in_place: Annotated[
        bool, Option("--in-place", help="With --fix, rewrite each file that changes.")
    ] = False,
    all_warnings: Annotated[
        bool, Option("--all-warnings", help="On a terminal, list warnings instead of their counts.")
    ] = False,
    graphs_only: Annotated[
        bool,
        Option("--skip-other-files", help="Skip named files that a folder would skip, for hooks."),
    ] = False,
    stats: Annotated[bool, Option("--stats", help="Print statistics instead of findings.")] = False,
    group_by: Annotated[
        str | None, Option(metavar="KEY", help="Group --stats by a metadata key, not by file.")
    ] = None,
    consistency: Annotated[
        bool,
        Option(
            "--consistency", help="List repeated sentences and ids, and conflicting annotation."
        ),
    ] = False,
    profile: options.Profile = None,
    select: Annotated[
        list[str] | None,
        Option(
            metavar="RULES",
            autocompletion=options.complete_rule,
            help="Run only these rules. 'errors' and 'warnings' select all of that kind.",
        ),
    ] = None,
    ignore: options.Ignore = None,
    strict: Annotated[
        bool | None, Option("--strict/--no-strict", help="Treat warnings as errors.")
    ] = None,
    max_invalid: Annotated[
        str | None, Option(metavar="N|P%", help="Pass with up to this many invalid graphs.")
    ] = None,
    frames: Annotated[
        list[str] | None,
        Option(metavar="PATH", help="PropBank's XML folder or ISI's frame list. May be repeated."),
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="FILE", help="Report only findings that are not in this file.")
    ] = None,
    update_baseline: Annotated[
        bool, Option("--update-baseline", help="Save the current findings in the baseline.")
    ] = False,
    explain: Annotated[
        str | None,
        Option(
            metavar="RULE", autocompletion=options.complete_rule, help="Explain a rule, or 'all'."
        ),
    ] = None,
    shard: options.Shard = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Find the graphs that break AMR's rules.

    The exit status is 1 if there are errors, except with --emit valid or --emit invalid. Output
    starts while the input is still being read. You can also set rules under [tool.amrtool] in
    pyproject.toml.

    \b
    Examples:
      amrtool check corpus.amr
      amrtool check --emit valid all.amr > valid.amr
      amrtool check --fix --in-place corpus/
      amrtool check --explain repeated-arg
    """
    from amrtool.checks.audit import Verdict, fails
    from amrtool.pipelines.check import CheckOptions, run
    from amrtool.render.findings import WRITERS, RecordWriter, TextWriter

    show_notes()
    emit, stats = emit or ("all" if fix else None), stats or group_by is not None
    if explain:
        with open_output(output, files, is_report=True) as out:
            return _explain(explain, out)
    if consistency:
        from amrtool.pipelines.consistency import run as compare
        from amrtool.render.consistency import write_consistency

        gating = strict or max_invalid or baseline or update_baseline
        if emit or stats or shard or gating or format not in ("text", "jsonl"):
            raise AmrToolError("--consistency takes only --format text or jsonl, and -o")
        with open_output(output, files, is_report=True) as out:
            summary = write_consistency(out, compare(files or ["-"]), format == "jsonl")
        return say(summary)
    if graphs_only and not (files := [f for f in files or () if is_folder(f) or holds_graphs(f)]):
        return None
    fixed_files = None
    if in_place:
        from amrtool.cli.in_place import FixedFiles, rewritable

        if not fix or emit != "all" or shard:
            raise AmrToolError("--in-place needs --fix, and cannot take --emit or --shard")
        files, fixed_files = rewritable(all_files(files or ["-"]), output), FixedFiles()
    given = {name: value for name, value in locals().items() if value is not None}
    settings = options_from(
        CheckOptions, load_settings() | given, keep_all=bool(emit), measure=stats
    )
    results, gate, conventions = run(files or ["-"], settings)

    inputs = [os.fspath(path) for path in (settings.baseline, *settings.frames) if path]
    is_rewrite = fix and emit == "all" and not (shard or any(map(is_folder, files or ())))
    with open_output(output, files, *inputs, is_report=not emit, is_rewrite=is_rewrite) as out:
        report = sys.stderr if emit else out
        if stats:
            from amrtool.render.stats import StatsWriter

        writer = StatsWriter(report, format, group_by) if stats else WRITERS[format](report)
        if isinstance(writer, TextWriter) and not (all_warnings or gate.strict):
            writer.count_warnings_on_a_terminal()
        graphs = RecordWriter(out, verbatim=emit == "all")
        for result, findings in progress(results, "checking", beside=report):
            writer.write(result, findings)
            if fixed_files and isinstance(result, Verdict):
                fixed_files.add(result)
            elif emit and isinstance(result, Verdict):
                if emit != ("valid" if fails(findings, gate.strict) else "invalid"):
                    graphs.write(result.record)
        if fixed_files:
            fixed_files.finish_file()
        writer.close()
        out.flush()
    if not (emit and format in ("jsonl", "sarif")):  # there, stderr is for a program to read
        say(_summary(gate))
        for file, convention in conventions:
            say(
                f"{file}: '{convention.way}' looks like a convention; to declare it, put under "
                f"[tool.amrtool] in pyproject.toml: {convention.setting}"
            )
    is_filter = emit in ("valid", "invalid") and max_invalid is None
    raise typer.Exit(0 if gate.passed or is_filter else 1)


def _summary(gate: "Gate") -> str:
    findings = (count_of(gate.count(severity), severity) for severity in ("error", "warning"))
    parts = [f"{count_of(gate.graphs, 'graph')}, {gate.invalid:,} invalid: {', '.join(findings)}"]
    if gate.changes:
        parts.append(f"{gate.changes:,} fixed")
    if gate.baseline:
        parts.append(f"{gate.baselined:,} in the baseline")
    return "; ".join(parts)


def _explain(names: str, out: IO[str]) -> None:
    from amrtool.checks.checker import rule_names
    from amrtool.checks.explain import explain
    from amrtool.checks.rules import RULES

    wanted = RULES if names == "all" else rule_names([names])
    out.write("\n".join(explain(rule) for name, rule in RULES.items() if name in wanted))
