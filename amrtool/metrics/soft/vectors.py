"""Word vectors in GloVe's text format."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray

from amrtool.corpus.files import display_name, read_blocks
from amrtool.errors import AmrToolError

Vector = NDArray[np.float64]


class Vectors(dict[str, Vector]):
    """The vectors of the words that are needed, out of a file of `words` words."""

    dimensions = words = 0


def read_vectors(path: str, needed: Collection[str]) -> Vectors:
    """Lines are a word and its numbers. A first line of two counts, as word2vec's, is skipped."""
    vectors = Vectors()
    for number, line in enumerate(_lines(path), start=1):
        word, _, rest = line.replace("\t", " ").partition(" ")
        if not line.strip() or (number == 1 and word.isdigit() and rest.strip().isdigit()):
            continue
        vectors.words += 1
        if vectors.dimensions and (word not in needed or word in vectors):
            continue
        fields = rest.split()
        vectors.dimensions = vectors.dimensions or len(fields)
        vector = _numbers(fields[-vectors.dimensions :])
        if vector is None or len(fields) < vectors.dimensions:
            raise AmrToolError(
                f"{display_name(path)}:{number}: --vectors needs GloVe's text format: "
                "on each line a word, then as many numbers as on the others"
            )
        if word in needed and len(fields) == vectors.dimensions:  # else a phrase begins with it
            vectors[word] = vector
    if not vectors:
        raise AmrToolError(f"{display_name(path)}: has a vector for no word of these graphs")
    return vectors


def _numbers(fields: list[str]) -> Vector | None:
    try:
        vector = np.array(fields, dtype=np.float64)
    except ValueError:
        return None
    return vector if fields and np.isfinite(vector).all() else None


def _lines(path: str) -> Iterator[str]:
    for block in read_blocks(path):
        yield from block.removesuffix("\n").split("\n")
