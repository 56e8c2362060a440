"""Tell apart the systems that share one input: in runs, or in blocks."""

from contextlib import suppress
from itertools import pairwise

from amrtool.corpus.spool import ABSENT
from amrtool.errors import AmrToolError
from amrtool.pairing.blocks import cuts
from amrtool.pairing.evidence import FITS, Evidence, Rows, sample
from amrtool.pairing.runs import Table, lists, runs

_FEW = 5


def split(evidence: Evidence, rows: Rows, gold: Rows, is_alone: bool) -> list[Table]:
    """`is_alone` says that there is no other input, so that several systems are to be expected."""
    if _is_in_step(evidence, rows, gold):
        return [[rows]]
    is_one_series = evidence.is_one_series(rows)
    if is_one_series and not is_alone:
        return [runs(evidence, rows)]
    least = 1 if is_alone and not is_one_series else 4
    listed = lists(evidence, rows, gold, is_alone)
    blocks = list(pairwise(cuts(evidence, listed[0] if listed else rows, gold, least)))
    if listed:
        tables = [[system[start:stop] for system in listed] for start, stop in blocks]
    else:
        tables = [runs(evidence, rows[start:stop]) for start, stop in blocks]
    if is_alone and not gold and tables == [[rows]]:
        _refuse_bare(evidence, rows)
    is_ragged = bool(gold) and any(ABSENT in system for table in tables for system in table)
    few = _FEW if len(tables) > 1 else _FEW // 2 if is_ragged else 0
    if any(len(table) > 1 and len(table[0]) <= few for table in tables):
        raise AmrToolError(
            f"{evidence.place(rows[0])}: these few sentences recur both side by side and apart; "
            "name each system's file, or give --systems N"
        )
    return tables


def _refuse_bare(evidence: Evidence, rows: Rows) -> None:
    bare = [row for row in sample(rows) if evidence.is_bare(row)]
    if len(rows) > 1 and 4 * len(bare) > len(sample(rows)):
        raise AmrToolError(
            f"{evidence.place(bare[0])}: {len(rows):,} graphs, with too few ids or sentences to "
            "tell which belong together; if they are N files end to end, give --systems N"
        )


def _is_in_step(evidence: Evidence, rows: Rows, gold: Rows) -> bool:
    """What recurs in gold too is no sign of several systems."""
    if len(rows) != len(gold):
        return False
    pairs = list(zip(sample(rows), sample(gold), strict=True))
    alike = sum(evidence.recurs(*pair) or evidence.fit(*pair) is None for pair in pairs)
    return 4 * alike > 3 * len(pairs)


def split_stated(evidence: Evidence, rows: Rows, gold: Rows, systems: int) -> list[Table]:
    """Split by the keys or else evenly, in blocks or side by side, as the graphs bear out."""
    with suppress(AmrToolError):  # too little evidence is what the number is stated for
        tables = split(evidence, rows, gold, is_alone=True)
        if sum(map(len, tables)) == systems:
            return tables

    def fit(one: Rows, other: Rows) -> float:
        fits = [FITS if f is None else f for f in map(evidence.fit, sample(one), sample(other))]
        return sum(fits) / len(fits)

    def worst_fit(table: Table) -> float:
        return min(fit(*pair) for pair in pairwise(table))

    size, rest = divmod(len(rows), systems)
    if not rest and len(cuts(evidence, rows[:size], gold, least=4)) == 2:
        blocks = [rows[start : start + size] for start in range(0, len(rows), size)]
        best = max(blocks, [rows[rank::systems] for rank in range(systems)], key=worst_fit)
        if worst_fit(best) >= 0.75 * FITS:
            return [[system] for system in best]
    raise AmrToolError(
        f"{evidence[rows[0]].file}: these {len(rows):,} graphs are not {systems} systems with the "
        "same sentences; name each system's file instead"
    )
