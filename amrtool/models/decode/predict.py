"""Parse sentences with a trained parser."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from amrtool.checks.checker import Checker
from amrtool.checks.fix.repair import repair
from amrtool.corpus.layout import format_graph
from amrtool.corpus.record import PLACEHOLDER, Record
from amrtool.corpus.sentences import Sentence
from amrtool.ensemble.outcome import Outcome
from amrtool.models.batching import windows
from amrtool.models.decode.beam import Hypothesis, Strategy
from amrtool.models.decode.graphs import OVERRULED, GraphReader
from amrtool.models.decode.search import MARGIN, Prompt, generate
from amrtool.models.model import AnyModel
from amrtool.models.tokens.amrbart import AmrbartLabels, AmrbartLinearizer
from amrtool.models.tokens.amrlib_grammar import AmrlibGrammar
from amrtool.models.tokens.grammar import Grammar, Unconstrained
from amrtool.models.tokens.labels import AnyLabel
from amrtool.models.tokens.linearization import Linearizer
from amrtool.models.tokens.pointer_grammar import PointerGrammar


class Predictor(NamedTuple):
    """With `keep_invalid`, the likeliest graphs stand, whatever rules they break.

    Each record gives `name` as its `::model`.
    """

    model: AnyModel
    checker: Checker
    beams: int = 3
    n_best: int = 1
    keep_invalid: bool = False
    constrained: bool = True
    name: str | None = None

    def predict(self, sentences: Iterable[Sentence]) -> Iterator[Outcome]:
        """Yield up to `n_best` records for each sentence, and never none, in input order."""
        reader, grammar = GraphReader(self.model.linearizer, self.checker), self.grammar()
        strategy = Strategy(
            max(self.beams, self.n_best),
            self.n_best,
            bool if self.keep_invalid else reader.accepts,
            MARGIN if self.constrained and self.n_best == 1 else math.inf,
        )
        for window in windows(sentences):
            prompts = [self._prompt(sentence, grammar) for sentence in window]
            found = iter(generate(self.model, list(filter(None, prompts)), strategy))
            for sentence, prompt in zip(window, prompts, strict=True):
                if prompt:
                    yield from self._outcomes(sentence, next(found), reader)
                else:
                    yield self._placeholder(
                        sentence, "too long" if sentence.text else "no sentence"
                    )

    def grammar(self) -> Grammar:
        linearizer = self.model.linearizer
        if not self.constrained:
            return Unconstrained()
        if isinstance(linearizer, Linearizer):
            return PointerGrammar(linearizer, AnyLabel(linearizer))
        if isinstance(linearizer, AmrbartLinearizer):
            return PointerGrammar(linearizer, AmrbartLabels(linearizer))
        return AmrlibGrammar(linearizer)

    def _prompt(self, sentence: Sentence, grammar: Grammar) -> Prompt | None:
        tokens = self.model.linearizer.sentence(sentence.text)
        source = self.model.linearizer.source(tokens)
        if not tokens or len(source) > self.model.source_limit:
            return None
        # A graph far longer than any in training, for its sentence, is a loop.
        return Prompt(source, 32 + math.ceil(self.model.manifest["growth"] * len(source)), grammar)

    def _outcomes(
        self, sentence: Sentence, hypotheses: list[Hypothesis], reader: GraphReader
    ) -> Iterator[Outcome]:
        ranked = readable = [each for each in hypotheses if reader(each).graph]
        if not readable:
            yield self._placeholder(sentence, "no graph decoded")
        if not self.keep_invalid:
            ranked = sorted(readable, key=lambda each: (not each.ended, not reader(each).valid))
        for rank, hypothesis in enumerate(ranked[: self.n_best], start=1):
            graph, restored, valid = reader(hypothesis)
            assert graph
            repaired_for = ["syntax"] if restored else []
            if not valid and not self.keep_invalid:
                graph, rules = repair(graph, self.checker)
                repaired_for += rules
            passed_over = rank == 1 and hypothesis is not readable[0]
            metadata = sentence.metadata | {
                "model": self.name,
                "perplexity": f"{hypothesis.perplexity:.6f}",
                "rank": str(rank) if self.n_best > 1 else None,
                "fallback": "valid hypothesis" if passed_over else None,
                "truncated": None if hypothesis.ended else "length limit",
                "repaired": ",".join(dict.fromkeys(repaired_for)),
            }
            events = [OVERRULED[ground] for ground in hypothesis.overruled]
            if repaired_for:
                events.append("repaired")
            if passed_over:
                events.append("from a less likely but valid hypothesis")
            yield Outcome(Record.of(metadata, format_graph(graph)), [], events)

    def _placeholder(self, sentence: Sentence, cause: str) -> Outcome:
        metadata = sentence.metadata | {"model": self.name, "placeholder": cause}
        return Outcome(Record.of(metadata, PLACEHOLDER), [], [f"with a placeholder: {cause}"])
