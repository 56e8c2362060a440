"""Sentences to parse: plain text with one on each line, or AMR records."""

import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple

from amrtool.corpus.files import FileName, display_name, read_blocks, read_penman
from amrtool.corpus.formats.detection import refuse_other_format
from amrtool.corpus.record import Record
from amrtool.corpus.syntax import composed
from amrtool.errors import AmrToolError

_log = logging.getLogger(__name__)
_AMR = r"(?m)^[ \t]*(#+[ \t]*::\w|\(\s*[a-z]\w{0,2}\s+/\s+[^\s()]+(\s*\)\s*$|\s+:\w))"


class Sentence(NamedTuple):
    text: str | None
    id: str | None = None

    @classmethod
    def of(cls, record: Record) -> "Sentence":
        return cls(record.sentence, record.id)

    @property
    def metadata(self) -> dict[str, str | None]:
        return {"id": self.id, "snt": self.text}


def sentence_key(sentence: str) -> str:
    """Two sentences are the same if they differ only in case and spacing."""
    return "".join(composed(sentence).casefold().split())


def plain_sentence(sentence: str) -> str:
    """Reduce a sentence to what survives tokenizing."""
    return re.sub(r"\W+", "", sentence).casefold() or sentence.replace(" ", "")


def _looks_wrapped(text: str) -> bool:
    """Whether many lines stop in mid-sentence, or hold the end of one and the start of the next."""
    lines = len(re.findall(r"(?m)^.*?\S", text))
    signs = re.findall(r"(?m)^.*(?:[a-z]{2}[.!?] +[A-Z]|[a-z,] *(?=\n *[a-z]))", text)
    return len(signs) > lines / 3


def read_sentences(paths: Iterable[FileName]) -> Iterator[Sentence]:
    """Lines get their numbers as ids. A blank line counts, as a sentence with no text."""
    numbers = count(1)
    for path in paths:
        name, blocks, head = display_name(path), read_blocks(path), ""
        for block in blocks:
            if len(head := head + block) > 1 << 16:
                break
        if not head.strip():
            raise AmrToolError(f"{name}: no sentences")
        refuse_other_format(head, name)
        if re.search(_AMR, head):
            if not re.search(r"::(snt|tok)\s", head):
                raise AmrToolError(f"{name}: these graphs have no ::snt to parse")
            yield from map(Sentence.of, read_penman(chain([head], blocks), name))
            continue
        if _looks_wrapped(head):
            _log.warning(f"{name}: each line is one sentence; for running text, give --paragraphs")
        blanks = 0  # those at the end of a file are no sentences
        for block in filter(None, chain([head], blocks)):
            for line in block.removesuffix("\n").split("\n"):
                if line.strip():
                    yield from (Sentence(None, str(next(numbers))) for _ in range(blanks))
                    yield Sentence(line.strip(), str(next(numbers)))
                blanks = 0 if line.strip() else blanks + 1
