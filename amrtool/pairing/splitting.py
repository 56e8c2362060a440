"""Find the systems in one input: files joined end to end, or candidates that stand side by side."""

import math
import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, pairwise

from amrtool.choices import PairBy
from amrtool.errors import AmrToolError
from amrtool.pairing.keys import ABSENT, Keys, Rows, most

# Systems that are already paired: `table[s][i]` is system s's record of sentence i. The first
# system has every sentence.
SystemRows = list[Rows]

# A new file begins where this many records in a row come again. Corpora do repeat one or two.
RECORDS_IN_A_ROW = 3
MAX_CANDIDATES = 1000
_UNCLEAR = "a system may end near here; remove any copied records, or name each system's file"


def split(
    keys: Keys, rows: Rows, gold: Rows, is_alone: bool, way: PairBy | None
) -> list[SystemRows]:
    """`is_alone` says that there is no other input, so that several systems are to be expected."""
    if not is_alone and len({keys.ids[row] for row in rows} - {0}) == len(rows):
        return [[rows]]
    table = _table(keys, _runs(rows, lambda row: keys.ids[row] and keys.of(row)))
    cuts = [*_cuts(keys, table[0], is_alone), len(table[0])]
    for n in reversed(range(1, len(cuts) - 1)):
        if cuts[n] - cuts[n - 1] != cuts[n + 1] - cuts[n] and (gold or way != "id"):
            cuts[n] = _settled(keys, table[0], gold, *cuts[n - 1 : n + 2])
    parts = ([system[start:stop] for system in table] for start, stop in pairwise(cuts))
    tables = [[system for system in part if set(system) != {ABSENT}] for part in parts]
    for own in tables if len(tables) > 1 and not way else ():
        if own[1:] and not most(row != ABSENT for row in own[1]):
            raise AmrToolError(f"{keys.place(max(own[1]))}: {_UNCLEAR}")
    if way == "id":
        return [_table(keys, _by_id(keys, own)) for own in tables]
    has_gold_ids = keys.ids[rows[-1]] in {keys.ids[row] for row in gold} - {0}
    if is_alone and len(tables) == len(table) == 1 and not has_gold_ids:
        lists = list(_runs(rows, keys.sentences.__getitem__))
        size = math.gcd(*map(len, lists))  # uneven lists cannot be told from repeated sentences
        return [_table(keys, lists) if way == "sentence" else [rows[n::size] for n in range(size)]]
    return tables


def split_evenly(keys: Keys, rows: Rows, systems: int) -> list[SystemRows]:
    """Cut an input into equal parts, end to end or side by side, if the graphs confirm either."""
    size = len(rows) // systems
    end_to_end = [rows[n * size : (n + 1) * size] for n in range(systems)]
    for parts in (end_to_end, [rows[n::systems] for n in range(systems)]):
        if size * systems == len(rows) and all(
            most(map(keys.may_pair, *p)) for p in pairwise(parts)
        ):
            return [[part] for part in parts]
    return []


def _runs(rows: Rows, key: Callable[[int], object]) -> Iterator[list[int]]:
    """Group the neighbours that have one key."""
    return (list(run) for _, run in groupby(rows, lambda row: key(row) or ~row))


def _by_id(keys: Keys, table: SystemRows) -> Iterable[list[int]]:
    lists: dict[int, list[int]] = {}
    for row in sorted(row for system in table for row in system if row != ABSENT):
        lists.setdefault(keys.ids[row] or ~row, []).append(row)
    return lists.values()


def _table(keys: Keys, lists: Iterable[list[int]]) -> SystemRows:
    """Give each sentence's first candidate to the first system, and so on."""
    table: list[array[int]] = [array("q")]
    for run in lists:
        if len(run) > MAX_CANDIDATES:
            raise AmrToolError(f"{keys.place(run[0])}: over {MAX_CANDIDATES:,} candidates")
        while len(table) < len(run):
            table.append(array("q", [ABSENT]) * len(table[0]))
        for rank, system in enumerate(table):
            system.append(run[rank] if rank < len(run) else ABSENT)
    return list(table)


def _cuts(keys: Keys, rows: Rows, is_alone: bool) -> Iterator[int]:
    """Yield where each file begins: where ids, or the first sentences of a file, come again."""
    start, longest = 0, 0 if is_alone else RECORDS_IN_A_ROW  # a stream's files may be shorter
    holders: dict[int, int] = {}  # by id and by sentence, the first record of this file to have it
    openings: list[Rows] = []

    def comes_again(ahead: Rows, needed: int) -> bool:
        if len(ahead) < needed or not any(key in holders for row in ahead for key in keys.of(row)):
            return False
        earlier = [holders.get(keys.ids[row], ABSENT) for row in ahead[:needed]]
        candidates = [own for own in openings if any(map(keys.same_sentence, own, ahead))]
        if ABSENT not in earlier:
            candidates.append(earlier)
        return any(all(map(keys.may_pair, own, ahead)) for own in candidates)

    for at, row in enumerate(rows):
        ahead, longest = rows[at : at + RECORDS_IN_A_ROW], max(longest, at - start)
        if at == 0 or comes_again(ahead, min(RECORDS_IN_A_ROW, longest)):
            yield at
            start, holders = at, {}
            if len({keys.sentences[own] for own in ahead}) > 1:
                openings.append(ahead)
        for key in filter(None, keys.of(row)):
            holders.setdefault(key, row)


def _settled(keys: Keys, rows: Rows, gold: Rows, start: int, cut: int, stop: int) -> int:
    """Return the cut between two files, of which the second may begin with sentences that the
    first lacks. It is where the order starts again: gold's, or else that of the ids."""
    places: dict[int, str] = {0: ""}
    for at, row in enumerate(gold):
        places |= {key: "" if key in places else f"{at:20}" for key in keys.of(row)}

    def rank(row: int) -> str:
        if gold:
            return places.get(keys.sentences[row]) or places.get(keys.ids[row], "")
        return re.sub("[0-9]+", lambda number: number[0].rjust(20), keys.spool[row].id or "")

    ranked = [(at, own) for at in range(start, stop) if (own := rank(rows[at]))]
    turns = [range(one + 1, other + 1) for (one, a), (other, b) in pairwise(ranked) if b <= a]
    possible = list(chain.from_iterable(turns))
    shorter, longer = sorted((rows[start:cut], rows[cut:stop]), key=len)
    known = {key for row in longer for key in keys.of(row) if key}
    if (gold and len(possible) != 1) or not most(known.intersection(keys.of(r)) for r in shorter):
        raise AmrToolError(f"{keys.place(rows[cut])}: {_UNCLEAR}")
    return possible[0] if len(possible) == 1 else cut
