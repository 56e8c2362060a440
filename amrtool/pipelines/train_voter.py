"""Train a voter."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

from amrtool.corpus.files import FileName, Source, records_of
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.profile import profile_systems
from amrtool.ensemble.voter import checkpoint
from amrtool.ensemble.weights import weights_from_gold
from amrtool.pipelines.extras import require_extra
from amrtool.pipelines.options import PairingOptions

if TYPE_CHECKING:
    from amrtool.ensemble.voter.validation import Validation


@dataclass(kw_only=True)
class VoterOptions(PairingOptions):
    """`corpus` is gold that has no predictions."""

    out: FileName
    corpus: Sequence[Source] = ()
    overwrite: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_extra("voter")
        checkpoint.require_room(self.out, self.overwrite)


def run(
    sources: Sequence[Source], gold: Source, options: VoterOptions
) -> tuple[list[str], "Validation"]:
    """Return the systems' names, and how they, the vote and the voter did."""
    from amrtool.ensemble.voter.training import train

    with options.pairing(sources, gold) as pairing:
        system_info, checker = profile_systems(
            pairing, options.checker(), weights_from_gold(pairing, len(pairing.names))
        )
        corpus = chain.from_iterable(map(records_of, options.corpus))
        voter, validation = train(
            pairing, corpus, Merger(checker, "vote", system_info), options.jobs
        )
    checkpoint.save(voter, options.out)
    return pairing.names, validation
