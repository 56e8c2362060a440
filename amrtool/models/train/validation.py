"""Smatch on a development set, in the middle of training."""

from collections.abc import Sequence

import torch

from amrtool.checks.checker import Checker
from amrtool.corpus.group import Group
from amrtool.corpus.sentences import Sentence
from amrtool.metrics.comparison import Comparison
from amrtool.metrics.counts import Counts
from amrtool.models.decode.predict import Predictor
from amrtool.models.model import Model


def dev_smatch(model: Model, groups: Sequence[Group]) -> float:
    """Score what a parser writes with one beam. Draws no random number."""
    golds = [group.gold for group in groups if group.gold]
    predictor, total = Predictor(model, Checker(), beams=1, keep_invalid=True), Counts()
    model.network.eval()
    with torch.autocast(model.hardware.device.type, torch.bfloat16, enabled=model.hardware.bf16):
        for gold, outcome in zip(golds, predictor.predict(map(Sentence.of, golds)), strict=True):
            graph = outcome.record.usable_graph if outcome.record else None
            total = total.plus(Comparison.of(graph, gold.usable_graph, False).counts)
    model.network.train()
    return total.f1
