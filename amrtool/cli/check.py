"""`amrtool check`."""

import os
import sys
from typing import IO, TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Option

from amrtool.cli import options
from amrtool.cli.console import product, progress, refuse_replacing, say
from amrtool.cli.settings import load_settings
from amrtool.errors import AmrToolError
from amrtool.words import count_of

if TYPE_CHECKING:
    from amrtool.checks.checker import Checker
    from amrtool.checks.gate import Gate


def check(
    files: options.Files = None,
    format: Annotated[
        Literal["text", "jsonl", "github", "sarif"], Option(help="How to write findings.")
    ] = "text",
    emit: Annotated[
        Literal["all", "valid", "invalid"] | None,
        Option(help="Write these graphs to stdout, and findings to stderr."),
    ] = None,
    fix: Annotated[
        bool, Option("--fix", help="Write the graphs with fixes that keep their meaning.")
    ] = False,
    unsafe_fixes: Annotated[
        bool, Option("--unsafe-fixes", help="With --fix, restore syntax and repair every error.")
    ] = False,
    stats: Annotated[bool, Option("--stats", help="Print figures in place of findings.")] = False,
    group_by: Annotated[
        str | None, Option(metavar="KEY", help="Give --stats by a metadata key, not by file.")
    ] = None,
    profile: options.Profile = None,
    select: Annotated[
        list[str] | None,
        Option(
            metavar="RULES",
            autocompletion=options.complete_rule,
            help="Run only these rules. 'errors' and 'warnings' name whole tiers.",
        ),
    ] = None,
    ignore: options.Ignore = None,
    strict: Annotated[
        bool | None, Option("--strict/--no-strict", help="Let warnings make a graph invalid.")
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
        bool, Option("--update-baseline", help="Write all of today's findings to the baseline.")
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

    Streams. The status is 1 when errors remain, except as a filter (--emit valid or invalid).
    Rule settings can also stand in [tool.amrtool] of pyproject.toml.

    \b
    Examples:
      amrtool check corpus.amr
      amrtool check --emit valid all.amr > valid.amr
      amrtool check --fix corpus.amr -o corpus.amr
      amrtool check --explain repeated-arg
    """
    from amrtool.checks.audit import Auditor, Verdict, fails
    from amrtool.cli.findings import WRITERS, RecordWriter
    from amrtool.cli.inputs import parse_shard, shard_records
    from amrtool.corpus.files import STDIN, read_all

    if explain:
        with product(output) as out:
            return _explain(explain, out)
    if unsafe_fixes and not fix:
        raise AmrToolError("--unsafe-fixes goes with --fix")
    if update_baseline and shard:
        raise AmrToolError("--update-baseline needs the whole corpus, not a --shard")
    emit, stats = emit or ("all" if fix else None), stats or group_by is not None
    if not emit:
        refuse_replacing(
            output, files or [STDIN], "findings would replace graphs; add --fix or --emit"
        )
    given = {
        "select": select,
        "ignore": ignore,
        "profile": profile,
        "frames": frames,
        "strict": strict,
        "max-invalid": max_invalid,
        "baseline": baseline,
    }
    settings = load_settings() | {key: value for key, value in given.items() if value is not None}
    if fix and settings.get("profile") == "paper":
        raise AmrToolError("the paper profile has no fixes; it is for comparing with the paper")
    gate = _gate(settings, update_baseline)
    auditor = Auditor(
        _checker(settings), ("unsafe" if unsafe_fixes else "safe") if fix else None, stats
    )
    records = shard_records(read_all(files or [STDIN]), parse_shard(shard))

    with product(output) as out:
        report = sys.stderr if emit else out
        if stats:
            from amrtool.cli.stats import StatsWriter

        writer = StatsWriter(report, format, group_by) if stats else WRITERS[format](report)
        graphs = RecordWriter(out, verbatim=emit == "all")
        for result in progress(auditor.audit(records, jobs), "checking", beside=report):
            writer.write(result, gate.admit(result))
            if emit and isinstance(result, Verdict):
                if emit != ("valid" if fails(result.findings, gate.strict) else "invalid"):
                    graphs.write(result.record)
        writer.close()
        out.flush()
    if gate.baseline and update_baseline:
        gate.baseline.save(str(settings["baseline"]))
    if not (emit and format in ("jsonl", "sarif")):  # there, stderr is for a program to read
        say(_summary(gate))
    is_filter = emit in ("valid", "invalid") and max_invalid is None
    raise typer.Exit(0 if gate.passed or is_filter else 1)


def _checker(settings: dict[str, Any]) -> "Checker":
    from amrtool.checks.checker import Checker

    frames = None
    if settings.get("frames"):
        from amrtool.checks.frames import read_frames

        frames = read_frames(settings["frames"])
    rules = settings.get("select", ()), settings.get("ignore", ())
    return Checker(settings.get("profile", "default"), *rules, frames)


def _gate(settings: dict[str, Any], update: bool) -> "Gate":
    from amrtool.checks.gate import Gate

    known = None
    if path := settings.get("baseline"):
        from amrtool.checks.baseline import Baseline

        if not update or (os.path.exists(path) and os.path.getsize(path)):
            known = Baseline.load(path)  # also so that nothing else is ever overwritten
        known = Baseline() if update else known
    elif update:
        raise AmrToolError("--update-baseline goes with --baseline FILE")
    return Gate(settings.get("strict", False), str(settings.get("max-invalid", 0)), known, update)


def _summary(gate: "Gate") -> str:
    findings = (count_of(gate.severities[severity], severity) for severity in ("error", "warning"))
    parts = [f"{count_of(gate.graphs, 'graph')}, {gate.invalid:,} invalid: {', '.join(findings)}"]
    parts += [f"{gate.changes:,} fixed"] * (gate.changes > 0)
    parts += [f"{gate.excused:,} in the baseline"] * (gate.baseline is not None)
    return "; ".join(parts)


def _explain(names: str, out: IO[str]) -> None:
    from amrtool.checks.checker import rule_names
    from amrtool.checks.explain import explain
    from amrtool.checks.rules import RULES

    wanted = RULES if names == "all" else rule_names([names])
    out.write("\n".join(explain(rule) for name, rule in RULES.items() if name in wanted))
