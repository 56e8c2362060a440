"""The perplexity of given graphs: exp of each one's own mean token loss."""

import math
from collections.abc import Sequence
from functools import partial

import torch

from amrtool.models.decode.branch import START, Branch
from amrtool.models.decode.decoder import decoder_for, footprint
from amrtool.models.decode.ranking import log_totals
from amrtool.models.model import AnyModel
from amrtool.models.tokens.linearization import Tokens

Question = tuple[Tokens, Sequence[Tokens]]  # a source, and the graphs to score under it

_WIDTH = 8  # tokens of each graph in a pass


def perplexities(model: AnyModel, questions: Sequence[Question]) -> list[list[float]]:
    """Each source is encoded once, and so is the beginning that its graphs share."""
    sizes = [
        footprint(model, len(source) + sum(map(len, graphs)), len(graphs), _WIDTH * len(graphs))
        for source, graphs in questions
    ]
    return model.hardware.batcher.map(partial(_score, model), questions, sizes)


def _score(model: AnyModel, questions: list[Question]) -> list[list[float]]:
    decoder = decoder_for(model, [source for source, _ in questions])
    owners = [source for source, (_, graphs) in enumerate(questions) for _ in graphs]
    targets = [[model.start, *g, model.linearizer.end] for _, graphs in questions for g in graphs]
    parents, losses = [START] * len(targets), [0.0] * len(targets)
    for done in range(0, max(map(len, targets)) - 1, _WIDTH):
        first_rows: dict[tuple[int, ...], int] = {}
        branches: list[Branch] = []
        wanted: list[tuple[int, int, int]] = []  # a graph, a row of logits, and the token there
        size = 0
        for graph, target in enumerate(targets):
            if following := target[done + 1 : done + 1 + _WIDTH]:
                tokens = target[done : done + len(following)]
                key = (owners[graph], parents[graph], *tokens)
                if key not in first_rows:
                    branches.append(Branch(owners[graph], parents[graph], tokens))
                    first_rows[key], size = size, size + len(tokens)
                wanted += ((graph, row, t) for row, t in enumerate(following, first_rows[key]))
                parents[graph] = wanted[-1][1]
        logits = decoder.read(branches)
        _, rows, chosen = torch.tensor(wanted, device=logits.device).T
        costs = (log_totals(logits)[rows, 0] - logits[rows, chosen]).tolist()
        for (graph, _, _), cost in zip(wanted, costs, strict=True):
            losses[graph] += cost
    means = (loss / (len(target) - 1) for loss, target in zip(losses, targets, strict=True))
    return [[math.exp(min(next(means), 700)) for _ in graphs] for _, graphs in questions]
