"""A corpus of predictions, each from a parser that never saw its sentence."""

import hashlib
import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from amrtool.checks.checker import Checker
from amrtool.corpus.files import read
from amrtool.corpus.group import Group
from amrtool.corpus.record import Record
from amrtool.corpus.sentences import Sentence, plain_sentence
from amrtool.corpus.writing import atomic_text
from amrtool.errors import AmrToolError
from amrtool.models import checkpoint
from amrtool.models.decode.predict import Predictor
from amrtool.models.train.recipe import Recipe
from amrtool.models.train.run import Run, train
from amrtool.models.train.workspace import claim, fingerprint

Job = tuple[int, int]  # round and fold, both from 1

_log = logging.getLogger(__name__)


def split(sentences: Sequence[str], folds: int, seed: int, round_: int) -> list[int]:
    """Return each sentence's fold. Repeats share one, even if they are tokenized differently.

    The order comes from a hash, so that every machine and Python version gives the same split.
    """
    keys = list(map(plain_sentence, sentences))
    distinct = sorted(
        set(keys), key=lambda k: hashlib.sha256(f"{seed}.{round_}.{k}".encode()).digest()
    )
    if len(distinct) < folds:
        raise AmrToolError(f"{len(distinct)} distinct sentences cannot fill {folds} folds")
    fold_of = {key: place % folds + 1 for place, key in enumerate(distinct)}
    return [fold_of[key] for key in keys]


class Folds:
    """The jobs of one work folder. Any number of processes may share them."""

    def __init__(
        self,
        gold: Sequence[Record],
        work: Path,
        folds: int,
        rounds: int,
        recipe: Recipe,
        beams: int,
        keep_invalid: bool,
        checker: Checker,
        constrained: bool = True,
    ) -> None:
        self.gold, self.work, self.recipe = gold, work, recipe
        self.beams, self.keep_invalid, self.checker = beams, keep_invalid, checker
        self.constrained = constrained
        sentences = [record.sentence or "" for record in gold]
        self.splits = {r: split(sentences, folds, recipe.seed, r) for r in range(1, rounds + 1)}
        # More rounds can be added later, since no round depends on another.
        data = fingerprint((r.id, r.sentence, r.graph_text.split()) for r in gold)
        settings = {"data": data, "folds": folds, "beams": beams, "keep_invalid": keep_invalid}
        settings |= {"ignore": checker.ignored_errors(), **recipe._asdict()}
        stored = claim(work, "folds.json", settings, constrained=constrained)
        if stored.get("constrained", constrained) != constrained:  # 0.1.0 stored none
            raise AmrToolError(f"{work}: holds work begun with another choice of --unconstrained")

    def _path(self, job: Job, ending: str) -> Path:
        return self.work / f"{job[0]}.{job[1]}.{ending}"

    def complete(self, jobs: Sequence[Job], run: Run, keep_models: bool = False) -> None:
        """Do the jobs that nobody else is doing, then wait for the rest."""
        for timeout in (0, -1):
            for job in jobs:
                if not self._path(job, "amr").exists():
                    if timeout:
                        _log.info("waiting for job {}.{}, which another process has".format(*job))
                    with suppress(Timeout), FileLock(self._path(job, "lock"), timeout=timeout):
                        if not self._path(job, "amr").exists():
                            self._do(job, run, keep_models)

    def _do(self, job: Job, run: Run, keep_model: bool) -> None:
        round_, fold = job
        _log.info(f"round {round_}, fold {fold}")
        members = list(zip(self.gold, self.splits[round_], strict=True))
        folder = self._path(job, "parser")
        if not (folder / checkpoint.MANIFEST).exists():
            recipe = self.recipe._replace(seed=(self.recipe.seed + 1000 * round_ + fold) % 2**32)
            train(
                "parser", (Group([], r) for r, own in members if own != fold), folder, recipe, run
            )
        model = checkpoint.load_parser(str(folder), run.hardware, to_decode=True)
        predictor = Predictor(
            model,
            self.checker,
            self.beams,
            keep_invalid=self.keep_invalid,
            constrained=self.constrained,
        )
        with atomic_text(self._path(job, "amr")) as stream:
            for outcome in predictor.predict(Sentence.of(r) for r, own in members if own == fold):
                assert outcome.record
                marks = {"round": str(round_), "fold": str(fold)}
                stream.write(str(outcome.record.with_metadata(marks)))
        if not keep_model:
            shutil.rmtree(folder)

    def predictions(self, jobs: Sequence[Job]) -> Iterator[Record]:
        """Yield finished jobs' records, round after round, each in the gold's order."""
        for round_, folds in self.splits.items():
            files = {fold: read(self._path((r, fold), "amr")) for r, fold in jobs if r == round_}
            for fold in filter(files.__contains__, folds):
                if (record := next(files[fold], None)) is None:
                    raise AmrToolError(
                        f"{self._path((round_, fold), 'amr')}: truncated; delete it and run again"
                    )
                yield record
