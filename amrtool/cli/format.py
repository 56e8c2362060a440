"""`amrtool format`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from amrtool.choices import InputFormat, OutputFormat
from amrtool.cli import options
from amrtool.cli.console import progress, say, say_about_record, show_notes
from amrtool.cli.output import open_output
from amrtool.corpus.folders import all_files, is_folder
from amrtool.errors import AmrToolError
from amrtool.pipelines.validation import options_from
from amrtool.words import count_of

if TYPE_CHECKING:
    from amrtool.pipelines.format import FormatOptions


def _key(help: str) -> Any:
    return Option(metavar="K", help=help)


def format(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE", show_default=False, help="Files (plain or .gz) or folders; - is stdin."
        ),
    ] = None,
    source: Annotated[
        InputFormat | None, Option("--from", help="The input's format. [default: detected]")
    ] = None,
    to: Annotated[OutputFormat, Option(help="Indented, one line each, or JSON Lines.")] = "penman",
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
    in_place: Annotated[bool, Option("--in-place", help="Rewrite each file that changes.")] = False,
    check: Annotated[
        bool, Option("--check", help="Write nothing; the status is 1 if a file would change.")
    ] = False,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Convert JSON Lines, CSV or UMR to PENMAN, and reformat graphs.

    Comments are kept, and only --strip wiki changes a graph's triples. A record that cannot be
    read is reported and written unchanged. Output starts while the input is still being read.

    \b
    Examples:
      amrtool format answers.jsonl | amrtool check
      amrtool format --in-place corpus/
      amrtool format corpus.amr --to line --strip metadata
    """
    from amrtool.corpus.formats.fields import FieldNames
    from amrtool.pipelines.format import FormatOptions, reads_penman, run

    show_notes()
    parts: list[Any] = ",".join(strip or ()).replace(",", " ").split()
    keys = FieldNames(graph_key, sentence_key, id_key)
    settings = options_from(FormatOptions, locals(), keys=keys, strip=parts)
    is_rewrite = (
        to != "jsonl" and reads_penman(output, source) and not any(map(is_folder, files or ()))
    )
    files = all_files(files or ["-"])
    if in_place or check:
        raise Exit(_reformat_files(files, output, settings, in_place, check))
    graphs = unreadable = 0
    with open_output(output, files, is_rewrite=is_rewrite) as out:
        for text, problem in progress(run(files, settings), "formatting", beside=out):
            out.write(text)
            graphs += 1
            if problem:
                say_about_record(problem)
                unreadable += 1
        out.flush()
    left = f"; {unreadable:,} unreadable, written unchanged" if unreadable else ""
    say(f"{count_of(graphs, 'graph')} formatted{left}")


def _reformat_files(
    files: list[str], output: str | None, settings: "FormatOptions", in_place: bool, check: bool
) -> int:
    """Rewrite or list the files that change, and return the status."""
    from amrtool.cli.in_place import rewritable, rewrite
    from amrtool.corpus.files import read_blocks
    from amrtool.pipelines.format import reads_penman, run

    if in_place and check:
        raise AmrToolError("give --in-place or --check, not both")
    files, changed = rewritable(files, output), 0
    for file in files:
        old = "".join(read_blocks(file))
        if settings.to == "jsonl" or not reads_penman(file, settings.source):
            raise AmrToolError(f"{file}: only PENMAN is rewritten as PENMAN; convert it with -o")
        results = list(run([file], settings))
        for problem in filter(None, (result.problem for result in results)):
            say_about_record(problem)
        if (new := "".join(result.text for result in results)) != old:
            changed += 1
            say(f"{file}: {'would change' if check else 'rewritten'}")
            if in_place:
                rewrite(file, new)
    say(f"{changed:,} of {count_of(len(files), 'file')} {'would change' if check else 'changed'}")
    return int(check and changed > 0)
