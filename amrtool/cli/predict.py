"""`amrtool predict`."""

from typing import Annotated

from typer import Argument, Option

from amrtool.cli import options
from amrtool.cli.console import show_notes
from amrtool.cli.output import open_output
from amrtool.errors import AmrToolError
from amrtool.pipelines.extras import require_extra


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
    require_extra("models")
    from amrtool.checks.checker import Checker
    from amrtool.cli.ensembling import write_outcomes
    from amrtool.cli.settings import rule_settings
    from amrtool.corpus.files import STDIN
    from amrtool.corpus.sentences import read_sentences
    from amrtool.models.checkpoint import load_parser
    from amrtool.models.decode.predict import Predictor
    from amrtool.models.device import choose_device

    show_notes()
    destination = open_output(output, files)
    checker = Checker(**rule_settings(ignore))
    parser = load_parser(model, choose_device(device, precision, batch_tokens), to_decode=True)
    predictor = Predictor(parser, checker, beams, n_best, keep_invalid, not unconstrained)
    with destination as out:
        write_outcomes(out, predictor.predict(read_sentences(files or [STDIN])), None, "predicted")
