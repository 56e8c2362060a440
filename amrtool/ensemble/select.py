"""Choose one candidate for each sentence."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from amrtool.checks.checker import Checker
from amrtool.choices import SelectMethod
from amrtool.corpus.group import Group
from amrtool.corpus.record import PLACEHOLDER, Record
from amrtool.ensemble.outcome import (
    BELOW_AGREEMENT,
    DOUBTED,
    SEEN,
    SEEN_KEY,
    Outcome,
    show_agreement,
)
from amrtool.ensemble.pool import NO_INFO, CandidatePool, SystemInfo
from amrtool.errors import AmrToolError
from amrtool.metrics.scoring import gold_graph

if TYPE_CHECKING:
    from amrtool.ensemble.voter.model import Voter


@dataclass(frozen=True)
class Selector:
    """Call it with a group. Ties go to the earliest input."""

    names: Sequence[str]
    checker: Checker
    method: SelectMethod = "consensus"
    system_info: SystemInfo = NO_INFO
    prefer_valid: bool = True
    field: str = "perplexity"
    highest: bool = False
    min_agreement: float = 0
    voter: "Voter | None" = None
    min_confidence: float = 0

    def __call__(self, group: Group) -> Outcome:
        pool = self.pool(group)
        if not (self.voter and pool.candidates):
            outcome = self.choose(pool, self.merits(pool))
            return Outcome.of(pool, None, [DOUBTED]) if self.min_confidence else outcome
        merits, confidences = self.voter.judge(pool)
        seen = "yes" if self.voter.has_seen(group) else None
        notes = {s: {"confidence": f"{c:.2f}", SEEN_KEY: seen} for s, c in confidences.items()}
        outcome = self.choose(pool, merits, notes)
        if outcome.record and float(outcome.record.metadata["confidence"]) < self.min_confidence:
            return Outcome.of(pool, None, [DOUBTED])
        if seen and outcome.record:
            outcome.events.append(SEEN)
        return outcome

    def pool(self, group: Group) -> CandidatePool:
        return CandidatePool(group, self.checker, self.system_info)

    def merits(self, pool: CandidatePool) -> dict[int, float]:
        """Score each system's candidate; higher is better."""
        if self.method == "field":
            values = {s: self._field(record) for s, record in pool.records.items()}
            if pool.records and not any(value is not None for value in values.values()):
                place = next(iter(pool.records.values())).place()
                raise AmrToolError(
                    f"{place}: no candidate has ::{self.field}; name a key with --field"
                )
            sign = 1 if self.highest else -1
            return {s: -math.inf if value is None else sign * value for s, value in values.items()}
        if self.method == "oracle":
            assert pool.group.gold
            gold = pool.candidate(gold_graph(pool.group.gold))
            return {s: pool.f1(candidate, gold) for s, candidate in pool.candidates.items()}
        if self.method == "smatch-avg":
            return {s: pool.agreement(c, without=s) or 0 for s, c in pool.candidates.items()}
        return {system: -place for place, system in enumerate(pool.ranking)}

    def _field(self, record: Record) -> float | None:
        text = record.metadata.get(self.field)
        try:
            return None if text is None or math.isnan(value := float(text)) else value
        except ValueError:
            place = record.place(record.text.find(f"::{self.field}"))
            raise AmrToolError(f"{place}: ::{self.field} is '{text}', not a number") from None

    def choose(
        self,
        pool: CandidatePool,
        merits: Mapping[int, float],
        notes: Mapping[int, Mapping[str, str | None]] | None = None,
    ) -> Outcome:
        """Take the best candidate, and mark it with its origin and any `notes` on it."""
        group, events = pool.group, []
        ranking = sorted(merits, key=lambda system: -merits[system])
        if -math.inf in merits.values():
            events.append("with a candidate that has no score")
        if ranking:
            winner = ranking[0]
            # The paper's baseline and the oracle are defined without the preference.
            if self.prefer_valid and self.method not in ("smatch-avg", "oracle"):
                winner = next(filter(pool.is_valid, ranking), winner)
        else:
            winner = next((s for s, record in enumerate(group.candidates) if record), 0)
        agreement = pool.reported_agreement(pool.candidates.get(winner))
        if pool.unproven:
            events.append("with an unproven alignment")
        if (agreement or 0) < self.min_agreement:
            return Outcome.of(pool, None, [*events, BELOW_AGREEMENT])
        if not ranking or not pool.is_valid(winner):
            events.append("invalid" if ranking else "with no usable candidate")

        record = pool.records.get(winner) or group.candidates[winner]
        if record is None:  # only gold has this sentence
            assert group.gold
            about = {"id": group.gold.id, "snt": group.gold.sentence, "placeholder": "no candidate"}
            return Outcome.of(pool, Record.of(about, PLACEHOLDER), events)
        metadata = {
            **({} if record.sentence else {"snt": pool.sentence}),
            **(notes or {}).get(winner, {}),
            "selected-by": self.method,
            "selected-from": " ".join(self.names[winner].split()),
            "agreement": show_agreement(agreement),
        }
        if winner in pool.restored:
            metadata["repaired"] = "syntax"
        if winner in pool.fallback:
            metadata["placeholder"] = "a parser's fallback graph"
        return Outcome.of(pool, record.with_metadata(metadata), events)
