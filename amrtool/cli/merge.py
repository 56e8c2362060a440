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
            help="The share of the vote that a triple needs. [default: 0.33; graphene: 0.5]",
        ),
    ] = None,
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
    from amrtool.cli.ensembling import system_weights, write_outcomes
    from amrtool.cli.inputs import open_pairing, parse_shard, shard_range
    from amrtool.cli.settings import validity_checker
    from amrtool.ensemble.merge import Merger
    from amrtool.parallel import ordered_map

    show_notes()
    chosen = method or ("assemble" if model else "vote")
    if bool(model) != (chosen == "assemble"):
        raise AmrToolError(f"--method {chosen} {'takes no' if model else 'needs'} --model")
    is_baseline = chosen.startswith("graphene")
    if is_baseline and weights not in ("auto", "equal"):
        raise AmrToolError(f"--method {chosen} takes no --weights")
    if model:
        from amrtool.cli.extra import require_models

        require_models()
        from amrtool.models.assemble import assemble
        from amrtool.models.checkpoint import load
        from amrtool.models.device import choose_device

        ensembler = load(model, "ensembler", choose_device(device, precision, batch_tokens))
    checker, part = validity_checker(ignore), parse_shard(shard)

    with product(output) as out, open_pairing(files, None, pair_by, systems) as pairing:
        shares = None if is_baseline else system_weights(weights, pairing, checker, jobs)
        merger = Merger(checker, chosen, shares, threshold)
        rows = shard_range(part, len(pairing))
        groups = map(pairing.__getitem__, rows)
        outcomes = (
            assemble(groups, merger, ensembler, beams)
            if model
            else ordered_map(merger, groups, jobs)
        )
        write_outcomes(out, outcomes, len(rows), "merged")
