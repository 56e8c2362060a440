"""Training settings, and their defaults for each kind of model. Imports no torch."""

from typing import Any, Literal, NamedTuple


class Recipe(NamedTuple):
    """A batch ends at `batch_size` examples or `batch_tokens` padded tokens.

    `max_steps`, where given, decides in place of `epochs`.
    """

    base: str
    learning_rate: float
    dropout: float
    epochs: int
    optimizer: Literal["adamw", "adafactor"] = "adafactor"
    schedule: Literal["constant", "linear", "inverse-sqrt"] = "constant"
    warmup_steps: int = 0
    weight_decay: float = 0.01
    batch_size: int | None = 4
    batch_tokens: int | None = None
    accumulate: int = 8
    max_steps: int | None = None
    seed: int = 0
    with_vote: bool = False

    def changed(self, **given: Any) -> "Recipe":
        """Apply the settings that are not None. Any batch size replaces the whole default."""
        given = {key: value for key, value in given.items() if value is not None}
        if given.keys() & {"batch_size", "batch_tokens"}:
            given = {"batch_size": None, "batch_tokens": None, "accumulate": 1} | given
        return self._replace(**given)


_LONG_T5 = "google/long-t5-tglobal-base"
PARSER = Recipe(
    "facebook/bart-large",
    learning_rate=1e-4,
    dropout=0.15,
    epochs=30,
    optimizer="adamw",
    schedule="linear",
    warmup_steps=200,
    batch_size=None,
    batch_tokens=5000,
    accumulate=1,
)
DENOISER = Recipe(
    _LONG_T5, 1e-4, dropout=0.2, epochs=10, schedule="inverse-sqrt", warmup_steps=1000
)
ENSEMBLER = Recipe(_LONG_T5, 1e-5, dropout=0.1, epochs=10)
