"""Error analysis: what kinds of triples a system gets wrong, and what it puts in their place."""

from collections import Counter, defaultdict
from typing import Literal

from amrtool.corpus.graph import lemma
from amrtool.metrics.comparison import Comparison
from amrtool.metrics.counts import Counts
from amrtool.metrics.triples import INSTANCE, TOP, Triple, Triples

Listing = Literal["role_confusions", "concept_confusions", "sense_confusions", "missing", "extra"]
Entry = tuple[str, ...]  # a confusion's two labels, or a triple in words
EXAMPLES = 3


def _role(triple: Triple) -> str:
    return triple[1].relation.replace(":arg", ":ARG")


def _in_words(triple: Triple, graph: Triples) -> str:
    source, (relation, value), target = triple
    concept, end = graph.items[source][1].value, graph.items[target][1].value
    if relation in (INSTANCE, TOP):
        return f"root {concept}" if relation == TOP else str(concept)
    return f"{concept} {_role(triple)} {end if value is None else value}"


class Mistakes:
    """A tally over one graph or many. A confusion is a pair: gold's label, then the system's."""

    def __init__(self) -> None:
        self.matched, self.predicted, self.gold = Counter[str](), Counter[str](), Counter[str]()
        self.listings = defaultdict[Listing, Counter[Entry]](Counter)
        self.examples = defaultdict[Entry, list[str]](list)  # the first ids of each confusion
        self.right_roots = self.exact = 0

    @classmethod
    def of(cls, found: Comparison) -> "Mistakes":
        self, given, wanted = cls(), found.predicted, found.gold
        missing, extra = found.missing, found.extra
        self.matched.update(map(_role, set(wanted.items).difference(missing)))
        self.predicted.update(map(_role, given.items))
        self.gold.update(map(_role, wanted.items))
        self.listings["missing"].update((_in_words(triple, wanted),) for triple in missing)
        self.listings["extra"].update((_in_words(triple, given),) for triple in extra)
        self._confusions(missing, list(map(found.mapped, extra)))
        if given.items and wanted.items:
            self.right_roots = int(given.items[0][1] == wanted.items[0][1])
            self.exact = int(not (missing or extra))
        return self

    def _confusions(self, missing: list[Triple], extra: list[Triple]) -> None:
        """Pair a missing and an extra triple that stand at the same place."""

        def place(triple: Triple) -> object:
            source, (relation, value), target = triple
            if relation in (INSTANCE, TOP):
                return source, relation
            return min(source, target), max(source, target), value

        rivals = {place(triple): triple for triple in extra}
        for triple in missing:
            if not (rival := rivals.pop(place(triple), None)) or triple[1].relation == TOP:
                continue
            if triple[1].relation == INSTANCE:
                right, wrong = triple[1].value or "", rival[1].value or ""
                same_word = lemma(right) == lemma(wrong)
                self.listings["sense_confusions" if same_word else "concept_confusions"][
                    right, wrong
                ] += 1
            else:
                turned = "" if rival[0] == triple[0] else "-of"
                self.listings["role_confusions"][_role(triple), _role(rival) + turned] += 1

    def update(self, other: "Mistakes", sentence_id: str) -> None:
        self.matched.update(other.matched)
        self.predicted.update(other.predicted)
        self.gold.update(other.gold)
        for name, listing in other.listings.items():
            self.listings[name].update(listing)
            for entry in listing if name.endswith("confusions") else ():
                if len(self.examples[entry]) < EXAMPLES:
                    self.examples[entry].append(sentence_id)
        self.right_roots += other.right_roots
        self.exact += other.exact

    def roles(self) -> dict[str, Counts]:
        """Return each role's counts, commonest first. They add up to Smatch's."""
        names = sorted(self.gold | self.predicted, key=lambda role: (-self.gold[role], role))
        return {r: Counts(self.matched[r], self.predicted[r], self.gold[r]) for r in names}
