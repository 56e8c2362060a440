"""Stop where the records that found no partner suggest that the pairing missed something."""

from collections.abc import Iterable
from itertools import islice, product

from amrtool.errors import AmrToolError
from amrtool.pairing.evidence import ALIKE, Evidence, Rows, dice, sample

MAX_SEARCHED = 10_000
_TWIN = 0.7  # the fit from which two graphs are taken for one sentence's, with no other evidence


def refuse_copies(evidence: Evidence, rows: Rows, lonely: Iterable[int]) -> None:
    """Of two records with one id and sentence, the one without a partner may be the one meant."""

    def identity(row: int) -> tuple[int, int]:
        return evidence.id_key(row), evidence.wording_key(row)

    suspects = {identity(row): row for row in lonely if evidence.id_key(row)}
    for row in rows if suspects else ():
        if (copy := suspects.get(identity(row), row)) != row:
            raise AmrToolError(
                f"{evidence.place(max(row, copy))}: this record has the id and sentence of "
                f"{evidence.place(min(row, copy))}, and they are not both paired; remove one"
            )


def refuse_parted(evidence: Evidence, lonely: Rows, lacking: Rows) -> None:
    """A record without a partner may belong with a sentence that lacks one."""
    for row, other in islice(product(lonely, lacking), MAX_SEARCHED):
        if row != other and (evidence.fit(row, other) == 1 or evidence.recurs(row, other)):
            if evidence.id_step(row, other) not in (-1, 1):
                raise AmrToolError(
                    f"{evidence.place(row)}: this record may or may not belong with "
                    f"{evidence.place(other)}; give each sentence one ::id in every input"
                )


def refuse_hidden_system(evidence: Evidence, suspects: Rows, others: Rows) -> None:
    """Graphs that recur in numbers, where the keys show nothing, are a system in disguise.

    Sentences that are partly alike are not taken for it, since templates give like graphs too.
    """
    others = others[:MAX_SEARCHED]
    if 4 * len(suspects) < len(others):
        return
    probes = {row: evidence.words(row) for row in sample(suspects, 40) if evidence.words(row)}
    twins = {}
    for other, row in product(others, probes):
        if row != other and dice(probes[row], evidence.words(other)) >= _TWIN:
            likeness = evidence.likeness(row, other) or 0
            if likeness < ALIKE / 2 or (likeness == 1 and other not in suspects):
                twins[row] = other
    if probes and 2 * len(twins) >= len(probes):
        row, other = next(iter(twins.items()))
        raise AmrToolError(
            f"{evidence.place(row)}: this graph recurs at {evidence.place(other)}, as many do, "
            "with no id or sentence to pair them by; name each system's file, or give --systems N"
        )
