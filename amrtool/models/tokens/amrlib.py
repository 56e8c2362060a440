"""How amrlib's `parse_xfm` parsers write graphs: as plain text, with no variables.

    ( want-01 :ARG0 ( boy_0 ) :ARG1 ( see-01 :ARG0 boy_0 :ARG1 ( boy_1 ) ) )

A node opens where it is first named. Concepts that a graph repeats are numbered. A re-entrancy
with an inverse role is turned round, and goes with the other node.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from anyascii import anyascii

from amrtool.corpus.graph import Graph, Target
from amrtool.corpus.syntax import STRING, composed
from amrtool.corpus.wiki import without_wiki
from amrtool.models.tokens.linearization import Tokens

_CONSTANT = re.compile(r'["0-9].*|[-+]|[-+]?\.?[0-9].*|imperative|expressive|interrogative')


class AmrlibLinearizer:
    """With `leading_bos`, the parser was trained to write the tokenizer's first token too."""

    def __init__(self, tokenizer: Any, leading_bos: bool = False) -> None:
        self.tokenizer = tokenizer
        self.end: int = tokenizer.eos_token_id
        self.pad: int = tokenizer.pad_token_id
        self.lead: Tokens = [tokenizer.bos_token_id] if leading_bos else []
        framed, bare = tokenizer.encode("a"), self._encode("a")
        self._start: Tokens = framed[: framed.index(bare[0])]

    def _encode(self, text: str) -> Tokens:
        tokens: Tokens = self.tokenizer.encode(text, add_special_tokens=False)
        return tokens

    def sentence(self, text: str | None) -> Tokens:
        return self._encode(composed(text).strip()) if text else []

    def source(self, sentence: Tokens) -> Tokens:
        return [*self._start, *sentence, self.end]

    def graph(self, graph: Graph) -> Tokens:
        """These parsers were trained on graphs in ASCII and without `:wiki`."""
        return self.lead + self._encode(anyascii(serialize(without_wiki(graph))))

    def penman(self, tokens: Sequence[int]) -> str:
        """Write any tokens as PENMAN text, which may need its syntax restored."""
        known = [token for token in tokens if token < len(self.tokenizer)]
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
        return deserialize(self.tokenizer.decode(known, **options))


def serialize(graph: Graph) -> str:
    totals, seen, names = Counter(graph.concepts), Counter[str](), []
    for concept in graph.concepts:
        names.append(f"{concept}_{seen[concept]}" if totals[concept] > 1 else concept)
        seen[concept] += 1
    unopened: dict[int, list[Target]] = {node: [] for node in range(len(names))}
    for index, (parent, role, target) in enumerate(graph.branches):
        if isinstance(target, int) and role.endswith("-of") and not graph.opens(index):
            unopened[target] += (role.removesuffix("-of"), parent)
        else:
            unopened[parent] += (role, target)
    words: list[str] = []
    ahead: list[Target] = [0]
    while ahead:
        item = ahead.pop()
        if isinstance(item, str):
            words.append(item)
        elif item in unopened:
            words += ("(", names[item])
            ahead += (")", *reversed(unopened.pop(item)))
        else:
            words.append(names[item])
    return " ".join(words)


def deserialize(text: str) -> str:
    """A name stands for one node, however often it opens. An unknown bare word is a leaf."""
    variables, fresh = dict[str, str](), (f"z{number}" for number in count())
    later_edges: dict[str, list[Any]] = {}  # by name, what its later openings hold
    whole: list[Any] = []
    parts, outer = whole, list[list[Any]]()  # `outer` has the list in which each "(" stood
    for word in re.findall(rf'{STRING}|[()"]|[^ ()"]+', text):
        word = word if word[0] == '"' else re.sub(r"\s", "-", word)
        opens = parts[-1:] == ["("]
        if word == ")" and outer and outer[-1] is not parts:
            parts = outer.pop()
        elif word[0] in "():" or (not opens and _CONSTANT.fullmatch(word)):
            parts.append(word)
            if word == "(":
                outer.append(parts)
            elif word == ")" and outer:
                outer.pop()
        elif word in variables and opens:
            parts[-1], parts = variables[word], []
            later_edges[word].append(parts)
        elif word in variables:
            parts.append(variables[word])
        else:
            variables[word], later_edges[word] = next(fresh), []
            node = [f"{variables[word]} / {re.sub(r'(?<=.)_[0-9]+$', '', word)}", later_edges[word]]
            parts += node if opens else ["(", *node, ")"]
    return " ".join(_flattened(whole))


def _flattened(parts: list[Any]) -> Iterator[str]:
    for part in parts:
        yield from _flattened(part) if isinstance(part, list) else [part]
