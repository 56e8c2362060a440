"""Smatch on a development set, in the middle of training."""

from collections.abc import Sequence

import torch

from amrtool.checks.checker import Checker
from amrtool.corpus.group import Group
from amrtool.corpus.sentences import Sentence
from amrtool.metrics.conventions import Conventions
from amrtool.metrics.counts import Counts
from amrtool.metrics.scoring import Scorer
from amrtool.models.decode.predict import Predictor
from amrtool.models.model import Model


def dev_smatch(model: Model, groups: Sequence[Group]) -> float:
    """Score what a parser writes with one beam. Draws no random number."""
    checker = Checker()
    sentences = (Sentence.of(group.gold) for group in groups if group.gold)
    outcomes = Predictor(model, checker, beams=1, keep_invalid=True).predict(sentences)
    scorer, total = Scorer(Conventions(), checker), Counts()
    model.network.eval()
    with torch.autocast(model.hardware.device.type, torch.bfloat16, enabled=model.hardware.bf16):
        for group, outcome in zip(groups, outcomes, strict=True):
            total = total.plus(scorer(Group([outcome.record], group.gold)).systems[0].smatch)
    model.network.train()
    return total.f1
