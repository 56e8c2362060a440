"""`amrtool merge`."""

from typing import Annotated, Literal

from typer import Option

from amrtool.cli import options
from amrtool.cli.console import product, show_notes
from amrtool.errors import AmrToolError


def merge(
    files: options.Files = None,
    method: Annotated[
        Literal["vote", "graphene", "graphene-smatch", "assemble"] | None,
        Option(
            help="vote (the default): the valid graph of best expected Smatch. assemble: written "
            "by a trained --model, and valid too. graphene, graphene-smatch: the paper's "
            "baselines, which keep Graphene's faults and often write invalid graphs."
        ),
    ] = None,
    model: Annotated[str | None, Option(metavar="DIR", help="An ensembler, for assemble.")] = None,
    weights: options.Weights = "auto",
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
    support: Annotated[
        bool, Option("--support", help="Add each node's and edge's share of the vote.")
    ] = False,
    beams: Annotated[
        int, Option(min=1, metavar="N", help="Beams for assemble. The paper has 5; 1 is fastest.")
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

    Reads all input before it starts, in flat memory.

    \b
    Examples:
      amrtool merge preds*.amr > merged.amr
      cat preds*.amr | amrtool merge --model ens
    """
    from amrtool.cli.ensembling import as_percentage, write_outcomes
    from amrtool.cli.inputs import open_pairing, parse_shard, shard_range
    from amrtool.cli.settings import validity_checker
    from amrtool.ensemble.merge import Merger
    from amrtool.ensemble.survey import survey
    from amrtool.ensemble.weights import parse_weights
    from amrtool.parallel import ordered_map

    show_notes()
    chosen = method or ("assemble" if model else "vote")
    if bool(model) != (chosen == "assemble"):
        raise AmrToolError(f"--method {chosen} {'takes no' if model else 'needs'} --model")
    is_baseline = chosen.startswith("graphene")
    if is_baseline and weights not in ("auto", "equal"):
        raise AmrToolError(f"--method {chosen} takes no --weights")
    if support and chosen != "vote":
        raise AmrToolError(f"--method {chosen} takes no --support")
    if model:
        from amrtool.cli.extra import require_models

        require_models()
        from amrtool.models.assemble import assemble
        from amrtool.models.checkpoint import load
        from amrtool.models.device import choose_device

        ensembler = load(model, "ensembler", choose_device(device, precision, batch_tokens))
    checker, part = validity_checker(ignore), parse_shard(shard)

    with product(output) as out, open_pairing(files, None, pair_by, systems) as pairing:
        votes = None if is_baseline else parse_weights(weights)
        electorate, checker = survey(pairing, checker, votes)
        merger = Merger(
            checker, chosen, electorate, threshold, as_percentage(min_agreement), support
        )
        rows = shard_range(part, len(pairing))
        groups = map(pairing.__getitem__, rows)
        outcomes = (
            assemble(groups, merger, ensembler, beams)
            if model
            else ordered_map(merger, groups, jobs)
        )
        write_outcomes(out, outcomes, len(rows), "merged")
