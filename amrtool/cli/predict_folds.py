"""`amrtool predict-folds`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from amrtool.cli import options
from amrtool.cli.output import open_output
from amrtool.cli.settings import with_settings
from amrtool.cli.training import with_training_options
from amrtool.models.train.recipe import PARSER
from amrtool.pipelines.train import TrainOptions
from amrtool.pipelines.validation import options_from


@with_training_options(PARSER)
def predict_folds(
    training: TrainOptions,
    *,
    files: options.Files = None,
    work_dir: Annotated[
        Path, Option(metavar="DIR", show_default=False, help="Where finished jobs are kept.")
    ],
    folds: Annotated[int, Option(min=2, metavar="N", help="Parts in each split.")] = 5,
    rounds: Annotated[
        int, Option(min=1, metavar="N", help="How many times to split and predict.")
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
) -> None:
    """Predict gold's sentences with parsers that never saw them.

    This is cross-validation: for each round and fold, a parser is trained on the other folds. Run
    the same command again to resume, or run several copies to share the work.

    \b
    Example:
      amrtool predict-folds gold.amr \\
        --work-dir folds > preds.amr
    """
    from amrtool.pipelines.predict_folds import FoldOptions, run

    settings = options_from(FoldOptions, with_settings(locals()))
    with open_output(output, files) as out:
        out.writelines(map(str, run(files or ["-"], settings, training)))
