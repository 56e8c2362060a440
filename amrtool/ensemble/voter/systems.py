"""Match the inputs to the systems that a voter was trained on."""

import logging
import os
from collections.abc import Sequence

from amrtool.errors import AmrToolError
from amrtool.words import count_of

_log = logging.getLogger(__name__)


def order_of(inputs: Sequence[str], trained: Sequence[str]) -> list[int]:
    """Return which trained system each input is: by name if all names match, else by order."""
    if len(inputs) != len(trained):
        raise AmrToolError(
            f"the voter was trained on {count_of(len(trained), 'system')} ({', '.join(trained)}), "
            f"and the input has {len(inputs)}; give those systems, or leave out --model"
        )
    files = [os.path.basename(name) for name in inputs]
    if files != list(trained) and sorted(files) == sorted(set(trained)):
        _log.info("the systems are in another order than in training, and are matched by name")
        return [trained.index(file) for file in files]
    return list(range(len(inputs)))
