"""Find what a corpus annotates in two ways, and the records that it repeats."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple

from amrtool.checks.view import family, role_number
from amrtool.corpus.graph import Graph, Target, unquote
from amrtool.corpus.record import Record
from amrtool.corpus.sentences import sentence_key
from amrtool.corpus.syntax import composed

ConflictKind = Literal["sentence", "type", "wiki", "repeat", "duplicate", "id"]
_PLACES = 3  # kept for each reading


@dataclass(slots=True)
class Reading:
    """One way to annotate a subject. A whole graph has no `label`."""

    label: str
    count: int = 0
    places: list[str] = field(default_factory=list)


class Conflict(NamedTuple):
    """The rarer reading comes first. A repeat has just one."""

    kind: ConflictKind
    subject: str
    readings: list[Reading]


def fingerprint(graph: Graph) -> int:
    """Hash a graph by colour refinement, which sees neither variables nor layout."""
    colours = [hash((concept, node == 0)) for node, concept in enumerate(graph.concepts)]
    edges, classes = set(graph.edges), -1
    while classes != (classes := len(set(colours))):
        around = [0] * len(colours)
        for source, role, target in edges:
            if isinstance(target, int):
                around[source] += hash((role, colours[target], "out"))
                around[target] += hash((role, colours[source], "in"))
            else:
                around[source] += hash((role, unquote(target)))
        colours = list(map(hash, zip(colours, around, strict=True)))
    return hash(tuple(sorted(colours)))


def _entities(graph: Graph) -> Iterator[tuple[int, str, str | None]]:
    """Yield each named node, its name and its `:wiki`."""
    words: dict[Target, dict[int, str]] = {}
    links = {}
    for source, role, target in graph.edges:
        if isinstance(target, str) and family(role) == ":op":
            words.setdefault(source, {})[role_number(role)] = unquote(target)
        elif isinstance(target, str) and role == ":wiki":
            links[source] = unquote(target)
    for source, role, target in graph.edges:
        if role == ":name" and target in words:
            yield source, " ".join(w for _, w in sorted(words[target].items())), links.get(source)


class Concordance:
    """The readings of each sentence and name. A sentence's text is kept only once it recurs."""

    def __init__(self, inputs: list[str]) -> None:
        self.inputs, self.graphs = inputs, 0
        self._readings: dict[tuple[ConflictKind, int], dict[Hashable, Reading]] = {}
        self._subjects: dict[tuple[ConflictKind, int], str] = {}

    def add_text(self, record: Record, source: str) -> None:
        """Note a record's sentence and id, which it has even if its graph is unreadable."""
        if sentence := record.sentence:
            key = sentence_key(sentence)
            self._note("duplicate", sentence, source, record.place(), key)
            if record.id:
                self._note("id", record.id, hash(key), record.place(), record.id)

    def shared_sentences(self) -> Counter[tuple[str, str]]:
        """Count the sentences that each pair of inputs has in common."""
        readings = (self._readings[entry] for entry in self._subjects if entry[0] == "duplicate")
        return Counter(pair for own in readings for pair in combinations(map(str, own), 2))

    def add(self, record: Record) -> None:
        graph = record.graph()
        self.graphs += 1
        sentence, shape = " ".join(composed(record.sentence or "").split()), fingerprint(graph)
        subject = record.id or sentence or graph.concepts[0]
        if self._note("repeat", subject, "", record.place(), (record.id, sentence, shape)) > 1:
            return
        if sentence:
            self._note("sentence", sentence, shape, record.place(), sentence)
        at = None
        for node, name, link in _entities(graph):
            at = at or record.positions()
            place = record.place(at.concept(node)[0])
            self._note("type", name, graph.concepts[node], place, name)
            if link is not None:
                self._note("wiki", name, link, place, name)

    def _note(
        self, kind: ConflictKind, subject: str, way: str | int, place: str, key: Hashable
    ) -> int:
        """Count a reading, and return how often it has been seen."""
        entry = kind, hash(key)
        if entry in self._readings:
            self._subjects[entry] = subject
        label = way if isinstance(way, str) else ""
        reading = self._readings.setdefault(entry, {}).setdefault(way, Reading(label))
        reading.count += 1
        if reading.count <= _PLACES:
            reading.places.append(place)
        return reading.count

    def conflicts(self, kind: ConflictKind) -> Iterator[Conflict]:
        for entry, subject in self._subjects.items():
            readings = sorted(self._readings[entry].values(), key=lambda reading: reading.count)
            if entry[0] == kind and (kind in ("repeat", "duplicate") or len(readings) > 1):
                yield Conflict(kind, subject, readings)
