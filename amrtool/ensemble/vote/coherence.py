"""Which sets of parts make sense together.

A parser's choice spans several parts: a frame with its arguments, a name with its words, one of
two ways to render a word. A graph is coherent if it makes each such choice within what the
candidates did. Every candidate is coherent, so a conflict can always be ended by copying all the
parts that it concerns from one of them.
"""

import re
from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache

from amrtool.checks.view import DATE_ROLES
from amrtool.corpus.graph import lemma
from amrtool.ensemble.vote.tally import Part, Parts, Tally
from amrtool.metrics.triples import TOP

_ARGUMENT = re.compile(r":(arg|op|snt)\d+|:name|:quant|:value|:scale")
_STEM_LENGTH = 4
_MAX_CHOICE = 64  # parts


@lru_cache(maxsize=4096)
def _is_argument(role: str) -> bool:
    return _ARGUMENT.fullmatch(role) is not None


def _is_indivisible(part: Part) -> bool:
    """Whether a part belongs to a name, a date or a measure, or negates or marks its concept."""
    if part.relation in DATE_ROLES or part.relation == ":unit":
        return True
    return part.value is not None and part.relation.startswith(
        (":op", ":time", ":polarity", ":mode")
    )


@lru_cache(maxsize=16384)
def _words(concept: str) -> tuple[Hashable, ...]:
    """`soak-01` and `soak-up-02` share a stem, and so do `confident` and `confidence`."""
    word = lemma(concept)
    if concept.endswith("-91"):
        return (("lemma", word),)
    return ("lemma", word), ("stem", word.split("-")[0][:_STEM_LENGTH])


def _kinds(part: Part) -> tuple[Hashable, ...]:
    """Name the sets of alternatives that a part is one of."""
    if part.is_concept:
        return _words(part.value or "")
    if part.value is not None:
        word = _words(part.value)[-1] if part.value.isalpha() else ("value", part.value)
        return word, ("role", part.source, part.relation)
    ends = "ends", min(part.source, part.target), max(part.source, part.target)
    return (ends,) if part.relation == ":mod" else (ends, ("role", part.source, part.relation))


class _Node:
    """The parts at a union node, over all candidates."""

    def __init__(self, concepts: Parts, attachments: Parts) -> None:
        self.concepts, self.incoming = concepts, attachments
        self.edges = self.links = self.arguments = self.indivisible = 0
        self.names = 0  # its `:name` edges, both ways
        self.scope = concepts  # with its edges, its neighbours' concepts and its names' words
        self.conflicts: dict[Parts, Parts] = {}  # by what a graph has of its scope


class Coherence:
    """`:wiki` has no part in this: it is voted on afterwards, by the systems that write it."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.nodes = list(map(_Node, tally.concepts, tally.attachments))
        self.roots = 0
        self._alternatives: defaultdict[Hashable, Parts] = defaultdict(int)
        self._kinds: dict[Part, tuple[Hashable, ...]] = {}
        self._limits: dict[Part, list[tuple[Parts, range]]] = {}
        self._holders: dict[Part, int] = {}
        for part in tally.parts:
            if not part.bit & tally.wiki:
                self._file(part)
        for part in tally.parts:
            if part.value is None:
                source, target = self.nodes[part.source], self.nodes[part.target]
                source.scope |= target.concepts
                target.scope |= source.concepts
                if part.relation == ":name":
                    source.scope |= target.indivisible
                    source.names |= part.bit
                    target.names |= part.bit
                if _is_indivisible(part):  # a weekday, a unit, ...
                    source.indivisible |= target.concepts
        for node in self.nodes:
            node.scope |= node.edges
        self.candidates = [ballot.parts & ~tally.wiki for ballot in tally.ballots]
        self.unanimous = -1
        for candidate in self.candidates:
            self.unanimous &= candidate

    def _file(self, part: Part) -> None:
        source, target, bit = self.nodes[part.source], self.nodes[part.target], part.bit
        self._kinds[part] = kinds = (TOP,) if part.relation == TOP else _kinds(part)
        for kind in kinds:
            self._alternatives[kind] |= bit
        if part.is_concept:
            return
        source.edges |= bit
        if part.relation == TOP:
            self.roots |= bit
        elif _is_indivisible(part):
            source.indivisible |= bit
        elif _is_argument(part.relation):
            source.arguments |= bit
        if part.value is None:
            source.links |= bit
            target.links |= bit
            target.edges |= bit
            target.incoming |= bit

    def adopt(self, graph: Parts, part: Part, donor: Parts) -> Parts | None:
        """Add or drop a part as `donor` has it, and follow `donor` as far as coherence demands.

        Returns None if that is further than one choice can reach.
        """
        each, changed, size = self.tally.each, part.bit, 0
        while changed:
            if (size := size + changed.bit_count()) > _MAX_CHOICE:
                return None
            graph ^= changed
            numbers, conflicts = set[int](), 0
            for part in each(changed):
                numbers.update((part.source, part.target))
                for alternatives, counts in self._limits.get(part) or self._find_limits(part):
                    if (graph & alternatives).bit_count() not in counts:
                        conflicts |= alternatives
                node = self.nodes[part.source]
                for link in each(graph & (node.links if part.is_concept else node.names)):
                    numbers.add(link.source + link.target - part.source)
            for number in numbers:
                node = self.nodes[number]
                if (near := graph & node.scope) not in node.conflicts:
                    node.conflicts[near] = self._find_conflict(number, near)
                conflicts |= node.conflicts[near]
            changed = conflicts & (graph ^ donor)
        return graph

    def _find_limits(self, part: Part) -> list[tuple[Parts, range]]:
        """A word, value or role occurs no more often than in any candidate, and no less."""
        self._limits[part] = limits = []
        for alternatives in map(self._alternatives.__getitem__, self._kinds[part]):
            counts = [(other & alternatives).bit_count() for other in self.candidates]
            limits.append((alternatives, range(min(counts), max(counts) + 1)))
        return limits

    def is_connected(self, graph: Parts) -> bool:
        each = self.tally.each
        unwalked, reached = graph, [each(graph & self.roots)[0].source]
        for node in reached:
            for link in each(unwalked & self.nodes[node].links):
                unwalked ^= link.bit
                reached.append(link.source + link.target - node)
            unwalked &= ~(self.nodes[node].edges | self.nodes[node].concepts)
        return not unwalked

    # Each of the following returns the parts that a conflict concerns, or none.

    def _find_conflict(self, number: int, graph: Parts) -> Parts:
        node = self.nodes[number]
        concept, edges = graph & node.concepts, graph & node.edges
        if not concept:
            return node.concepts | edges if edges else 0
        if concept.bit_count() > 1:
            return node.concepts
        supporters = [candidate for candidate in self.candidates if candidate & concept]
        return (
            self._broken_frame(node, graph, supporters)
            or self._renamed(number, graph, supporters)
            or self._stripped(node, graph, supporters)
            or self._misattached(number, graph)
            or self._strangers(number, graph)
        )

    def _broken_frame(self, node: _Node, graph: Parts, supporters: list[Parts]) -> Parts:
        """A concept has all the arguments that one supporter gave it, none beyond those that one
        gave it, and no edge that none gave it."""
        if not any((graph ^ other) & node.indivisible == 0 for other in supporters):
            return node.concepts | node.indivisible
        arguments = graph & node.arguments
        is_within = any(arguments & ~other == 0 for other in supporters)
        if not is_within or not any(other & node.arguments & ~graph == 0 for other in supporters):
            return node.concepts | node.arguments
        foreign = graph & node.edges
        for other in supporters:
            foreign &= ~other
        return node.concepts | foreign if foreign else 0

    def _name(self, number: int, graph: Parts) -> Parts:
        """Return a node's `:name` edge, and all the words that the candidates have under it."""
        links = self.tally.each(graph & self.nodes[number].names & self.tally.outgoing[number])
        return sum(link.bit | self.nodes[link.target].indivisible for link in links)

    def _renamed(self, number: int, graph: Parts, supporters: list[Parts]) -> Parts:
        """A name has a type that some candidate gave it."""
        name = self._name(number, graph)
        is_given = any((graph ^ other) & name == 0 for other in supporters)
        return 0 if is_given else self.nodes[number].concepts | name

    def _stripped(self, node: _Node, graph: Parts, supporters: list[Parts]) -> Parts:
        """A concept is not left with one edge if each supporter gave it more.

        A root that all candidates share may be, as the rest are then additions by single systems.
        """
        edges = node.edges if len(supporters) == len(self.candidates) else node.edges & ~self.roots
        if (graph & edges).bit_count() < 2 <= min((o & edges).bit_count() for o in supporters):
            return node.concepts | node.edges
        return 0

    def _misattached(self, number: int, graph: Parts) -> Parts:
        """A node hangs where some candidate hangs it, and is shared only as one shares it."""
        node, attachments = self.nodes[number], self.tally.attachments[number]
        if not graph & attachments:
            return node.concepts | attachments
        incoming = graph & node.incoming
        return 0 if any(incoming & ~other == 0 for other in self.candidates) else node.incoming

    def _strangers(self, number: int, graph: Parts) -> Parts:
        """Two values, neighbours or name words of a node that no candidate has both of are rival
        renderings."""
        node, seen = self.nodes[number], list[tuple[int, Parts]]()
        words = (node.edges | self._name(number, graph)) & ~node.links & ~self.roots
        for link in self.tally.each(graph & node.links):
            words |= self.nodes[link.source + link.target - number].concepts
        for word in self.tally.each(graph & words & ~self.unanimous):
            holders = self._holders_of(word)
            parts = self.nodes[word.source].concepts if word.is_concept else word.bit
            for other_holders, other_parts in seen:
                if not holders & other_holders:
                    return parts | other_parts
            seen.append((holders, parts))
        return 0

    def _holders_of(self, word: Part) -> int:
        """Return a bit for each candidate that has a concept's lemma, or a value, anywhere."""
        if word not in self._holders:
            same = self._alternatives[self._kinds[word][0]]
            holders = (1 << rank for rank, other in enumerate(self.candidates) if other & same)
            self._holders[word] = sum(holders)
        return self._holders[word]
