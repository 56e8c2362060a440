"""`amrtool format`."""

from typing import Annotated, Any

from typer import Argument, Option

from amrtool.choices import InputFormat, OutputFormat
from amrtool.cli import options
from amrtool.cli.console import progress, say, say_about_record, show_notes
from amrtool.cli.output import open_output
from amrtool.pipelines.validation import options_from
from amrtool.words import count_of


def _key(help: str) -> Any:
    return Option(metavar="K", help=help)


def format(
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE", show_default=False, help="Files, plain or .gz; - is stdin."),
    ] = None,
    source: Annotated[
        InputFormat | None, Option("--from", help="The input's format. [default: detected]")
    ] = None,
    to: Annotated[OutputFormat, Option(help="Indented, a graph a line, or JSON Lines.")] = "penman",
    graph_key: Annotated[
        str | None, _key("The graph's field; * matches several. [default: detected; amr]")
    ] = None,
    sentence_key: Annotated[str | None, _key("The sentence's field. [default: sentence]")] = None,
    id_key: Annotated[str | None, _key("The id's field. [default: id]")] = None,
    indent: Annotated[int, Option(min=0, max=16, metavar="N", help="Spaces for each level.")] = 4,
    strip: Annotated[
        list[str] | None,
        Option(
            metavar="PARTS", help="Leave out wiki, alignments or metadata, separated by commas."
        ),
    ] = None,
    rename_variables: Annotated[
        bool, Option("--rename-variables", help="Name each variable after its concept.")
    ] = False,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Convert JSON Lines, CSV or UMR to PENMAN, and lay graphs out anew.

    Streams. Comments are kept, and no triple changes but with --strip wiki. A record that cannot
    be read is reported, and written as it came.

    \b
    Examples:
      amrtool format answers.jsonl | amrtool check
      amrtool format corpus.amr -o corpus.amr
      amrtool format corpus.amr --to line --strip metadata
    """
    from amrtool.corpus.formats.fields import FieldNames
    from amrtool.pipelines.format import FormatOptions, reads_penman, run

    show_notes()
    parts: list[Any] = ",".join(strip or ()).replace(",", " ").split()
    keys = FieldNames(graph_key, sentence_key, id_key)
    settings = options_from(FormatOptions, locals(), keys=keys, strip=parts)
    is_rewrite = to != "jsonl" and reads_penman(output, source)
    graphs = unreadable = 0
    with open_output(output, files, is_rewrite=is_rewrite) as out:
        for text, problem in progress(run(files or ["-"], settings), "formatting", beside=out):
            out.write(text)
            graphs += 1
            if problem:
                say_about_record(problem)
                unreadable += 1
        out.flush()
    left = f"; {unreadable:,} unreadable, written as they came" if unreadable else ""
    say(f"{count_of(graphs, 'graph')} formatted{left}")
