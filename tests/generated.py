"""The files that are made from the real commands and rules. `make docs` writes them."""

import inspect
import re

import typer
from typer.completion import get_completion_script

from amrtool import __version__
from amrtool.checks.explain import explain
from amrtool.checks.rules import RULES
from amrtool.cli.main import build_app
from tests.support import ROOT

STATUSES = [
    ("0", "Done."),
    (
        "1",
        "A test failed: check found errors, format --check found changes, a score is below --fail-under, or grep found nothing.",
    ),
    ("2", "Could not run: bad usage, unusable input, no graphs at all, or a crash."),
    ("130, 141, 143", "Interrupted, the output pipe was closed, or terminated."),
]
RULES_PREFACE = """# Rules

`amrtool check --explain RULE` prints any entry of this page, which `make docs` writes.

Rules apply to the graph, not to its layout. Alignment marks (`~e.3`) are ignored, `:r-of` counts as
`:r` in the other direction, and `:domain` between nodes is inverse `:mod`. `:consist-of`, `:prep-on-behalf-of` and
`:prep-out-of` are forward roles. A record that breaks `syntax`, `missing-concept`,
`duplicate-variable` or `limit` has no graph, so no other rule runs on it, and those four cannot
be ignored or waived.

The classes are those of "AMRs Assemble!": i, `:ARG` on non-predicates; ii, `:op` or `:snt` on
predicates; iii, entities; iv, connectors.
"""


def commands(command=None, name="amrtool"):
    command = command or typer.main.get_command(build_app())
    yield name, command
    for word, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {word}")


def parts(name, command):
    """Return a command's usage, paragraphs, examples, and its options or subcommands."""
    context = typer.Context(command, info_name=name, help_option_names=["-h", "--help"])
    prose, examples = inspect.cleandoc(command.help).split("\b")
    paragraphs = [" ".join(text.split()) for text in prose.split("\n\n") if text.strip()]
    if hasattr(command, "commands"):
        rows = [(word, child.help.partition("\n")[0]) for word, child in command.commands.items()]
        rows += [option.get_help_record(context) for option in command.get_params(context)]
    else:
        rows = command.option_rows(context)
    usage = " ".join([name, *command.collect_usage_pieces(context)])
    return usage, paragraphs, [line[2:] for line in examples.strip().split("\n")[1:]], rows


def man_page(name, command):
    def roff(text):
        text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
        return re.sub(r"^\.", r"\\&.", text.replace("`", r"\(ga"))

    def items(rows):
        return [f".TP\n\\fB{roff(term)}\\fR\n{roff(text)}" for term, text in rows]

    usage, paragraphs, examples, rows = parts(name, command)
    page = name.replace(" ", "-")
    others = [other.replace(" ", "-") for other, _ in commands() if other != name]
    lines = [f'.TH {page.upper()} 1 "" "amrtool {__version__}" "User Commands"', ".nh", ".ad l"]
    lines += [".SH NAME", f"{roff(page)} \\- {roff(paragraphs[0].rstrip('.'))}"]
    lines += [".SH SYNOPSIS", roff(usage), ".SH DESCRIPTION", "\n.PP\n".join(map(roff, paragraphs))]
    lines += [".SH COMMANDS AND OPTIONS" if hasattr(command, "commands") else ".SH OPTIONS"]
    lines += [*items(rows), ".SH EXIT STATUS", *items(STATUSES)]
    lines += [".SH EXAMPLES", ".nf", *map(roff, examples), ".fi", ".SH SEE ALSO"]
    lines.append(", ".join(f"\\fB{roff(other)}\\fR(1)" for other in others))
    return "\n".join(lines) + "\n"


def command_reference():
    def table(titles, rows):
        cells = ((f"`{term}`", text) for term, text in rows)
        lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in cells)
        return f"| {titles} |\n|---|---|\n" + "\n".join(f"| {line} |" for line in lines)

    blocks = ["# Commands", "`make docs` writes this page from the commands' own help."]
    blocks.append(table("Status | Meaning", STATUSES))
    for name, command in commands():
        usage, paragraphs, examples, rows = parts(name, command)
        blocks += [f"## {name}", f"`{usage}`", *paragraphs]
        blocks += ["\n".join(f"    {line}" for line in examples), table("Name | Meaning", rows)]
    return "\n\n".join(blocks) + "\n"


def rule_reference():
    blocks = [RULES_PREFACE]
    for title, profile, severity in (
        ("Errors", "default", "error"),
        ("Warnings", "default", "warning"),
        ("The paper profile", "paper", "error"),
    ):
        rules = (r for r in RULES.values() if (r.profile, r.severity) == (profile, severity))
        blocks += [f"## {title}\n", *(explain(rule, 100) for rule in sorted(rules))]
    return "\n".join(blocks)


def completion(shell):
    script = get_completion_script(
        prog_name="amrtool", complete_var="_AMRTOOL_COMPLETE", shell=shell
    )
    if shell == "zsh":  # loaded from fpath, the file is itself the first completion call
        script += '\nif [[ $funcstack[1] == _amrtool ]]; then _amrtool_completion "$@"; fi'
    return script + "\n"


def generated():
    return {
        **{f"man/{name.replace(' ', '-')}.1": man_page(name, each) for name, each in commands()},
        "completions/amrtool.bash": completion("bash"),
        "completions/_amrtool": completion("zsh"),
        "completions/amrtool.fish": completion("fish"),
        "docs/commands.md": command_reference(),
        "docs/rules.md": rule_reference(),
    }


if __name__ == "__main__":
    for path, text in generated().items():
        (ROOT / path).parent.mkdir(exist_ok=True)
        (ROOT / path).write_text(text, "utf-8")
