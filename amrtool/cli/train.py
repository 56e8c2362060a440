"""`amrtool train`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from amrtool.cli import options, training
from amrtool.cli.help import APP_STYLE, Command
from amrtool.errors import AmrToolError
from amrtool.models.train.recipe import DENOISER, ENSEMBLER, PARSER

if TYPE_CHECKING:
    from collections.abc import Iterator

    from amrtool.corpus.group import Group

train = typer.Typer(
    help="""Train a voter, a parser, a denoiser or an ensembler.

    Each reads all its input first. After a kill, a neural run resumes. For several GPUs or
    machines, start it with `torchrun -m amrtool`.

    \b
    Example:
      amrtool train parser gold.amr --out parser
    """,
    **APP_STYLE,
)

Out = Annotated[Path, Option(metavar="DIR", show_default=False, help="The checkpoint to write.")]


def _named(files: list[str] | None) -> list[str]:
    files = files or ["-"]
    if "-" in files and int(os.environ.get("WORLD_SIZE", 1)) > 1:
        raise AmrToolError("several processes cannot share standard input; name the files")
    return files


def _gold_groups(files: list[str] | None) -> "Iterator[Group]":
    from amrtool.corpus.files import read_all
    from amrtool.corpus.group import Group

    return (Group([], record) for record in read_all(_named(files)))


@train.command(cls=Command)
def voter(
    *,
    files: options.Files = None,
    gold: Annotated[
        list[str], Option(metavar="FILE", show_default=False, help="The right graphs.")
    ],
    corpus: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="More gold, with no predictions. May be repeated."),
    ] = None,
    out: Out,
    overwrite: options.Overwrite = False,
    ignore: options.Ignore = None,
    pair_by: options.PairBy = None,
    systems: options.Systems = None,
    jobs: options.Jobs = None,
) -> None:
    """Learn from a development set how often each part of a vote is right.

    Takes about a minute on a CPU, and prints the cross-validated Smatch of each input, the plain
    vote and the voter.

    \b
    Example:
      amrtool train voter dev-preds*.amr \\
        --gold dev.amr --out voter
    """
    from amrtool.cli.console import say, show_notes
    from amrtool.cli.files import only, source, sources
    from amrtool.cli.settings import rule_settings
    from amrtool.pipelines.train_voter import VoterOptions, run

    show_notes()
    settings = VoterOptions(
        out=out,
        corpus=corpus or (),
        overwrite=overwrite,
        **rule_settings(ignore),
        pair_by=pair_by,
        systems=systems,
        jobs=jobs,
    )
    path = only("gold", gold) or ""
    names, found = run(sources(files, path), source(path), settings)
    say(f"cross-validated Smatch, on {found.sentences:,} sentences:")
    rows = [*zip(names, found.inputs, strict=True), ("vote", found.vote), ("voter", found.voter)]
    for name, smatch in rows:
        say(f"  {smatch:6.2f}  {name}")
    if not found.blend.trust:
        say("the voter does not beat the plain vote here, so it will vote plainly")
    elif found.voter < max(found.inputs):
        say("the voter does not beat the best input here")


@train.command(cls=Command)
def parser(
    context: typer.Context,
    *,
    files: options.Files = None,
    out: Out,
    dev: Annotated[
        str | None, Option(metavar="FILE", help="Keep the save of best Smatch on this gold.")
    ] = None,
    overwrite: options.Overwrite = False,
    base: training.Base = PARSER.base,
    epochs: training.Epochs = PARSER.epochs,
    max_steps: training.MaxSteps = None,
    batch_size: training.BatchSize = None,
    batch_tokens: training.BatchTokens = None,
    accumulate: training.Accumulate = None,
    learning_rate: training.LearningRate = PARSER.learning_rate,
    optimizer: training.Optimizer = PARSER.optimizer,
    schedule: training.Schedule = PARSER.schedule,
    warmup_steps: training.WarmupSteps = PARSER.warmup_steps,
    dropout: training.Dropout = PARSER.dropout,
    seed: options.Seed = 0,
    checkpointing: training.Checkpointing = False,
    save_steps: training.SaveSteps = None,
    device: options.Device = "auto",
    precision: training.Precision = "auto",
) -> None:
    """Train a parser on gold graphs with ::snt.

    \b
    Example:
      amrtool train parser gold.amr --dev dev.amr \\
        --base facebook/bart-base --out parser
    """
    with training.settings(context, PARSER) as (recipe, run):
        from amrtool.models.train.run import train

        held_out = list(_gold_groups([dev])) if dev else []
        train("parser", list(_gold_groups(files)), out, recipe, run, held_out)


@train.command(cls=Command)
def denoiser(
    context: typer.Context,
    *,
    files: options.Files = None,
    out: Out,
    overwrite: options.Overwrite = False,
    base: training.Base = DENOISER.base,
    epochs: training.Epochs = DENOISER.epochs,
    max_steps: training.MaxSteps = None,
    batch_size: training.BatchSize = None,
    batch_tokens: training.BatchTokens = None,
    accumulate: training.Accumulate = None,
    learning_rate: training.LearningRate = DENOISER.learning_rate,
    optimizer: training.Optimizer = DENOISER.optimizer,
    schedule: training.Schedule = DENOISER.schedule,
    warmup_steps: training.WarmupSteps = DENOISER.warmup_steps,
    dropout: training.Dropout = DENOISER.dropout,
    seed: options.Seed = 0,
    checkpointing: training.Checkpointing = False,
    save_steps: training.SaveSteps = None,
    device: options.Device = "auto",
    precision: training.Precision = "auto",
) -> None:
    """Pre-train an ensembler to restore masked graphs.

    \b
    Example:
      amrtool train denoiser silver.amr --out pre
    """
    with training.settings(context, DENOISER) as (recipe, run):
        from amrtool.models.train.run import train

        train("denoiser", list(_gold_groups(files)), out, recipe, run)


@train.command(cls=Command)
def ensembler(
    context: typer.Context,
    *,
    files: options.Files = None,
    gold: Annotated[
        list[str], Option(metavar="FILE", show_default=False, help="The graphs to learn.")
    ],
    out: Out,
    with_vote: Annotated[
        bool, Option("--with-vote", help="Give the model the vote merge before the candidates.")
    ] = False,
    pair_by: options.PairBy = None,
    systems: options.Systems = None,
    overwrite: options.Overwrite = False,
    base: training.Base = ENSEMBLER.base,
    epochs: training.Epochs = ENSEMBLER.epochs,
    max_steps: training.MaxSteps = None,
    batch_size: training.BatchSize = None,
    batch_tokens: training.BatchTokens = None,
    accumulate: training.Accumulate = None,
    learning_rate: training.LearningRate = ENSEMBLER.learning_rate,
    optimizer: training.Optimizer = ENSEMBLER.optimizer,
    schedule: training.Schedule = ENSEMBLER.schedule,
    warmup_steps: training.WarmupSteps = ENSEMBLER.warmup_steps,
    dropout: training.Dropout = ENSEMBLER.dropout,
    seed: options.Seed = 0,
    checkpointing: training.Checkpointing = False,
    save_steps: training.SaveSteps = None,
    device: options.Device = "auto",
    precision: training.Precision = "auto",
) -> None:
    """Train an ensembler to write gold from predictions.

    \b
    Example:
      amrtool train ensembler preds.amr \\
        --gold gold.amr --base pre --out ens
    """
    from amrtool.cli.files import only, source, sources
    from amrtool.pairing import Pairing

    path = only("gold", gold) or ""
    with training.settings(context, ENSEMBLER) as (recipe, run):
        from amrtool.models.train.run import train

        with Pairing(sources(_named(files), path), source(path), pair_by, systems) as pairing:
            train("ensembler", pairing, out, recipe, run)
