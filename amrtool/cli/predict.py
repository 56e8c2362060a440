"""`amrtool predict`."""

from typing import Annotated

from typer import Argument, Option

from amrtool.cli import options
from amrtool.cli.console import show_notes
from amrtool.cli.output import open_output
from amrtool.cli.settings import with_settings
from amrtool.pipelines.validation import options_from


def predict(
    model: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A folder or hub name: AMRBART's, amrlib's or your own parser. May be repeated. "
            "[default: AMRBART for AMR 3.0]",
        ),
    ] = None,
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE", help="A sentence on each line, or AMR with ::snt."),
    ] = None,
    paragraphs: Annotated[
        bool, Option("--paragraphs", help="Split running English text into sentences.")
    ] = False,
    beams: options.Beams = 3,
    n_best: Annotated[
        int, Option(min=1, max=100, metavar="N", help="Write up to N graphs for each sentence.")
    ] = 1,
    keep_invalid: options.KeepInvalid = False,
    unconstrained: options.Unconstrained = False,
    ignore: options.Ignore = None,
    device: options.Device = "auto",
    precision: options.Precision = "auto",
    batch_tokens: options.BatchTokens = None,
    output: options.Output = None,
) -> None:
    """Parse sentences into valid graphs, each with its perplexity.

    Sentences are parsed 2,048 at a time. If one cannot be parsed, it gets a placeholder graph.

    \b
    Examples:
      amrtool predict --paragraphs story.txt
      amrtool predict --model a --model b \\
        text.txt | amrtool merge
      amrtool predict --model parser --n-best 5 \\
        text.txt | amrtool merge
    """
    from amrtool.cli.ensembling import write_outcomes
    from amrtool.corpus.folders import all_files
    from amrtool.corpus.paragraphs import read_paragraphs
    from amrtool.corpus.sentences import read_sentences
    from amrtool.pipelines.predict import PredictOptions, run

    show_notes()
    settings = options_from(PredictOptions, with_settings(locals()))
    sentences = (read_paragraphs if paragraphs else read_sentences)(all_files(files or ["-"]))
    with open_output(output, files) as out:
        write_outcomes(out, run(sentences, settings), None, "predicted")
