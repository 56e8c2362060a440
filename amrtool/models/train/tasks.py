"""What each kind of model is trained on: the parsing task, and the paper's eight."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from amrtool.models.ensembler_input import fitting
from amrtool.models.model import Kind, Model
from amrtool.models.tokens.linearization import Tokens

MAX_COPIES = 5
_MAX_SPAN = 3


class Example(NamedTuple):
    """`lead` holds the vote merge, where a model is to be given it before the candidates."""

    sentence: Tokens
    graph: Tokens
    candidates: Sequence[Tokens] = ()
    lead: Sequence[Tokens] = ()


class Draw(NamedTuple):
    """One epoch's randomness. `progress` runs from 0 in the first epoch to 1 in the last."""

    model: Model
    random: Random
    progress: float

    def masked(self, tokens: Tokens, share: float) -> Tokens:
        """Hide a share of the tokens, in short spans. Each hidden run becomes one mask token."""
        hidden, left = [False] * len(tokens), round(share * len(tokens))
        starts = list(range(len(tokens)))
        self.random.shuffle(starts)
        while left:
            start = starts.pop()
            for at in range(
                start, min(start + 1 + int(self.random.random() * _MAX_SPAN), len(tokens))
            ):
                if left and not hidden[at]:
                    hidden[at], left = True, left - 1
        mask = self.model.linearizer.ids["mask"]
        shown = (at for at in range(len(tokens)) if not (at and hidden[at] and hidden[at - 1]))
        return [mask if hidden[at] else tokens[at] for at in shown]

    def source(self, sentence: Tokens, graphs: Sequence[Tokens]) -> Tokens | None:
        kept = fitting(self.model, sentence, graphs)
        return self.model.linearizer.source(sentence, kept) if kept else None

    def copies(self, example: Example) -> list[Tokens]:
        return [self.masked(example.graph, 0.55) for _ in range(self.random.randint(2, MAX_COPIES))]

    def predictions(self, example: Example) -> list[Tokens]:
        most = len(example.candidates)
        count = self.random.randint(min(2, most), most)
        return [*example.lead, *self.random.sample(list(example.candidates), count)]


# A task returns an example's input, or None where the example lacks what the task needs.
Task = Callable[[Example, Draw], Tokens | None]


def parse(example: Example, draw: Draw) -> Tokens | None:
    return draw.model.linearizer.source(example.sentence)


def masked_graph(example: Example, draw: Draw) -> Tokens | None:
    return draw.source([], [draw.masked(example.graph, 0.35)])


def sentence_and_masked_graph(example: Example, draw: Draw) -> Tokens | None:
    return draw.source(example.sentence, [draw.masked(example.graph, 0.35)])


def masked_sentence_and_graph(example: Example, draw: Draw) -> Tokens | None:
    share = 0.15 + 0.7 * draw.progress
    return draw.source(draw.masked(example.sentence, share), [draw.masked(example.graph, share)])


def masked_copies(example: Example, draw: Draw) -> Tokens | None:
    return draw.source([], draw.copies(example))


def masked_sentence_and_copies(example: Example, draw: Draw) -> Tokens | None:
    return draw.source(draw.masked(example.sentence, 0.55), draw.copies(example))


def sentence_alone(example: Example, draw: Draw) -> Tokens | None:
    return draw.model.linearizer.source(example.sentence, [None])


def predictions_alone(example: Example, draw: Draw) -> Tokens | None:
    return draw.source([], draw.predictions(example))


def sentence_and_predictions(example: Example, draw: Draw) -> Tokens | None:
    return draw.source(example.sentence, draw.predictions(example))


_WITHOUT_SENTENCE = (masked_graph, masked_copies, predictions_alone)
TASKS: dict[Kind, tuple[Task, ...]] = {
    "parser": (parse,),
    "denoiser": (
        masked_graph,
        sentence_and_masked_graph,
        masked_sentence_and_graph,
        masked_copies,
        masked_sentence_and_copies,
    ),
    "ensembler": (sentence_alone, predictions_alone, sentence_and_predictions),
}


def drawn_pairs(examples: Sequence[Example], draw: Draw) -> list[tuple[Tokens, Tokens]]:
    """Return (input, graph) for each example under each task that applies to it."""
    return [
        (source, example.graph)
        for example in examples
        for task in TASKS[draw.model.manifest["kind"]]
        if (example.sentence or task in _WITHOUT_SENTENCE)
        and (source := task(example, draw))
        and len(source) <= draw.model.source_limit
    ]
