"""Sentences in, graphs out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace

from amrtool.checks.dialect import STANDARD, Dialect
from amrtool.choices import Precision
from amrtool.corpus.files import FileName
from amrtool.corpus.record import Record
from amrtool.corpus.sentences import Sentence
from amrtool.errors import AmrToolError
from amrtool.pipelines.predict import PredictOptions, predictor_for
from amrtool.pipelines.validation import options_from


class Parser:
    """A model that stays loaded between calls. Without `model`, it is AMRBART's AMR 3.0 parser."""

    def __init__(
        self,
        model: FileName | None = None,
        *,
        beams: int = 3,
        n_best: int = 1,
        keep_invalid: bool = False,
        ignore: Sequence[str] = (),
        dialect: Dialect = STANDARD,
        device: str = "auto",
        precision: Precision = "auto",
        batch_tokens: int | None = None,
    ) -> None:
        options = options_from(PredictOptions, locals(), model=[os.fspath(model)] if model else [])
        self._predictor = predictor_for(options.models()[0], options)

    def predict(self, sentences: Iterable[str]) -> list[Record]:
        """Return the sentences' graphs in order. Their ids count from 1."""
        if isinstance(sentences, str):
            raise AmrToolError("expected a list of sentences, not one string")
        given = (Sentence(" ".join(text.split()), str(n)) for n, text in enumerate(sentences, 1))
        records = filter(None, (outcome.record for outcome in self._predictor.predict(given)))
        return [replace(record, number=number) for number, record in enumerate(records, start=1)]


def predict(sentences: Iterable[str], *, model: FileName | Parser | None = None) -> list[Record]:
    """Parse sentences with a folder, a hub name, or a `Parser` that is already loaded."""
    return (model if isinstance(model, Parser) else Parser(model)).predict(sentences)
