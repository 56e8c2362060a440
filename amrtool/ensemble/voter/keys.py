"""The keys under which the memory counts a triple: its labels, with more or less context."""

import re
from collections import defaultdict
from functools import lru_cache

from amrtool.corpus.graph import lemma
from amrtool.metrics.triples import Triples

# A concept and an edge each have nine keys. These two need the sentence. "" is no key.
WORDED = [2, 6]
STEM = 4
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=16384)
def _first_word(label: str) -> str:
    return next(iter(_WORD.findall(lemma(label))), "")


class WordIndex:
    """Finds the words that a label may stand for."""

    def __init__(self, text: str | None) -> None:
        self.words = _WORD.findall((text or "").lower())
        self._by_stem: defaultdict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self.words):
            self._by_stem[word[:STEM]].append(place)
        self._by_start = {word[:3]: place for place, word in reversed(list(enumerate(self.words)))}

    def find(self, label: str) -> tuple[int, list[int]]:
        """Return how well a label matches, from 0 to 3, and where."""
        word = _first_word(label)
        places = self._by_stem.get(word[:STEM], [])
        if exact := [place for place in places if self.words[place] == word]:
            return 3, exact
        if places:
            return 2, places
        return (1, [self._by_start[word[:3]]]) if word[:3] in self._by_start else (0, [])

    def around(self, label: str) -> tuple[str, str, str]:
        """Return a label's word, and the words before and after it, past any article."""
        if not (places := self.find(label)[1]):
            return "-", "-", "-"
        before = (w for w in reversed(self.words[: places[0]]) if w not in ("a", "an", "the"))
        after = self.words[places[0] + 1 : places[0] + 2]
        return self.words[places[0]], next(before, "^"), "".join(after)


def keys_of(triples: Triples, sentence: WordIndex) -> list[list[str]]:
    """Return the keys of each triple."""
    concepts = [label.value or "" for _, label, _ in triples.items[: triples.nodes]]
    edges = triples.items[triples.nodes :]
    names = {source: value for source, (role, value), _ in edges if role == ":op1" and value}
    names |= {s: names[t] for s, (role, _), t in edges if role == ":name" and t in names}
    roles, heads = defaultdict[int, list[str]](list), dict[int, tuple[str, str]]()
    for source, (role, value), target in edges:
        roles[source].append(role)
        if value is None:
            heads.setdefault(target, (concepts[source], role))
    contexts = [sentence.around(names.get(node, c)) for node, c in enumerate(concepts)]

    keys = []
    for node, concept in enumerate(concepts):
        (word, _, after), (head, role) = contexts[node], heads.get(node, ("", ""))
        frame = "".join(sorted(own for own in roles[node] if own.startswith(":arg")))
        keys.append(
            [
                f"concept {concept}",
                f"lemma {lemma(concept)}",
                f"word {concept} {word}",
                f"frame {concept} {frame}",
                f"filler {concept} {role}",
                f"head {concept} {head}",
                f"next {concept} {after}",
                f"name {concept} {names[node]}" if node in names else "",
                f"named {names[node]}" if node in names else "",
            ]
        )
    for source, (role, value), target in edges:
        head, end = concepts[source], value or concepts[target]
        (word, _, _), (_, before, _) = contexts[source], contexts[target]
        keys.append(
            [
                f"triple {head} {role} {end}",
                f"pair {head} {end}",
                f"marker {role} {before}",
                f"from {head} {role}",
                f"to {role} {end}",
                f"role {role} {value is None}",
                f"voice {role} {word}",
                f"source {head}",
                f"target {end}",
            ]
        )
    if not sentence.words:
        return [["" if at in WORDED else key for at, key in enumerate(own)] for own in keys]
    return keys
