"""The options that several jobs share, and how any option is validated."""

import logging
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

from amrtool.checks.checker import Checker, rule_names
from amrtool.choices import PairBy, Precision
from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    from amrtool.corpus.files import Source
    from amrtool.corpus.pairing import Pairing


def require_choice(option: str, value: object, choices: Any) -> None:
    """`choices` is a Literal. None stands for an option that was not given."""
    if value is not None and value not in get_args(choices):
        raise AmrToolError(f"--{option} cannot be {value!r}; choose {', '.join(get_args(choices))}")


def require_between(option: str, value: float | None, low: float, high: float = math.inf) -> None:
    if value is not None and not (isinstance(value, int | float) and low <= value <= high):
        wanted = f"from {low:,}" + (f" to {high:,}" if high < math.inf else "")
        raise AmrToolError(f"--{option} cannot be {value!r}; give a number {wanted}")


def as_percentage(option: str, value: float) -> float:
    """Nobody means a Smatch of 0.9 in 100."""
    require_between(option, value, 0, 100)
    if not 0 < value <= 1:
        return value
    message = f"Smatch runs from 0 to 100, so --{option} is taken as {100 * value:g}"
    logging.getLogger(__name__).info(message)
    return 100 * value


@dataclass(kw_only=True)
class Options:
    """`shard` is `I/N`. `jobs` is the number of workers; None takes the usable cores."""

    ignore: Sequence[str] = ()
    shard: str | None = None
    jobs: int | None = None

    def __post_init__(self) -> None:
        self.ignore = [self.ignore] if isinstance(self.ignore, str) else self.ignore
        rule_names(self.ignore)
        require_between("jobs", self.jobs, 1)
        self.rows(0)

    def checker(self) -> Checker:
        return Checker(ignore=self.ignore)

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
        from amrtool.corpus.pairing import Pairing

        return Pairing(sources, gold, self.pair_by, self.systems)


@dataclass(kw_only=True)
class EnsembleOptions(PairingOptions):
    weights: str | Sequence[float] = "auto"
    min_agreement: float = 0
    device: str = "auto"
    precision: Precision = "auto"
    batch_tokens: int | None = None

    def __post_init__(self) -> None:
        from amrtool.ensemble.weights import parse_weights

        super().__post_init__()
        self.weights = parse_weights(self.weights)
        self.min_agreement = as_percentage("min-agreement", self.min_agreement)
        require_choice("precision", self.precision, Precision)
        require_between("batch-tokens", self.batch_tokens, 1)

    def require_fit(self, method: str, **options: tuple[object, bool]) -> None:
        """Each option comes as what was given, and whether the method takes it."""
        for name, (given, is_taken) in options.items():
            if given and not is_taken:
                raise AmrToolError(f"--method {method} takes no --{name.replace('_', '-')}")
