"""`amrtool predict`."""

from typing import Annotated

from typer import Argument, Option

from amrtool.cli import options
from amrtool.cli.console import show_notes
from amrtool.cli.output import open_output
from amrtool.cli.settings import with_settings
from amrtool.errors import AmrToolError
from amrtool.pipelines.validation import options_from


def predict(
    model: Annotated[
        str | None, Option(metavar="DIR", help="A parser of amrtool's or amrlib's. Required.")
    ] = None,
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE", help="A sentence on each line, or AMR with ::snt."),
    ] = None,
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

    Streams, 2,048 sentences at a time. A sentence that yields nothing gets a marked placeholder.

    \b
    Examples:
      amrtool predict --model parser text.txt
      amrtool predict --model parser --n-best 5 \\
        text.txt | amrtool merge
    """
    if not model:
        raise AmrToolError(
            "give --model DIR. Unpack a parse_xfm parser from "
            "https://github.com/bjascob/amrlib-models, as the README shows under Parsing; "
            "or make one with `amrtool train parser`"
        )
    from amrtool.cli.ensembling import write_outcomes
    from amrtool.corpus.sentences import read_sentences
    from amrtool.pipelines.predict import PredictOptions, run

    show_notes()
    settings = options_from(PredictOptions, with_settings(locals()))
    with open_output(output, files) as out:
        write_outcomes(out, run(read_sentences(files or ["-"]), settings), None, "predicted")
