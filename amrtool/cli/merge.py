"""`amrtool merge`."""

from typing import Annotated

from typer import Option

from amrtool.choices import MergeMethod
from amrtool.cli import options
from amrtool.cli.console import show_notes
from amrtool.cli.files import only, sources
from amrtool.cli.output import open_output
from amrtool.cli.settings import with_settings
from amrtool.pipelines.validation import options_from


def merge(
    files: options.SystemFiles = None,
    method: Annotated[
        MergeMethod | None,
        Option(
            help="vote (the default): the valid graph of best expected Smatch. voter: the same, "
            "with a --model's learned probabilities. assemble: written by a --model. "
            "graphene, graphene-smatch: the paper's "
            "baselines, which keep Graphene's faults and often write invalid graphs."
        ),
    ] = None,
    model: Annotated[str | None, Option(metavar="DIR", help="A voter or an ensembler.")] = None,
    weights: options.Weights = "auto",
    weights_from: options.WeightsFrom = None,
    threshold: Annotated[
        float | None,
        Option(
            min=0.01,
            max=1,
            metavar="X",
            help="The share of the vote that a triple needs. [default: 0.335; graphene: 0.5]",
        ),
    ] = None,
    min_agreement: options.MinAgreement = 0,
    min_confidence: options.MinConfidence = 0,
    support: Annotated[
        bool,
        Option(
            "--support", help="Add each node's and edge's share of the vote, or its probability."
        ),
    ] = False,
    unconstrained: options.Unconstrained = False,
    beams: Annotated[
        int, Option(min=1, metavar="N", help="Beam width for assemble. The paper uses 5.")
    ] = 1,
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
    """Merge several parsers' graphs into one valid graph for each sentence.

    The systems vote on each node and edge. All input is read before output starts.

    \b
    Examples:
      amrtool merge preds*.amr > merged.amr
      cat preds*.amr | amrtool merge --model ens
    """
    from amrtool.cli.ensembling import write_outcomes
    from amrtool.pipelines.merge import MergeOptions, run

    show_notes()
    sample = only("weights-from", weights_from)
    settings = options_from(MergeOptions, with_settings(locals()), weights_from=sample)
    with (
        open_output(output, files, sample) as out,
        run(sources(files, sample), settings) as merged,
    ):
        write_outcomes(out, merged.outcomes, merged.sentences, "merged")
