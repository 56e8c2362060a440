"""Every batch of a training run, as a function of the seed and its number."""

import math
from collections.abc import Sequence
from random import Random

import torch

from amrtool.errors import AmrToolError
from amrtool.models.batching import IGNORED, batches_by_length, mask_for, padded
from amrtool.models.model import Model
from amrtool.models.tokens.linearization import Tokens
from amrtool.models.train.recipe import Recipe
from amrtool.models.train.tasks import Draw, Example, drawn_pairs

Batch = list[tuple[Tokens, Tokens]]


class Batches(torch.utils.data.Dataset[Batch]):
    """All epochs end to end, so that resuming is a matter of skipping to a number."""

    def __init__(
        self, examples: Sequence[Example], model: Model, recipe: Recipe, processes: int
    ) -> None:
        self._examples, self._model, self._recipe = examples, model, recipe
        self._epochs = 1
        self._begin(epoch=0, first=0)
        if not self._batches:
            raise AmrToolError("nothing to train on: no example fits the model")
        self._per_step = recipe.accumulate * processes
        self.steps = recipe.max_steps or math.ceil(
            recipe.epochs * len(self._batches) / self._per_step
        )
        self._epochs = round(len(self) / len(self._batches))

    def __len__(self) -> int:
        return self.steps * self._per_step

    def __getitem__(self, number: int) -> Batch:
        if number < self._first:
            self._begin(epoch=0, first=0)
        while number >= (following := self._first + len(self._batches)):
            self._begin(self._epoch + 1, following)
        return self._batches[number - self._first]

    def _begin(self, epoch: int, first: int) -> None:
        recipe, random = self._recipe, Random(f"{self._recipe.seed}.{epoch}")
        progress = min(1, epoch / max(1, self._epochs - 1))
        pairs = drawn_pairs(self._examples, Draw(self._model, random, progress))
        sizes = [max(len(source), len(graph) + 1) for source, graph in pairs]
        order = random.sample(range(len(pairs)), len(pairs))
        limits = recipe.batch_tokens or math.inf, recipe.batch_size or math.inf
        batches = [[pairs[i] for i in batch] for batch in batches_by_length(order, sizes, *limits)]
        random.shuffle(batches)
        self._epoch: int = epoch
        self._first: int = first
        self._batches: list[Batch] = batches

    def collate(self, batches: list[Batch]) -> dict[str, torch.Tensor]:
        sources, graphs = zip(*(pair for batch in batches for pair in batch), strict=True)
        linearizer = self._model.linearizer
        return {
            "input_ids": padded(sources, linearizer.pad),
            "attention_mask": mask_for(sources),
            "decoder_input_ids": padded([[self._model.start, *g] for g in graphs], linearizer.pad),
            "labels": padded([[*graph, linearizer.end] for graph in graphs], IGNORED),
        }
