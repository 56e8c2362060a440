"""The perplexity of given graphs: exp of each one's own mean token loss."""

import math
from collections.abc import Sequence
from functools import partial

import torch

from amrtool.models.checkpoint import Model
from amrtool.models.decode.decoder import Decoder, mask_for, padded
from amrtool.models.device import in_batches
from amrtool.models.tokens.linearization import Tokens

Question = tuple[Tokens, Sequence[Tokens]]  # a source, and the graphs to score under it

_LOGIT_ROWS = {"cpu": 1024, "mps": 2048, "cuda": 16384}  # tokens whose logits are held at once


def perplexities(model: Model, questions: Sequence[Question]) -> list[list[float]]:
    """Each source is encoded once, however many graphs it has."""
    sizes = [len(source) + len(graphs) * max(map(len, graphs)) for source, graphs in questions]
    return in_batches(partial(_score, model), questions, sizes, model.hardware.batch_tokens)


def _score(model: Model, questions: list[Question]) -> list[list[float]]:
    decoder = Decoder(model, [source for source, _ in questions])
    owners = [row for row, (_, graphs) in enumerate(questions) for _ in graphs]
    targets = [[*graph, model.linearizer.end] for _, graphs in questions for graph in graphs]
    # Longest first, so that the graphs which have ended can be left out of the later passes.
    order = sorted(range(len(targets)), key=lambda index: -len(targets[index]))
    rows = [targets[index] for index in order]
    tokens, mask = (
        padded(rows, model.linearizer.pad, decoder.device),
        mask_for(rows, decoder.device),
    )

    def losses(logits: torch.Tensor, start: int) -> torch.Tensor:
        count, width, _ = logits.shape
        wanted = tokens[:count, start : start + width].reshape(-1, 1)
        size = _LOGIT_ROWS[decoder.device.type] // 16  # slices that stay in the processor's cache
        slices = zip(logits.flatten(0, 1).split(size), wanted.split(size), strict=True)
        gains = [part.log_softmax(-1, dtype=torch.float32).gather(1, ids) for part, ids in slices]
        loss = -torch.cat(gains).view(count, width)
        return (loss * mask[:count, start : start + width]).sum(1)

    # The first pass, on one row for each source, also fills the cache that its graphs share.
    first = decoder.step(torch.full((len(questions), 1), model.start))
    decoder.keep(sources := [owners[index] for index in order])
    totals, done, count = losses(first[sources], 0), 1, len(rows)
    while going := sum(len(row) > done for row in rows):
        if going < count:
            decoder.keep(range(count := going))
        width = min(max(8, _LOGIT_ROWS[decoder.device.type] // count), len(rows[0]) - done)
        totals[:count] += losses(decoder.step(tokens[:count, done - 1 : done - 1 + width]), done)
        done += width
    means = dict(zip(order, (totals / mask.sum(1)).tolist(), strict=True))
    found = (math.exp(min(means[index], 700)) for index in range(len(targets)))
    return [[next(found) for _ in graphs] for _, graphs in questions]
