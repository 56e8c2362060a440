"""Graphs and sentences to token ids and back, with nothing lost.

A graph is written depth first. A pointer followed by a concept opens a node, which `)` closes; a
pointer alone mentions one: the latest, if a model opened two under it. Text that the base tokenizer
cannot carry goes as UTF-8 bytes.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import count, groupby, pairwise
from typing import Any

from amrtool.corpus.graph import Graph, lemma
from amrtool.corpus.syntax import STRING, composed
from amrtool.models.tokens.vocabulary import POINTERS, added_tokens, token_name

VERSION = 1
Tokens = list[int]


class Linearizer:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        names = list(added_tokens())
        numbers = tokenizer.convert_tokens_to_ids([token_name(name) for name in names])
        self.ids: dict[str, int] = dict(zip(names, numbers, strict=True))
        self.names = {number: name for name, number in self.ids.items()}
        self._bytes = {self.ids[f"0x{byte:02X}"]: byte for byte in range(256)}
        self._special = set(tokenizer.all_special_ids)
        self._size = len(tokenizer)
        self.end: int = tokenizer.eos_token_id
        self.pad: int = tokenizer.pad_token_id
        framed, bare = tokenizer.encode("a"), tokenizer.encode("a", add_special_tokens=False)
        self._start: Tokens = framed[: framed.index(bare[0])]
        self._word = lru_cache(maxsize=1 << 17)(self._encode_word)

    def source(self, sentence: Tokens | None, graphs: Sequence[Tokens | None] = ()) -> Tokens:
        """Return a model's input: the sentence, then each graph behind a separator.

        An absent sentence or graph is one mask token.
        """
        mask = [self.ids["mask"]]
        tokens = [*self._start, *(sentence or mask)]
        for graph in graphs:
            tokens += [self.ids["g"], *(graph or mask)]
        return [*tokens, self.end]

    def sentence(self, text: str | None) -> Tokens:
        return self.text(" ".join(composed(text).split())) if text and text.strip() else []

    def text(self, text: str) -> Tokens:
        """Pieces imply the space between two words. Next to a byte, a space is a byte too."""
        tokens: Tokens = []
        for index, word in enumerate(map(self._word, text.split(" "))):
            implied = tokens and word and not {tokens[-1], word[0]} & self._bytes.keys()
            if index and not implied:
                tokens.append(self.ids["0x20"])
            tokens += word
        return tokens

    def _pieces(self, word: str) -> Tokens | None:
        """Return the base tokenizer's pieces, if they read back as the word."""
        pieces: Tokens = self.tokenizer.encode(" " + word, add_special_tokens=False)
        is_plain = not any(piece in self._special or piece in self.names for piece in pieces)
        return pieces if pieces and is_plain and self._read_pieces(pieces) == word else None

    def _encode_word(self, word: str) -> Tokens:
        if word and (pieces := self._pieces(word)):
            return pieces
        tokens: Tokens = []
        for carried, characters in groupby(word, lambda c: self._pieces(f"a{c}a") is not None):
            run = "".join(characters)
            pieces = self._pieces(run) if carried else None
            tokens += pieces or [self.ids[f"0x{byte:02X}"] for byte in run.encode()]
        return tokens

    def _read_pieces(self, pieces: Sequence[int]) -> str:
        text: str = self.tokenizer.decode(pieces, clean_up_tokenization_spaces=False)
        return text.removeprefix(" ")

    def is_text(self, token: int) -> bool:
        is_piece = token < self._size and token not in self._special and token not in self.names
        return is_piece or token in self._bytes

    def read_text(self, tokens: Sequence[int]) -> str:
        return "".join(
            bytes(map(self._bytes.__getitem__, run)).decode(errors="replace")
            if is_bytes
            else self._read_pieces(list(run))
            for is_bytes, run in groupby(tokens, self._bytes.__contains__)
        )

    def graph(self, graph: Graph) -> Tokens:
        ids, pointers = self.ids, {0: 0}
        tokens, open_nodes = [ids["#0"], *self.label(graph.concepts[0])], [0]
        for index, (parent, role, target) in enumerate(graph.branches):
            while open_nodes[-1] != parent:
                open_nodes.pop()
                tokens.append(ids[")"])
            tokens += self.role(role)
            if isinstance(target, str):
                tokens += self.label(target)
                continue
            more, pointer = divmod(pointers.setdefault(target, len(pointers)), POINTERS)
            tokens += [*[ids["more"]] * more, ids[f"#{pointer}"]]
            if graph.opens(index):
                tokens += self.label(graph.concepts[target])
                open_nodes.append(target)
        return tokens + [ids[")"]] * len(open_nodes)

    def role(self, role: str) -> Tokens:
        ids = self.ids
        return [ids[role]] if role in ids else [ids[":"], *self.text(role[1:]), ids[":"]]

    def label(self, label: str) -> Tokens:
        if label[0] == '"':
            return [self.ids['"'], *self.text(label[1:-1]), self.ids['"']]
        stem = lemma(label)
        sense = label[len(stem) :]
        if not stem or (sense and sense not in self.ids):
            stem, sense = label, ""
        tokens = [self.ids[stem]] if is_concept(stem) and stem in self.ids else self.text(stem)
        return [*tokens, self.ids[sense]] if sense else tokens

    def penman(self, tokens: Sequence[int]) -> str:
        """Write any tokens as PENMAN text, which may need its syntax restored."""
        items = self._items(tokens)
        constants = {text for (before, _), (_, text) in pairwise(items) if before != "pointer"}
        prefix = "z"
        while any(re.fullmatch(f"{prefix}[0-9]+", constant) for constant in constants):
            prefix += "z"
        numbers = count()
        parts, variables, opened = list[str](), dict[str, str](), set[str]()
        for (kind, text), (following, _) in zip(items, [*items[1:], ("", "")], strict=False):
            if kind == "pointer":
                if text not in variables or (following == "label" and variables[text] in opened):
                    variables[text] = f"{prefix}{next(numbers)}"
                text = variables[text]
                if following == "label":
                    opened.add(text)
                    text = f"({text} /"
            parts.append(text)
        return " ".join(parts)

    def _items(self, tokens: Sequence[int]) -> list[tuple[str, str]]:
        """Read tokens as pointers, labels and the rest: roles and closing brackets."""
        items: list[tuple[str, str]] = []
        label, enclosure, more = "", "", 0

        def flush() -> None:
            nonlocal label, enclosure
            if enclosure == '"':
                is_sound = re.fullmatch(STRING, f'"{label}"')
                items.append(
                    ("label", '"' + (label if is_sound else re.sub(r'["\\\n]', "", label)) + '"')
                )
            elif word := re.sub(r'[\s"()/:~]+', "-", label.strip()):
                items.append(("other", f":{word}") if enclosure else ("label", word))
            label = enclosure = ""

        usable = (token for token in tokens if token < self._size and token not in self._special)
        for is_text, run in groupby(usable, self.is_text):
            if is_text:
                label += self.read_text(list(run))
                continue
            for name in map(self.names.__getitem__, run):
                if name[0] == "-" or is_concept(name):
                    label += name
                    continue
                closes = name == enclosure
                flush()
                if name in ('"', ":"):
                    enclosure = "" if closes else name
                elif name[0] == "#":
                    items.append(("pointer", str(more * POINTERS + int(name[1:]))))
                elif name[0] in ":)":
                    items.append(("other", name))
                more = more + 1 if name == "more" else 0
        flush()
        return items


def is_concept(name: str) -> bool:
    return name[0].isalpha() and "-" in name
