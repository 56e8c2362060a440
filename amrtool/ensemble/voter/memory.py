"""What the training data say of a label: how often it was proposed, right, and in gold."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from amrtool.corpus.graph import Graph
from amrtool.ensemble.voter.keys import WordIndex, keys_of
from amrtool.metrics.triples import triples_of

Floats = NDArray[np.float32]
# The counts of a key. SURPLUS is how much more often it was right than its votes said.
PROPOSED, RIGHT, SURPLUS, IN_GOLD, COUNTS = range(5)
_PRIOR = 2  # imagined cases, which keep a rare key from deciding much


def gold_keys(graph: Graph, sentence: str | None) -> Iterator[str]:
    return filter(None, chain.from_iterable(keys_of(triples_of(graph), WordIndex(sentence))))


def count_features(counts: Floats, has_key: NDArray[np.bool_]) -> Floats:
    """Turn each part's counts, by key, into features."""
    proposed, in_gold = counts[..., PROPOSED], counts[..., IN_GOLD]
    features = np.stack(
        [
            proposed,
            (counts[..., RIGHT] + _PRIOR / 2) / (proposed + _PRIOR),
            counts[..., SURPLUS] / (proposed + _PRIOR),
            in_gold,
        ],
        axis=-1,
    )
    features[~has_key] = np.nan
    # A sense among its lemma's, a frame among its concept's, a role among its ends', and so on.
    ratios = (in_gold[:, (0, 3, 3, 4, 7)] + 0.2) / (in_gold[:, (1, 0, 7, 8, 8)] + 0.5)
    return np.hstack([features.reshape(len(counts), -1), ratios]).astype(np.float32)
