"""Split running text into sentences."""

from collections.abc import Iterable, Iterator
from itertools import count, groupby

from amrtool.corpus.files import FileName, display_name, read_blocks
from amrtool.corpus.formats.rows import lines_of
from amrtool.corpus.sentences import Sentence
from amrtool.errors import AmrToolError


def read_paragraphs(paths: Iterable[FileName]) -> Iterator[Sentence]:
    """Blank lines separate paragraphs. The third sentence of the second has the id `2.3`."""
    from sentencex import segment

    paragraphs = count(1)
    for path in paths:
        paragraph = None
        for is_blank, lines in groupby(lines_of(read_blocks(path)), str.isspace):
            if not is_blank:
                paragraph, text = next(paragraphs), " ".join("".join(lines).split())
                sentences = filter(None, map(str.strip, segment("en", text)))
                for number, sentence in enumerate(sentences, start=1):
                    yield Sentence(sentence, f"{paragraph}.{number}")
        if paragraph is None:
            raise AmrToolError(f"{display_name(path)}: no sentences")
