"""The options that several jobs share."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from amrtool.checks.checker import Checker, rule_names
from amrtool.checks.dialect import STANDARD, Dialect
from amrtool.choices import PairBy, Precision
from amrtool.errors import AmrToolError
from amrtool.pipelines.validation import as_percentage, require_between, require_choice

if TYPE_CHECKING:
    from amrtool.corpus.files import Source
    from amrtool.models.device import Hardware
    from amrtool.pairing import Pairing


@dataclass(kw_only=True)
class Options:
    """`shard` is `I/N`. `jobs` is the number of workers; None takes the usable cores."""

    ignore: Sequence[str] = ()
    dialect: Dialect = STANDARD
    shard: str | None = None
    jobs: int | None = None

    def __post_init__(self) -> None:
        self.ignore = [self.ignore] if isinstance(self.ignore, str) else self.ignore
        rule_names(self.ignore)
        require_between("jobs", self.jobs, 1)
        self.rows(0)

    def checker(self) -> Checker:
        return Checker(ignore=self.ignore, dialect=self.dialect)

    def rows(self, size: int) -> range:
        """Return the shard's part of so many sentences."""
        found = re.fullmatch(r"([0-9]+)/([0-9]+)", self.shard or "1/1")
        if not found or not 1 <= (part := int(found[1])) <= (parts := int(found[2])):
            raise AmrToolError(f"--shard {self.shard}: give I/N with I from 1 to N, such as 2/8")
        return range((part - 1) * size // parts, part * size // parts)


@dataclass(kw_only=True)
class PairingOptions(Options):
    pair_by: PairBy | None = None
    systems: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("pair-by", self.pair_by, PairBy)
        require_between("systems", self.systems, 1)

    def pairing(self, sources: "Sequence[Source]", gold: "Source | None" = None) -> "Pairing":
        from amrtool.pairing import Pairing

        return Pairing(sources, gold, self.pair_by, self.systems)


@dataclass(kw_only=True)
class ModelOptions(Options):
    device: str = "auto"
    precision: Precision = "auto"
    batch_tokens: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_choice("precision", self.precision, Precision)
        require_between("batch-tokens", self.batch_tokens, 1)

    def hardware(self) -> "Hardware":
        from amrtool.models.device import choose_device

        return choose_device(self.device, self.precision, self.batch_tokens)


@dataclass(kw_only=True)
class EnsembleOptions(PairingOptions, ModelOptions):
    weights: str | Sequence[float] = "auto"
    weights_from: "Source | None" = None
    min_agreement: float = 0
    min_confidence: float = 0

    def __post_init__(self) -> None:
        from amrtool.ensemble.weights import parse_weights

        super().__post_init__()
        self.weights = parse_weights(self.weights)
        if self.weights_from is not None and self.weights != "auto":
            raise AmrToolError("give --weights or --weights-from, not both")
        self.min_agreement = as_percentage("min-agreement", self.min_agreement)
        self.min_confidence = as_percentage("min-confidence", self.min_confidence)

    def weights_for(self, pairing: "Pairing") -> str | Sequence[float]:
        from amrtool.corpus.files import records_of
        from amrtool.ensemble.sample import with_gold
        from amrtool.ensemble.weights import weights_from_gold

        if self.weights_from is None:
            return self.weights
        sample = with_gold(pairing, list(records_of(self.weights_from)), self.pair_by)
        return weights_from_gold(sample, len(pairing.names))

    def require_fit(self, method: str, **options: tuple[object, bool]) -> None:
        """Each option comes as what was given, and whether the method takes it."""
        for name, (given, is_taken) in options.items():
            if given and not is_taken:
                raise AmrToolError(f"--method {method} takes no --{name.replace('_', '-')}")
