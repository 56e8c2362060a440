"""A loaded model."""

from typing import Any, Generic, Literal, NamedTuple, TypeVar

from amrtool.models.device import Hardware
from amrtool.models.tokens.amrbart import AmrbartLinearizer
from amrtool.models.tokens.amrlib import AmrlibLinearizer
from amrtool.models.tokens.linearization import Linearizer

AnyLinearizer = Linearizer | AmrlibLinearizer | AmrbartLinearizer
Kind = Literal["parser", "denoiser", "ensembler"]
_L = TypeVar("_L", bound=AnyLinearizer, covariant=True)

# For models with no fixed number of positions.
_SOURCE_LIMITS, _LIMIT = {"longt5": 4096}, 1024


class Loaded(NamedTuple, Generic[_L]):
    """`manifest` holds the kind, and what decoding must know of the training."""

    network: Any
    linearizer: _L
    hardware: Hardware
    manifest: dict[str, Any]

    @property
    def source_limit(self) -> int:
        config = self.network.config
        positions = getattr(config, "max_position_embeddings", None)
        return positions or _SOURCE_LIMITS.get(config.model_type, _LIMIT)

    @property
    def target_limit(self) -> int:
        return getattr(self.network.config, "max_position_embeddings", None) or _LIMIT

    @property
    def usual_growth(self) -> float:
        """How many times as long as its sentence a graph tends to be, for estimates of memory."""
        return 3 if isinstance(self.linearizer, Linearizer) else 5.5

    @property
    def start(self) -> int:
        """The token that the decoder is given first."""
        start = getattr(self.network.config, "decoder_start_token_id", None)
        return self.linearizer.pad if start is None else int(start)


Model = Loaded[Linearizer]
AnyModel = Loaded[AnyLinearizer]  # a parser may be amrlib's or AMRBART's
