"""`amrtool grep`."""

from typing import Annotated

from typer import Argument, Exit, Option

from amrtool.cli import options
from amrtool.cli.console import say_about_record
from amrtool.cli.files import sources
from amrtool.cli.output import open_output
from amrtool.errors import AmrToolError
from amrtool.render.terminal import in_colour, is_terminal, printable


def grep(
    pattern: Annotated[
        str,
        Argument(metavar="PATTERN", help="A graph, a role or a label. Labels are shell globs."),
    ],
    files: options.Files = None,
    count: Annotated[
        bool, Option("--count", "-c", help="Print only the number of matches.")
    ] = False,
    invert: Annotated[
        bool, Option("--invert", "-v", help="Write the non-matching records.")
    ] = False,
    line_number: Annotated[
        bool, Option("--line-number", "-n", help="Print FILE:LINE: and the line of each match.")
    ] = False,
    names_only: Annotated[
        bool, Option("--files-with-matches", "-l", help="Print only the names of the files.")
    ] = False,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Write the records that contain a pattern.

    Use a variable twice to find a re-entrancy. A role also matches its inverse, so :ARG0 finds
    :ARG0-of. The exit status is 1 if nothing matches. Output starts while the input is being read.

    \b
    Examples:
      amrtool grep '(p / possible-* :polarity -)' a.amr
      amrtool grep --count :ARG5 corpus.amr
    """
    from amrtool.corpus.pattern import Pattern
    from amrtool.pipelines.grep import GrepOptions, run
    from amrtool.render.matches import highlighted, located

    settings = GrepOptions(pattern=Pattern(pattern), invert=invert, jobs=jobs)
    if count + line_number + names_only > 1:
        raise AmrToolError("give only one of -c, -n and -l")
    found, last_file = 0, None
    with open_output(output, files, is_report=count or line_number or names_only) as out:
        is_shown, is_marked = is_terminal(out), in_colour(out)
        for record, match, problem in run(sources(files), settings):
            if problem:
                say_about_record(problem)
            if bool(match) != invert:
                found += 1
                if names_only and record.file != last_file:
                    out.write(f"{printable(record.file)}\n")
                    last_file = record.file
                elif line_number:
                    out.write(located(record, match))
                elif not (count or names_only):
                    out.write(
                        highlighted(record, match if is_marked else None)
                        if is_shown
                        else str(record)
                    )
        if count:
            out.write(f"{found}\n")
    if not found:
        raise Exit(1)
