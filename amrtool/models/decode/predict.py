"""Parse sentences with a trained parser."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from amrtool.checks.checker import Checker
from amrtool.checks.fix.mend import repair
from amrtool.corpus.layout import format_graph
from amrtool.corpus.record import PLACEHOLDER, Record
from amrtool.corpus.sentences import Sentence
from amrtool.ensemble.outcome import Outcome
from amrtool.models.checkpoint import Model
from amrtool.models.decode.graphs import GraphReader
from amrtool.models.decode.search import Hypothesis, Prompt, generate
from amrtool.models.device import windows


class Predictor(NamedTuple):
    """With `keep_invalid`, the likeliest graphs stand, with only their syntax restored."""

    model: Model
    checker: Checker
    beams: int = 3
    n_best: int = 1
    keep_invalid: bool = False

    def predict(self, sentences: Iterable[Sentence]) -> Iterator[Outcome]:
        """Yield up to `n_best` records for each sentence, and never none, in input order."""
        model, reader = self.model, GraphReader(self.model.linearizer, self.checker)
        accept = bool if self.keep_invalid else reader.accepts
        for window in windows(sentences):
            prompts = {at: p for at, sentence in enumerate(window) if (p := self._prompt(sentence))}
            found = generate(
                model, list(prompts.values()), max(self.beams, self.n_best), self.n_best, accept
            )
            hypotheses = dict(zip(prompts, found, strict=True))
            for at, sentence in enumerate(window):
                readable = [h for h in hypotheses.get(at, ()) if reader(h).graph]
                ranked = (
                    readable
                    if self.keep_invalid
                    else sorted(readable, key=lambda h: not reader(h).valid)
                )
                for rank, hypothesis in enumerate(ranked[: self.n_best], start=1):
                    passed_over = rank == 1 and hypothesis is not readable[0]
                    yield self._outcome(sentence, hypothesis, reader, rank, passed_over)
                if not ranked:
                    cause = (
                        "no graph decoded"
                        if at in prompts
                        else "too long"
                        if sentence.text
                        else "no sentence"
                    )
                    record = Record.of(sentence.metadata | {"placeholder": cause}, PLACEHOLDER)
                    yield Outcome(record, [], [f"with a placeholder: {cause}"])

    def _prompt(self, sentence: Sentence) -> Prompt | None:
        tokens = self.model.linearizer.sentence(sentence.text)
        source = self.model.linearizer.source(tokens)
        if not tokens or len(source) > self.model.source_limit:
            return None
        # A graph far longer than any in training, for its sentence, is a loop.
        limit = 32 + math.ceil(self.model.manifest["growth"] * len(source))
        return Prompt(source, min(limit, self.model.target_limit))

    def _outcome(
        self,
        sentence: Sentence,
        hypothesis: Hypothesis,
        reader: GraphReader,
        rank: int,
        passed_over: bool,
    ) -> Outcome:
        graph, restored, valid = reader(hypothesis)
        assert graph
        record, cured = Record.of({}, format_graph(graph)), ["syntax"] * restored
        if not valid and not self.keep_invalid:
            record, changes = repair(record, self.checker)
            cured += [change.rule for change in changes]
        metadata = sentence.metadata | {
            "perplexity": f"{hypothesis.perplexity:.6f}",
            "rank": str(rank) if self.n_best > 1 else None,
            "fallback": "valid hypothesis" if passed_over else None,
            "truncated": None if hypothesis.ended else "length limit",
            "repaired": ",".join(dict.fromkeys(cured)),
        }
        events = ["repaired"] * bool(cured) + ["cut at the length limit"] * (not hypothesis.ended)
        events += ["from a less likely but valid hypothesis"] * passed_over
        return Outcome(Record.of(metadata, record.text.rstrip()), [], events)
