"""What `select` and `merge` share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from amrtool.corpus.files import FileName
from amrtool.ensemble.outcome import Outcome
from amrtool.ensemble.voter import checkpoint
from amrtool.errors import AmrToolError
from amrtool.pairing import Pairing
from amrtool.pipelines.extras import require_extra

if TYPE_CHECKING:
    from amrtool.ensemble.voter.model import Voter


class Ensembled(NamedTuple):
    sentences: int
    outcomes: Iterator[Outcome]


def voter_for(folder: FileName, pairing: Pairing, min_confidence: float) -> "Voter | None":
    """Return None where the systems are not the voter's, and the plain vote is the safe thing."""
    if not checkpoint.is_voter(folder):
        raise AmrToolError(f"{folder}: no voter is here; `amrtool train voter` makes one")
    require_extra("voter")
    from amrtool.ensemble.voter.systems import order_of

    voter = checkpoint.load(folder)
    if order := order_of(pairing, voter.names, voter.styles):
        voter.order = order
        return voter
    if min_confidence:
        raise AmrToolError("--min-confidence needs the systems that the voter was trained on")
    return None
