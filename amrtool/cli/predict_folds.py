"""`amrtool predict-folds`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from amrtool.cli import options, training
from amrtool.cli.output import open_output
from amrtool.errors import AmrToolError
from amrtool.models.train.recipe import PARSER


def predict_folds(
    context: Context,
    *,
    files: options.Files = None,
    work_dir: Annotated[
        Path, Option(metavar="DIR", show_default=False, help="Where finished jobs are kept.")
    ],
    folds: Annotated[int, Option(min=2, metavar="N", help="Parts in each split.")] = 5,
    rounds: Annotated[
        int, Option(min=1, metavar="N", help="Splits, and so predictions for each sentence.")
    ] = 5,
    only: Annotated[
        str | None,
        Option(metavar="ROUND.FOLD", help="Do one job, such as 1.1, and write only its graphs."),
    ] = None,
    keep_models: Annotated[
        bool, Option("--keep-models", help="Keep each fold's parser in the work folder.")
    ] = False,
    beams: options.Beams = 3,
    keep_invalid: options.KeepInvalid = False,
    unconstrained: options.Unconstrained = False,
    ignore: options.Ignore = None,
    output: options.Output = None,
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
    """Predict gold's sentences with parsers that never saw them.

    For each round and fold, trains a parser on the other folds. Writes once all jobs are done.
    The same command resumes, and several copies of it share the jobs.

    \b
    Example:
      amrtool predict-folds gold.amr \\
        --work-dir folds > preds.amr
    """
    from amrtool.checks.checker import Checker
    from amrtool.cli.settings import rule_settings
    from amrtool.corpus.files import STDIN, read_all

    if "WORLD_SIZE" in os.environ:
        raise AmrToolError("predict-folds does not run under torchrun; start a copy for each GPU")
    jobs = [(r, fold) for r in range(1, rounds + 1) for fold in range(1, folds + 1)]
    if only and not (jobs := [job for job in jobs if "{}.{}".format(*job) == only]):
        raise AmrToolError(f"--only {only}: give ROUND.FOLD, from 1.1 to {rounds}.{folds}")
    destination = open_output(output, files)
    with training.settings(context, PARSER) as (recipe, run):
        from amrtool.models.train.folds import Folds

        gold, checker = list(read_all(files or [STDIN])), Checker(**rule_settings(ignore))
        work = Folds(
            gold, work_dir, folds, rounds, recipe, beams, keep_invalid, checker, not unconstrained
        )
        with destination as out:
            work.complete(jobs, run, keep_models)
            out.writelines(map(str, work.predictions(jobs)))
