"""What `select` and `merge` share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from amrtool.corpus.files import FileName
from amrtool.ensemble.outcome import Outcome
from amrtool.ensemble.voter import checkpoint
from amrtool.ensemble.voter.systems import order_of
from amrtool.errors import AmrToolError
from amrtool.pairing import Pairing
from amrtool.pipelines.extras import require_extra

if TYPE_CHECKING:
    from amrtool.ensemble.voter.model import Voter


class Ensembled(NamedTuple):
    sentences: int
    outcomes: Iterator[Outcome]


def voter_for(folder: FileName, pairing: Pairing) -> "Voter":
    if not checkpoint.is_voter(folder):
        raise AmrToolError(f"{folder}: no voter is here; `amrtool train voter` makes one")
    require_extra("voter")
    voter = checkpoint.load(folder)
    voter.order = order_of(pairing.names, voter.names)
    return voter
