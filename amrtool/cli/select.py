"""`amrtool select`."""

from typing import Annotated, Literal

from typer import Option

from amrtool.cli import options
from amrtool.cli.console import product, show_notes
from amrtool.errors import AmrToolError


def select(
    files: options.Files = None,
    method: Annotated[
        Literal["consensus", "smatch-avg", "field", "oracle", "avg", "zero"] | None,
        Option(
            help="consensus (the default): highest weighted Smatch against the others. "
            "smatch-avg: the paper's baseline, with no weights or preference for valid graphs. "
            "field: lowest --field. oracle: best against --gold. "
            "avg, zero: lowest perplexity under parsers, or under an ensembler."
        ),
    ] = None,
    model: Annotated[
        list[str] | None,
        Option(metavar="DIR", help="A parser (may be repeated) for avg, or an ensembler for zero."),
    ] = None,
    field: Annotated[
        str | None, Option(metavar="KEY", help="The metadata key to go by. [default: perplexity]")
    ] = None,
    highest: Annotated[bool, Option("--highest", help="Take the highest --field.")] = False,
    gold: Annotated[str | None, Option(metavar="FILE", help="The oracle's reference.")] = None,
    weights: options.Weights = "auto",
    prefer_valid: Annotated[
        bool, Option(help="Put every valid candidate before any invalid one.")
    ] = True,
    min_agreement: options.MinAgreement = 0,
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

    The graph is written as it came, marked with its source and agreement. Reads all input before
    it starts, in flat memory.

    \b
    Examples:
      amrtool select preds*.amr > best.amr
      cat preds*.amr | amrtool select --model ens
      amrtool select preds*.amr --min-agreement 90
    """
    from amrtool.cli.ensembling import as_percentage, write_outcomes
    from amrtool.cli.inputs import open_pairing, parse_shard, shard_range
    from amrtool.cli.settings import validity_checker
    from amrtool.ensemble.select import Selector
    from amrtool.ensemble.survey import survey
    from amrtool.ensemble.weights import parse_weights
    from amrtool.parallel import ordered_map

    show_notes()
    if model:
        from amrtool.cli.extra import require_models

        require_models()
        from amrtool.models.device import choose_device
        from amrtool.models.selection import method_for, select_by_perplexity

        method = method or method_for(model)
    chosen = method or ("oracle" if gold else "field" if field or highest else "consensus")
    for option, given, needed in (
        ("--model", model, chosen in ("avg", "zero")),
        ("--gold", gold, chosen == "oracle"),
        ("--field", field or highest or chosen == "field", chosen == "field"),
        (
            "--weights",
            weights not in ("auto", "equal") or chosen == "consensus",
            chosen == "consensus",
        ),
    ):
        if bool(given) != needed:
            raise AmrToolError(f"--method {chosen} {'needs' if needed else 'takes no'} {option}")
    min_agreement = as_percentage(min_agreement)
    checker, part = validity_checker(ignore), parse_shard(shard)

    with product(output) as out, open_pairing(files, gold, pair_by, systems) as pairing:
        votes = parse_weights(weights) if chosen == "consensus" else None
        electorate, checker = survey(pairing, checker, votes)
        choice = (prefer_valid, field or "perplexity", highest, min_agreement)
        selector = Selector(pairing.names, checker.errors_only(), chosen, electorate, *choice)
        rows = shard_range(part, len(pairing))
        if model:
            hardware = choose_device(device, precision, batch_tokens)
            outcomes = select_by_perplexity(pairing, rows, selector, model, hardware)
        else:
            outcomes = ordered_map(selector, map(pairing.__getitem__, rows), jobs)
        write_outcomes(out, outcomes, len(rows), "selected")
