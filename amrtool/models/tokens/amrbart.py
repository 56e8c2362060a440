"""How AMRBART's v2 parsers write graphs: as amrtool does, but with both brackets.

    ( <pointer:0> person :name ( <pointer:1> name :op1 <lit> Ada </lit> ) )

A word that has no token of its own is spelled in BART's pieces.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count

from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from amrtool.corpus.graph import Graph
from amrtool.corpus.syntax import SYMBOL, composed
from amrtool.models.tokens.labels import Spelling
from amrtool.models.tokens.linearization import Tokens

VOCABULARY_SIZE, V1_VOCABULARY_SIZE = 53228, 53844
_POINTERS = 151
_SPACE = "Ġ"  # how byte-level BPE writes the space before a word


class AmrbartLinearizer:
    """`ids` and `names` give the grammar's marks the names that amrtool's linearizer gives them."""

    def __init__(self, vocabulary_file: str, merges_file: str) -> None:
        self._tokenizer = Tokenizer(models.BPE.from_file(vocabulary_file, merges_file))
        self._tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        self._tokenizer.decoder = decoders.ByteLevel()
        self.vocabulary: dict[str, int] = self._tokenizer.get_vocab()
        self.pieces = {token: piece for piece, token in self.vocabulary.items()}
        self.start, self.end, self.pad = map(
            self.vocabulary.__getitem__, ("<AMR>", "</AMR>", "<pad>")
        )
        marks = {"(": "(", ")": ")", '"': "<lit>", 'end"': "</lit>"}
        marks |= {f"#{number}": f"<pointer:{number}>" for number in range(_POINTERS)}
        self.ids = {name: self.vocabulary[_SPACE + mark] for name, mark in marks.items()}
        roles = (token for token, piece in self.pieces.items() if re.match(r"Ġ:(\w|$)", piece))
        self.names = dict.fromkeys(roles, ":") | {token: name for name, token in self.ids.items()}

    def _spelled(self, text: str) -> Tokens:
        return list(self._tokenizer.encode("".join(f" {word}" for word in text.split())).ids)

    def read_text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens))).strip()

    def is_text(self, token: int) -> bool:
        return not re.fullmatch(r"Ġ?<[^<>]{1,20}>", self.pieces.get(token, "<unk>"))

    def sentence(self, text: str | None) -> Tokens:
        return self._spelled(composed(text or ""))

    def source(self, sentence: Tokens) -> Tokens:
        first, last, mask = map(self.vocabulary.__getitem__, ("<s>", "</s>", "<mask>"))
        return [first, *sentence, last, self.start, mask, self.end]

    def graph(self, graph: Graph) -> Tokens:
        """Pointers count the nodes in the order in which they open, and wrap round at 151."""

        def pointer(node: int) -> int:
            return self.ids[f"#{node % _POINTERS}"]

        def opening(node: int) -> Tokens:
            return [self.ids["("], pointer(node), *self._label(graph.concepts[node])]

        tokens, open_nodes = opening(0), [0]
        for index, (parent, role, target) in enumerate(graph.branches):
            while open_nodes[-1] != parent:
                open_nodes.pop()
                tokens.append(self.ids[")"])
            tokens += self._label(role)
            if isinstance(target, str):
                tokens += self._label(target)
            elif graph.opens(index):
                tokens += opening(target)
                open_nodes.append(target)
            else:
                tokens.append(pointer(target))
        return tokens + [self.ids[")"]] * len(open_nodes)

    def _label(self, label: str) -> Tokens:
        """Return the tokens of a concept, a constant or a role."""
        if label[0] == '"':
            words = self._spelled(label[1:-1].replace("_", " "))
            return [self.ids['"'], *words, self.ids['end"']]
        if _SPACE + label in self.vocabulary:
            return [self.vocabulary[_SPACE + label]]
        stem, ending = label[:-3], label[-3:]
        if label[0] == ":" and ending == "-of":
            return [*self._label(stem), self.vocabulary[ending]]
        if label[0] == ":":
            return self._spelled(f": {label[1:]}")
        if stem and re.fullmatch(r"-\d\d", ending) and ending in self.vocabulary:
            return [*self._spelled(stem), self.vocabulary[ending]]
        return self._spelled(label)

    def penman(self, tokens: Sequence[int]) -> str:
        """Write any tokens as PENMAN text, which may need its syntax restored."""
        text = self.read_text([t for t in tokens if self.is_text(t) or t in self.names])
        numbers, variables, opened = count(), dict[str, str](), set[str]()

        def written(found: re.Match[str]) -> str:
            literal, bracket, pointer = found.groups()
            if literal is not None:
                return '"' + "_".join(re.sub(r'["\\]', "", literal).split()) + '"'
            if pointer is None:  # the space in a role that is spelled in pieces
                return ":"
            if pointer not in variables or (bracket and pointer in opened):
                variables[pointer] = f"z{next(numbers)}"
            if not bracket:
                return variables[pointer]
            opened.add(pointer)
            return f"({variables[pointer]} /"

        return re.sub(r"(?s)<lit>(.*?)(?:</lit>|$)|(\( )?<pointer:(\d+)>|(?<= ): ", written, text)


class AmrbartLabels:
    """Which runs of tokens spell a concept, a constant or a role."""

    shortest = 1

    def __init__(self, linearizer: AmrbartLinearizer) -> None:
        self._linearizer = linearizer
        self.missing = lru_cache(maxsize=1 << 16)(self._missing)

    def _missing(self, tokens: Spelling) -> int | None:
        """Return how many more tokens the label needs, or None if no label begins so."""
        linearizer, (first, *rest) = self._linearizer, tokens
        if first == linearizer.ids['"']:
            is_closed = rest[-1:] == [linearizer.ids['end"']]
            words = rest[:-1] if is_closed else rest
            return int(not is_closed) if all(map(linearizer.is_text, words)) else None
        if linearizer.pieces.get(first) == f"{_SPACE}:":  # a role without a token of its own
            return self._word(tuple(rest), SYMBOL) if rest else 1
        return self._word(tokens, f":?{SYMBOL}" if first in linearizer.names else SYMBOL)

    def _word(self, tokens: Spelling, pattern: str) -> int | None:
        linearizer = self._linearizer
        if not all(map(linearizer.is_text, tokens)):
            return None
        starts = [linearizer.pieces[token].startswith(_SPACE) for token in tokens]
        if not starts[0] or any(starts[1:]):
            return None
        if linearizer.pieces[tokens[0]] == _SPACE and len(tokens) == 1:
            return 1
        text = linearizer.read_text(tokens)
        return 0 if re.fullmatch(pattern, text) and text.isprintable() else None
