"""Find what a corpus annotates in two ways."""

import logging
from collections.abc import Sequence

from amrtool.checks.consistency import Concordance
from amrtool.corpus.files import Source, read_all


def run(sources: Sequence[Source]) -> Concordance:
    concordance = Concordance()
    for record in read_all(sources):
        if record.error:
            logging.getLogger(__name__).warning(record.problem)
        else:
            concordance.add(record)
    return concordance
