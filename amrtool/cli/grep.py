"""`amrtool grep`."""

from typing import Annotated

from typer import Argument, Exit, Option

from amrtool.cli import options
from amrtool.cli.console import say_about_record
from amrtool.cli.files import sources
from amrtool.cli.output import open_output
from amrtool.render.terminal import in_colour, is_terminal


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
    from amrtool.render.matches import highlighted

    settings = GrepOptions(pattern=Pattern(pattern), invert=invert, jobs=jobs)
    found = 0
    with open_output(output, files, is_report=count) as out:
        is_shown, is_marked = is_terminal(out), in_colour(out)
        for record, match, problem in run(sources(files), settings):
            if problem:
                say_about_record(problem)
            if bool(match) != invert:
                found += 1
                if not count:
                    out.write(
                        highlighted(record, match if is_marked else None)
                        if is_shown
                        else str(record)
                    )
        if count:
            out.write(f"{found}\n")
    if not found:
        raise Exit(1)
