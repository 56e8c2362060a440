"""Parse sentences with one or more trained parsers."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from amrtool.corpus.sentences import Sentence
from amrtool.ensemble.outcome import Outcome
from amrtool.errors import AmrToolError
from amrtool.pipelines.extras import require_extra
from amrtool.pipelines.options import ModelOptions
from amrtool.pipelines.validation import require_between

if TYPE_CHECKING:
    from amrtool.models.decode.predict import Predictor

DEFAULT_MODEL = "xfbai/AMRBART-large-finetuned-AMR3.0-AMRParsing-v2"
_log = logging.getLogger(__name__)


@dataclass(kw_only=True)
class PredictOptions(ModelOptions):
    model: Sequence[str] = ()
    beams: int = 3
    n_best: int = 1
    keep_invalid: bool = False
    unconstrained: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("beams", self.beams, 1, 100)
        require_between("n-best", self.n_best, 1, 100)

    def models(self) -> Sequence[str]:
        """Return the parsers. Each is checked first, so that a wrong name wastes no work."""
        require_extra("models")
        from amrtool.models.checkpoint import require_kind

        for name in self.model:
            require_kind(name, "parser")
        return self.model or [_default_model()]


def _default_model() -> str:
    from huggingface_hub import try_to_load_from_cache

    from amrtool.models.checkpoint import require_kind

    if not try_to_load_from_cache(DEFAULT_MODEL, "pytorch_model.bin"):
        _log.warning(f"no --model is given, so {DEFAULT_MODEL} is downloaded: about 1.6 GB, once")
    try:
        require_kind(DEFAULT_MODEL, "parser")
    except AmrToolError as error:
        raise AmrToolError(
            f"cannot get the default parser. On a machine that is online, run `hf download "
            f"{DEFAULT_MODEL} --local-dir bart`, copy that folder, and give --model bart",
            details=[error.args[0]],
        ) from None
    return DEFAULT_MODEL


def predictor_for(name: str, options: PredictOptions) -> "Predictor":
    from amrtool.models.checkpoint import load_parser
    from amrtool.models.decode.predict import Predictor

    parser = load_parser(name, options.hardware(), to_decode=True)
    decoding = options.beams, options.n_best, options.keep_invalid, not options.unconstrained
    return Predictor(parser, options.checker(), *decoding, name)


def run(sentences: Iterable[Sentence], options: PredictOptions) -> Iterator[Outcome]:
    """Each model parses all the sentences in turn, so only one is in memory."""
    models = options.models()
    if len(models) > 1:
        sentences = list(sentences)
    for name in models:
        yield from predictor_for(name, options).predict(sentences)
