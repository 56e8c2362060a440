"""`amrtool select`."""

from typing import Annotated

from typer import Option

from amrtool.choices import SelectMethod
from amrtool.cli import options
from amrtool.cli.console import show_notes
from amrtool.cli.files import only, source, sources
from amrtool.cli.output import open_output
from amrtool.cli.settings import with_settings
from amrtool.pipelines.validation import options_from


def select(
    files: options.SystemFiles = None,
    method: Annotated[
        SelectMethod | None,
        Option(
            help="consensus (the default): highest weighted Smatch against the others. "
            "smatch-avg: the paper's baseline, with no weights or preference for valid graphs. "
            "field: lowest --field. oracle: best against --gold. "
            "voter: best expected Smatch under a trained voter. "
            "avg, zero: lowest perplexity under parsers, or under an ensembler."
        ),
    ] = None,
    model: Annotated[
        list[str] | None,
        Option(metavar="DIR", help="A voter, an ensembler, or a parser (may be repeated)."),
    ] = None,
    field: Annotated[
        str | None, Option(metavar="KEY", help="The metadata key to compare. [default: perplexity]")
    ] = None,
    highest: Annotated[bool, Option("--highest", help="Take the highest --field.")] = False,
    gold: Annotated[
        list[str] | None, Option(metavar="FILE", help="The gold graphs for the oracle.")
    ] = None,
    weights: options.Weights = "auto",
    weights_from: options.WeightsFrom = None,
    prefer_valid: Annotated[
        bool, Option(help="Choose an invalid graph only if none is valid.")
    ] = True,
    min_agreement: options.MinAgreement = 0,
    min_confidence: options.MinConfidence = 0,
    ignore: options.Ignore = None,
    pair_by: options.PairBy = None,
    systems: options.Systems = None,
    device: options.Device = "auto",
    precision: options.Precision = "auto",
    batch_tokens: options.BatchTokens = None,
    shard: options.Shard = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
) -> None:
    """Choose one of several parsers' graphs for each sentence.

    The chosen graph is changed only to restore broken syntax. Its metadata says which system wrote
    it, and how well the systems agree. All input is read before output starts.

    \b
    Examples:
      amrtool select preds*.amr > best.amr
      cat preds*.amr | amrtool select --model ens
      amrtool select preds*.amr --min-agreement 90
    """
    from amrtool.cli.ensembling import write_outcomes
    from amrtool.pipelines.select import SelectOptions, run

    show_notes()
    reference, sample = only("gold", gold), only("weights-from", weights_from)
    settings = options_from(
        SelectOptions,
        with_settings(locals()),
        gold=source(reference) if reference else None,
        weights_from=sample,
    )
    with (
        open_output(output, files, reference, sample) as out,
        run(sources(files, reference or sample), settings) as selected,
    ):
        write_outcomes(out, selected.outcomes, selected.sentences, "selected")
