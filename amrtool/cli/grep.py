"""`amrtool grep`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from amrtool.cli import options
from amrtool.cli.console import in_colour, is_terminal, printable, say
from amrtool.cli.files import sources
from amrtool.cli.output import open_output

if TYPE_CHECKING:
    from amrtool.corpus.pattern import Match
    from amrtool.corpus.record import Record


def grep(
    pattern: Annotated[
        str,
        Argument(metavar="PATTERN", help="A graph, a role or a label. Labels are shell globs."),
    ],
    files: options.Files = None,
    count: Annotated[bool, Option("--count", "-c", help="Print only how many there are.")] = False,
    invert: Annotated[bool, Option("--invert", "-v", help="Take the other records.")] = False,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Write the records that contain a pattern.

    Streams. A repeated variable asks for a re-entrancy, and direction is by meaning, so :ARG0
    also finds :ARG0-of. The status is 1 if there are none.

    \b
    Examples:
      amrtool grep '(p / possible-* :polarity -)' a.amr
      amrtool grep --count :ARG5 corpus.amr
    """
    from amrtool.corpus.pattern import Pattern
    from amrtool.pipelines.grep import GrepOptions, run

    settings = GrepOptions(pattern=Pattern(pattern), invert=invert, jobs=jobs)
    found = 0
    with open_output(output, files, is_report=count) as out:
        is_shown, is_marked = is_terminal(out), in_colour(out)
        for record, match, problem in run(sources(files), settings):
            if problem:
                say(problem)
            if bool(match) != invert:
                found += 1
                if not count:
                    out.write(
                        _shown(record, match if is_marked else None) if is_shown else str(record)
                    )
        if count:
            out.write(f"{found}\n")
    if not found:
        raise Exit(1)


def _shown(record: "Record", match: "Match | None") -> str:
    """Return a record for a terminal: its control characters spelled out, and the match in red."""

    def safe(text: str) -> str:
        return "\n".join(map(printable, text.expandtabs(4).split("\n")))

    spans = []
    if match:
        at, branches = record.positions(), record.graph().branches
        spans += [*map(at.concept, match.nodes), *map(at.role, match.edges)]
        spans += (at.label(edge) for edge in match.edges if isinstance(branches[edge][2], str))
    text, done = "", 0
    for begin, end in sorted(spans):
        text += f"{safe(record.text[done:begin])}\033[1;31m{safe(record.text[begin:end])}\033[0m"
        done = end
    return (text + safe(record.text[done:])).lstrip("\n").rstrip() + "\n\n"
