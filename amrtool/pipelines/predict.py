"""Parse sentences with a trained parser."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from amrtool.corpus.sentences import Sentence
from amrtool.ensemble.outcome import Outcome
from amrtool.pipelines.extras import require_extra
from amrtool.pipelines.options import ModelOptions
from amrtool.pipelines.validation import require_between


@dataclass(kw_only=True)
class PredictOptions(ModelOptions):
    model: str
    beams: int = 3
    n_best: int = 1
    keep_invalid: bool = False
    unconstrained: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_between("beams", self.beams, 1, 100)
        require_between("n-best", self.n_best, 1, 100)


def run(sentences: Iterable[Sentence], options: PredictOptions) -> Iterator[Outcome]:
    require_extra("models")
    from amrtool.models.checkpoint import load_parser
    from amrtool.models.decode.predict import Predictor

    parser = load_parser(options.model, options.hardware(), to_decode=True)
    decoding = options.beams, options.n_best, options.keep_invalid, not options.unconstrained
    return Predictor(parser, options.checker(), *decoding).predict(sentences)
