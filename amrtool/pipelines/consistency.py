"""Find what a corpus annotates in two ways."""

from collections.abc import Sequence

from amrtool.checks.consistency import Concordance
from amrtool.corpus.files import display_name, records_of
from amrtool.corpus.folders import files_in
from amrtool.notes import record_log


def run(paths: Sequence[str]) -> Concordance:
    """Each path is one input. A folder that is named alone stands for its files."""
    inputs = files_in(paths[0]) if len(paths) == 1 else paths
    concordance = Concordance(list(map(display_name, inputs)))
    for path, name in zip(inputs, concordance.inputs, strict=True):
        for record in records_of(path):
            concordance.add_text(record, name)
            if record.error:
                record_log.warning(record.problem)
            else:
                concordance.add(record)
    return concordance
