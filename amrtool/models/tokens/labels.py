"""Which runs of tokens spell a concept, a constant or a role that has no token of its own."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from amrtool.corpus.graph import Graph
from amrtool.corpus.syntax import STRING, SYMBOL
from amrtool.models.tokens.linearization import Linearizer, is_concept

Spelling = tuple[int, ...]


class AnyLabel:
    """Every label that PENMAN can hold."""

    shortest = 1

    def __init__(self, linearizer: Linearizer) -> None:
        self._linearizer, ids = linearizer, linearizer.ids
        self._senses = {token for name, token in ids.items() if name[0] == "-"}
        self._concepts = {(token,) for name, token in ids.items() if is_concept(name)}
        self.missing = lru_cache(maxsize=1 << 16)(self._missing)

    def _missing(self, tokens: Spelling) -> int | None:
        """Return how many more tokens the label needs, or None if no label begins so."""
        ids, first, last = self._linearizer.ids, tokens[0], tokens[-1]
        if first in (ids['"'], ids[":"]):
            is_quoted = first == ids['"']
            if len(tokens) > 1 and last == first:
                return 0 if self._text(tokens[1:-1], is_quoted) == 0 else None
            missing = self._text(tokens[1:], is_quoted)
            return None if missing is None else missing + 1
        if last in self._senses:
            return 0 if tokens[:-1] in self._concepts or self._text(tokens[:-1]) == 0 else None
        return 0 if tokens in self._concepts else self._text(tokens)

    def _text(self, tokens: Spelling, is_quoted: bool = False) -> int | None:
        if not all(map(self._linearizer.is_text, tokens)):
            return None
        text = self._linearizer.read_text(tokens)
        pattern, form = (STRING, '"{}"') if is_quoted else (SYMBOL, "{}")
        for missing, ending in enumerate(("", "a")):
            if re.fullmatch(pattern, form.format(text + ending)):
                return missing
        return None


class Lexicon:
    """The labels of some graphs, and the words of their sentence, bare or quoted."""

    def __init__(self, graphs: Iterable[Graph], sentence: str, linearizer: Linearizer) -> None:
        words = re.findall(r"\w+", sentence) + re.findall(r"\w+(?:[-'.]\w+)+", sentence)
        labels = {form for word in words for form in (word.lower(), f'"{word}"')}
        roles = set[str]()
        for graph in graphs:
            labels.update(graph.concepts, (t for _, _, t in graph.branches if isinstance(t, str)))
            roles.update(role for _, role, _ in graph.branches)
        spellings: list[Sequence[int]] = list(map(linearizer.label, labels))
        self.shortest = min(map(len, spellings))
        self._missing: dict[Spelling, int] = {}
        for tokens in sorted([*spellings, *map(linearizer.role, roles)], key=len, reverse=True):
            for end in range(1, len(tokens) + 1):
                self._missing[tuple(tokens[:end])] = len(tokens) - end

    def missing(self, tokens: Spelling) -> int | None:
        return self._missing.get(tokens)
