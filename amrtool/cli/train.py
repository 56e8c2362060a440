"""`amrtool train`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from amrtool.cli import options
from amrtool.cli.console import say, show_notes
from amrtool.cli.files import only, source, sources
from amrtool.cli.help import APP_STYLE, Command
from amrtool.cli.settings import with_settings
from amrtool.cli.training import with_training_options
from amrtool.errors import AmrToolError
from amrtool.models.train.recipe import DENOISER, ENSEMBLER, PARSER
from amrtool.pipelines.train import TrainingJob, TrainOptions, run
from amrtool.pipelines.validation import options_from

train = typer.Typer(
    help="""Train a voter, a parser, a denoiser or an ensembler.

    All input is read before training starts. To resume an interrupted neural model, run the same
    command again. For several GPUs or machines, start it with `torchrun -m amrtool`.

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


@train.command(cls=Command)
def voter(
    *,
    files: options.SystemFiles = None,
    gold: Annotated[list[str], Option(metavar="FILE", show_default=False, help="The gold graphs.")],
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
    """Learn which nodes and edges to keep in a merge.

    Training needs no GPU. It prints the cross-validated Smatch of each system, of the plain vote
    and of the trained voter.

    \b
    Example:
      amrtool train voter dev-preds*.amr \\
        --gold dev.amr --out voter
    """
    from amrtool.pipelines.train_voter import VoterOptions
    from amrtool.pipelines.train_voter import run as train_voter

    show_notes()
    settings = options_from(VoterOptions, with_settings(locals()))
    path = only("gold", gold) or ""
    names, found = train_voter(sources(files, path), source(path), settings)
    say(f"cross-validated Smatch, on {found.sentences:,} sentences:")
    rows = [*zip(names, found.inputs, strict=True), ("vote", found.vote), ("voter", found.voter)]
    for name, smatch in rows:
        say(f"  {smatch:6.2f}  {name}")
    if not found.blend.interpolation:
        say("the voter does not beat the weighted vote here, so it falls back to that vote")
    elif found.voter < max(found.inputs):
        say("the voter does not beat the best input here")


@train.command(cls=Command)
@with_training_options(PARSER)
def parser(
    training: TrainOptions,
    *,
    files: options.Files = None,
    out: Out,
    dev: Annotated[
        str | None, Option(metavar="FILE", help="Keep the model with the best Smatch on this.")
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train a parser on gold graphs with ::snt.

    \b
    Example:
      amrtool train parser gold.amr --dev dev.amr \\
        --base facebook/bart-base --out parser
    """
    held_out = _named([dev]) if dev else []
    run(TrainingJob("parser", _named(files), out, overwrite, dev=held_out), training)


@train.command(cls=Command)
@with_training_options(DENOISER)
def denoiser(
    training: TrainOptions,
    *,
    files: options.Files = None,
    out: Out,
    overwrite: options.Overwrite = False,
) -> None:
    """Pre-train an ensembler to restore masked graphs.

    \b
    Example:
      amrtool train denoiser silver.amr --out pre
    """
    run(TrainingJob("denoiser", _named(files), out, overwrite), training)


@train.command(cls=Command)
@with_training_options(ENSEMBLER)
def ensembler(
    training: TrainOptions,
    *,
    files: options.SystemFiles = None,
    gold: Annotated[list[str], Option(metavar="FILE", show_default=False, help="The gold graphs.")],
    out: Out,
    with_vote: Annotated[
        bool, Option("--with-vote", help="Add the result of the vote to the model's input.")
    ] = False,
    pair_by: options.PairBy = None,
    systems: options.Systems = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Train an ensembler to write gold from predictions.

    \b
    Example:
      amrtool train ensembler preds.amr \\
        --gold gold.amr --base pre --out ens
    """
    path = only("gold", gold) or ""
    training.recipe = training.recipe._replace(with_vote=with_vote)
    inputs = sources(_named(files), path)
    run(TrainingJob("ensembler", inputs, out, overwrite, source(path), pair_by, systems), training)
