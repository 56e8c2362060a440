"""Describe each part of a union graph: by its votes, its place, and the sentence."""

from collections import defaultdict
from collections.abc import Sequence
from math import nan
from typing import NamedTuple

from amrtool.corpus.graph import is_predicate, lemma
from amrtool.ensemble.vote.result import VoteCount
from amrtool.ensemble.vote.tally import Part
from amrtool.ensemble.voter.keys import STEM, WordIndex, keys_of
from amrtool.metrics.triples import Triple

SENTENCE_COLUMNS = 11  # the last of a row
_FAMILIES = (":arg", ":op", ":mod", ":name", ":snt")


class Description(NamedTuple):
    """For each part in the tally's order, a row of numbers and a row of keys; "" for no key."""

    rows: list[list[float]]
    keys: list[list[str]]


class Describer:
    def __init__(self, count: VoteCount, order: Sequence[int], weighted: bool) -> None:
        """`order[s]` is the trained system that input s is."""
        pool, tally, self.placements = count
        self.tally, self.sentence = tally, WordIndex(pool.sentence)
        ranks = {candidate: rank for rank, (candidate, _) in enumerate(pool.distinct)}
        self.ballots = {s: tally.ballots[ranks[c]].parts for s, c in pool.candidates.items()}
        self.agreements = {s: pool.agreement(c) or 0 for s, c in pool.candidates.items()}
        self.sizes = {s: candidate.triples.nodes for s, candidate in pool.candidates.items()}
        self.systems = sorted(range(len(order)), key=order.__getitem__)
        self.most = max(self.sizes.values())
        self.supporters = {
            part: [system for system, own in self.ballots.items() if own & part.bit]
            for part in tally.parts
        }
        weights = pool.weights if weighted else dict.fromkeys(self.ballots, 1.0)
        self.shares = {
            part: sum(map(weights.__getitem__, own)) / sum(weights.values())
            for part, own in self.supporters.items()
        }
        self.totals: defaultdict[object, float] = defaultdict(float)
        self.rivals: defaultdict[object, list[float]] = defaultdict(list)
        self.concepts: dict[int, Part] = {}
        for part, share in sorted(self.shares.items(), key=lambda item: -item[1]):
            if part.is_concept:
                self.concepts.setdefault(part.source, part)
            for group in self._groups(part):
                self.totals[group] += share
                self.rivals[group].append(share)
        self.names = self._names()
        self.matches = {
            node: self.sentence.find(self.names.get(node) or concept.value or "")
            for node, concept in self.concepts.items()
        }

    @staticmethod
    def _groups(part: Part) -> tuple[object, ...]:
        """Name three sets of parts that a part competes with."""
        if part.is_concept:
            word = lemma(part.value or "")
            return part.source, (part.source, word), word[:STEM]
        role = part.source, part.relation
        if part.value is not None:
            return role, (part.relation, part.value), ("value", part.value)
        return role, (min(part.source, part.target), max(part.source, part.target)), ~part.target

    def _names(self) -> dict[int, str]:
        """Return the likeliest first word of each name, for its node and for its entity's."""
        parts = sorted(self.shares, key=self.shares.__getitem__)
        names = {p.source: p.value for p in parts if p.relation == ":op1" and p.value}
        owners = (p for p in parts if p.relation == ":name" and p.target in names)
        return names | {part.source: names[part.target] for part in owners}

    def describe(self) -> Description:
        whole = [
            sum(self.agreements.values()) / len(self.ballots),
            sum(self.sizes.values()) / len(self.ballots),
            len(self.concepts) / self.most,
        ]
        rows = [
            [*self._votes(part), *self._place(part), *whole, *self._words(part)]
            for part in self.tally.parts
        ]
        return Description(rows, self._keys())

    def _votes(self, part: Part) -> list[float]:
        share, supporters = self.shares[part], self.supporters[part]
        row = [share, part.share]
        # A system with no candidate here is taken to go with the others.
        row += (s in supporters if s in self.ballots else share for s in self.systems)
        row.append(
            max(map(self.agreements.__getitem__, supporters)) - max(self.agreements.values())
        )
        row.append(sum(map(self.sizes.__getitem__, supporters)) / len(supporters) / self.most)
        for group in self._groups(part):
            best, second, *_ = *self.rivals[group], 0
            row += self.totals[group] - share, second if best == share else best
        return row

    def _place(self, part: Part) -> list[float]:
        source, target = self.concepts[part.source], self.concepts[part.target]
        family = next((n for n, name in enumerate(_FAMILIES) if part.relation.startswith(name)), 5)
        held = self.totals[part.source], self.totals[part.target]
        is_link = part.value is None
        return [
            0 if part.is_concept else 1 if is_link else 2 if part.is_edge else 3,
            family,
            is_link and not part.opens,
            is_link and part.branch[0] != part.source,
            *held,
            self.shares[part] / min(held),
            self.shares[source],
            self.shares[target],
            is_predicate(part.value or "" if part.is_concept else source.value or ""),
            is_predicate(target.value or ""),
            self.tally.outgoing[part.source].bit_count(),
            self.tally.attachments[part.target].bit_count(),
            self.tally.attachments[part.source].bit_count(),
            min(part.source / self.most, 1),
        ]

    def _words(self, part: Part) -> list[float]:
        sentence = self.sentence
        if not sentence.words:
            return [nan] * SENTENCE_COLUMNS
        match, places = sentence.find(part.value) if part.value else (nan, [])
        (source_match, sources), (target_match, targets) = (
            self.matches[part.source],
            self.matches[part.target],
        )
        steps = [after - before for before in sources[:8] for after in targets[:8]]
        step = min(steps, key=abs) if steps and part.value is None else nan
        rivals = self.tally.each(self.tally.concepts[part.source]) if part.is_concept else ()
        claims = self.totals[self._groups(part)[2]] if part.value else nan
        return [
            match,
            len(places),
            claims - len(places),
            max((sentence.find(r.value or "")[0] for r in rivals if r is not part), default=nan),
            source_match,
            target_match,
            step,
            abs(step),
            targets[0] / len(sentence.words) if targets else nan,
            len(sentence.words),
            self.most / len(sentence.words),
        ]

    def _keys(self) -> list[list[str]]:
        """A part is judged in the context that its best-supported candidate gave it."""
        keys: dict[Triple, list[str]] = {}
        for candidate, _, nodes in self.placements:
            own = zip(
                candidate.triples.items, keys_of(candidate.triples, self.sentence), strict=True
            )
            for (source, label, target), found in own:
                keys.setdefault((nodes[source], label, nodes[target]), found)
        return [keys[triple] for triple in self.tally.by_triple]
