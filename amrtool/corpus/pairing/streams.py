"""Tell apart the systems that share one stream, end to end or side by side."""

from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby, islice, pairwise
from statistics import median_low

from amrtool.corpus.pairing.matching import REWORDED, Rows, mostly_has, sample, split_id
from amrtool.corpus.spool import ABSENT, Key, Spool
from amrtool.errors import AmrToolError

# Systems whose records are already paired: item [s][i] is system s's record of sentence i.
# The first system has every sentence.
Table = list[Rows]

MAX_SYSTEMS = 1000
_MOST = 0.6
_TOLERATED = 0.05  # the share of n-best lists that may hold a record of an unlike sentence


def split_stated(spool: Spool, rows: range, systems: int, gold: Rows) -> list[Table]:
    """Split a stream into a stated number of systems: by the evidence, or else evenly."""
    if systems == 1:
        return [[rows]]
    with suppress(AmrToolError):  # too little evidence is what the number is stated for
        tables = split_stream(spool, rows, True, None, gold)
        if sum(map(len, tables)) == systems:
            return tables
    key = spool.sentence_key if mostly_has(rows, spool.sentence_key) else spool.id_key
    if len(rows) % systems or mostly_recur(rows[: len(rows) // systems], spool.id_key):
        cause = f"these {len(rows):,} graphs do not divide among {systems} systems"
        raise AmrToolError(f"{spool[rows[0]].file}: {cause}; name the files instead")
    beside: Table = [rows[start::systems] for start in range(systems)]
    blocks = _blocks(rows, systems)
    if sum(_agreements(beside, key)) > sum(_agreements(blocks, key)):
        return [beside]
    return [[block] for block in blocks]


def split_stream(
    spool: Spool, rows: range, alone: bool, pair_by: str | None, gold: Rows = ()
) -> list[Table]:
    """Split a stream where its ids or sentences start over.

    `alone` says that several systems are to be expected, as when there is no other input.
    """
    has_ids = mostly_has(rows, spool.id_key)
    has_sentences = mostly_has(rows, spool.sentence_key)
    ids_tell = pair_by == "id" or not has_sentences or not _bare(rows, spool.id_key)
    recurring = _recurrences(rows, spool.id_key) if ids_tell and pair_by != "sentence" else []
    repeated = [found for found in recurring if len(found) > 1]
    by_id: list[Table] = [[rows]]
    if len(repeated) > 1 or len(repeated) == len(recurring) == 1:
        by_id = _split(spool, rows, spool.id_key, gold)
        one_sentence = sum(len(set(map(spool.sentence_key, f)) - {0}) < 2 for f in repeated)
        trusted = one_sentence > 0.95 * len(repeated) and _ids_are_shared(spool, by_id)
        if pair_by == "id" or not has_sentences or (trusted and by_id != [[rows]]):
            return by_id
    if pair_by != "id" and (alone or repeated or not has_ids):
        if mostly_recur(rows, spool.sentence_key):
            tables = _split(spool, rows, spool.sentence_key, gold)
            if alone or len(tables[0][0]) > 2:
                return tables
        elif 2 * len(repeated) > len(recurring):
            return by_id  # the ids say one thing and the sentences another, which matching refuses
    if alone and not gold and len(rows) > 1:
        _refuse_bare(spool, rows, spool.sentence_key if has_sentences else spool.id_key)
    return [[rows]]


def _bare(rows: Rows, key: Key) -> list[int]:
    """Return some records without a key, if there are too many to be a few failed parses."""
    some = sample(rows)
    bare = [row for row in some if not key(row)]
    return bare if len(bare) > 0.15 * len(some) else []


def _refuse_bare(spool: Spool, rows: Rows, key: Key) -> None:
    if bare := _bare(rows, key):
        raise AmrToolError(
            f"{spool[bare[0]].place()}: {len(rows):,} graphs, with too few ids or sentences to "
            "tell which belong together; if they are N files end to end, give --systems N"
        )


def _recurrences(rows: Rows, key: Key) -> list[list[int]]:
    """For a sample of keys, return the records that have each."""
    found: dict[int, list[int]] = {value: [] for value in map(key, sample(rows)) if value}
    for row in rows:
        if (same := found.get(key(row))) is not None and len(same) <= MAX_SYSTEMS:
            same.append(row)
    return list(found.values())


def mostly_recur(rows: Rows, key: Key) -> bool:
    recurring = _recurrences(rows, key)
    return 2 * sum(len(found) > 1 for found in recurring) > len(recurring)


def _ids_are_shared(spool: Spool, tables: list[Table]) -> bool:
    """Whether the parts look like systems with one set of ids.

    Each must mostly lie within the longest, which must not itself be two systems.
    """

    def lies_within(part: Rows, whole: Rows) -> bool:
        unseen = set(map(spool.id_key, sample(part)))
        allowed = (1 - _MOST) * len(unseen)
        for value in map(spool.id_key, whole):
            unseen.discard(value)
            if len(unseen) < allowed:
                return True
        return False

    *parts, longest = sorted((table[0] for table in tables), key=len)
    return not parts or (
        all(lies_within(part, longest) for part in parts)
        and (lies_within(longest, parts[-1]) or not mostly_recur(longest, spool.sentence_key))
    )


def _split(spool: Spool, rows: range, key: Key, gold: Rows) -> list[Table]:
    table = _side_by_side(spool, rows, key)
    if len(table) > MAX_SYSTEMS:
        cause = f"over {MAX_SYSTEMS:,} candidates for one sentence"
        raise AmrToolError(f"{spool[rows[0]].file}: {cause}")
    if len(table) > 1 and not mostly_recur(table[0], key):
        return [table]
    cuts = _even_cuts(table[0], key)
    if not cuts:
        _refuse_bare(spool, table[0], key)
        cuts = list(_uneven_cuts(spool, table[0], key, gold))
    return [[system[start:stop] for system in table] for start, stop in pairwise(cuts)]


def _side_by_side(spool: Spool, rows: range, key: Key) -> Table:
    """Read runs of one key as a sentence's candidates, if most records stand in such runs."""

    def runs(part: Rows) -> Iterator[int]:
        return (sum(1 for _ in run) for _, run in groupby(part, lambda row: key(row) or -row))

    lengths = Counter(runs(rows[:20_000]))
    if 2 * lengths[1] >= lengths.total() and 3 * lengths[1] >= min(len(rows), 20_000):
        return [rows]
    usual = max(lengths, key=lambda length: (length > 1, length * lengths[length], -length))

    for size in range(usual, min(2 * usual, MAX_SYSTEMS) + 1):
        if len(rows) % size == 0 and _lists_have_size(spool, rows, key, size):
            return [rows[rank::size] for rank in range(size)]
    starts, sizes = array("q"), array("q")
    start = rows.start
    for length in runs(rows):
        # With lists of one length, a sentence that the corpus repeats makes a run twice as long.
        regular = length % usual == 0 and lengths[usual] > 0.8 * lengths.total()
        size = usual if regular and key == spool.sentence_key else length
        for first in range(start, start + length, size):
            starts.append(first)
            sizes.append(size)
        start += length
    return [
        array(
            "q",
            (at + rank if rank < size else ABSENT for at, size in zip(starts, sizes, strict=True)),
        )
        for rank in range(min(max(sizes), MAX_SYSTEMS + 1))
    ]


def _lists_have_size(spool: Spool, rows: range, key: Key, size: int) -> bool:
    """Whether every `size` records are one sentence's, allowing for a few reworded or bare ones."""
    unlike = 0
    for start in rows[::size]:
        stop = start + size
        keys = list(map(key, range(start, stop)))
        if len(set(keys) - {0}) > 1:
            neighbours = {key(row) for row in (start - 1, stop) if row in rows}
            if key != spool.sentence_key or neighbours & set(keys) - {0}:
                return False
            usual = start + keys.index(max(filter(None, keys), key=keys.count))
            strays = (row for row in range(start, stop) if key(row) not in (0, key(usual)))
            unlike += any(spool.likeness(usual, row) < REWORDED for row in strays)
            if unlike > _TOLERATED * len(rows) / size:
                return False
    return True


def _blocks(rows: Rows, count: int) -> Table:
    size = len(rows) // count
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _agreements(systems: Table, key: Key) -> Iterator[float]:
    """Yield how often each system that has keys agrees in place with the first that has."""
    keyed = (keys for system in systems if any(keys := list(map(key, sample(system)))))
    first = next(keyed, [])
    for keys in keyed:
        compared = [one == other for one, other in zip(first, keys, strict=True) if one and other]
        yield sum(compared) / max(1, len(compared))


def _even_cuts(rows: Rows, key: Key) -> list[int]:
    """Find files of one length and one order, without holding their keys in memory."""
    for count in range(min(len(rows), MAX_SYSTEMS), 1, -1):
        if len(rows) % count == 0:
            blocks = _blocks(rows, count)
            agreeing = min(_agreements(blocks, key), default=0) >= _MOST
            if agreeing and not mostly_recur(blocks[0], key):
                return list(range(0, len(rows) + 1, len(blocks[0])))
    return []


def _uneven_cuts(spool: Spool, rows: Rows, key: Key, gold: Rows) -> Iterator[int]:
    """Cut where keys that no system should have twice begin to come again."""
    keys = array("q", map(key, rows))
    counts = Counter(filter(None, keys))
    systems = median_low([count for count in counts.values() if count > 1] or [1])
    in_gold = {key(row): place for place, row in enumerate(gold) if key(row)}

    def is_telling(value: int) -> bool:
        return 1 < counts[value] <= systems

    def leads_into(before: int, after: int) -> bool:
        """Whether gold's order, or else the ids' numbers, put one record just before another."""
        if gold:
            return 0 < in_gold.get(keys[after], 0) - in_gold.get(keys[before], len(gold)) < 4
        (stem, number), (next_stem, following) = (
            split_id(spool[rows[at]].id) for at in (before, after)
        )
        return keys[before] != keys[-1] and stem == next_stem and 0 <= number < following

    def moved_back(cut: int, echo: int, start: int) -> int:
        """A system may open with sentences that are reworded or repeat anyway, or that the last
        one lacked. `echo` is where the key at `cut` stands in that last system."""
        floor = echo + 1
        while cut > floor:
            before = keys[cut - 1]
            mirrored = echo > start and (
                before == keys[echo - 1]
                or (
                    not is_telling(before)
                    and spool.likeness(rows[cut - 1], rows[echo - 1]) >= REWORDED
                )
            )
            if not mirrored and not leads_into(cut - 1, cut):
                break
            cut, echo = cut - 1, echo - mirrored
        return cut

    start = 0
    seen: dict[int, int] = {}
    yield start
    for index, value in enumerate(keys):
        if value in seen and is_telling(value):
            ahead = list(islice(filter(is_telling, keys[index : index + 200]), 5))
            if 2 * sum(later in seen for later in ahead) > len(ahead):
                start = moved_back(index, seen[value], start)
                seen = {keys[at]: at for at in range(start, index)}
                yield start
        seen.setdefault(value, index)
    yield len(rows)
