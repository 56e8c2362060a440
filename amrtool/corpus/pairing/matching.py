"""Match one system's records to the sentences already known, by the evidence that holds."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from amrtool.corpus.spool import ABSENT, Key, Spool
from amrtool.errors import AmrToolError

Rows = Sequence[int]  # records, by their numbers in the spool

REWORDED = 0.6  # the likeness from which two sentences count as one that a parser rewrote
_BEYOND_RECOGNITION = 0.2
_LOOK_AHEAD = 8
REMEDY = "say how to pair them with --pair-by id|sentence|position, or --systems N for one stream"


class Match(NamedTuple):
    """`places[i]` is the known sentence that record i belongs to, or ABSENT for a new one."""

    places: Sequence[int]
    method: str
    reworded: int = 0


def sample(rows: Rows, size: int = 200) -> Rows:
    return rows[:: max(1, len(rows) // size) | 1]


def mostly_has(rows: Rows, key: Key) -> bool:
    some = sample(rows)
    return 2 * sum(1 for row in some if key(row)) > len(some)


def match(spool: Spool, known: Rows, rows: Rows, in_step: bool, pair_by: str | None) -> Match:
    """`in_step` says that `rows` is as long as the input that gave `known` its order."""
    by_position = range(len(rows))
    has_ids = mostly_has(known, spool.id_key) and mostly_has(rows, spool.id_key)
    has_sentences = mostly_has(known, spool.sentence_key) and mostly_has(rows, spool.sentence_key)

    def refuse(cause: str) -> AmrToolError:
        mine, theirs = spool[rows[0]], spool[next(row for row in known if row != ABSENT)]
        places = f"{mine.file}:{mine.line}: cannot pair these records with those at {theirs.file}"
        return AmrToolError(f"{places}:{theirs.line}: {cause}" + ("" if pair_by else f"; {REMEDY}"))

    uneven = f"there are {len(rows):,} graphs against {len(known):,}"
    if pair_by == "position":
        if not in_step:
            raise refuse(uneven)
        return Match(by_position, "position")
    if pair_by == "id":
        places: Sequence[int] = _by_key(spool, known, rows, spool.id_key)
        if not _paired(places):
            raise refuse("they have no ::id in common")
        return Match(places, "id")
    if pair_by == "sentence":
        places = _by_sentence(spool, known, rows)
        if not _paired(places):
            raise refuse("they have no sentence in common")
        return Match(places, "sentence")

    same_ids = has_ids and in_step and _agree(known, rows, spool.id_key)
    by_id = _by_unique_id(spool, known, rows) if has_ids and not same_ids else None
    in_place = Match(by_position, "id" if same_ids else "position")
    if has_sentences:
        for guess in (by_id and Match(by_id, "id"), in_step and in_place):
            if guess and not _displaced(known, rows, guess.places, spool.sentence_key):
                if (reworded := _reworded(spool, known, rows, guess.places)) is not None:
                    return guess._replace(reworded=reworded)
        places = _by_sentence(spool, known, rows)
        reworded = _reworded(spool, known, rows, places)
        if reworded is None or 2 * _paired(places) < min(len(known), len(rows)):
            raise refuse("most of their sentences differ")
        return Match(places, "sentence", reworded)

    if has_ids and not same_ids:
        firsts = [split_id(spool[side[0]].id) for side in (known, rows)]
        # Counters that start at 0 and at 1 share most ids, and pair nothing rightly.
        off_by_one = sorted(number for _, number in firsts) == [0, 1]
        if by_id and not (off_by_one and _paired(by_id) < max(len(known), len(rows))):
            return Match(by_id, "id")
        pairs = zip(map(spool.id_key, known), map(spool.id_key, rows), strict=False)
        strays = Counter(key for pair in pairs if all(pair) and pair[0] != pair[1] for key in pair)
        # One id in place of all the others is a parser's stock answer to failure.
        is_stock = 2 * max(strays.values(), default=0) == strays.total() > 2
        related = firsts[0][0] == firsts[1][0] or (
            in_step and _displaced(known, rows, by_position, spool.id_key)
        )
        if related and strays and not is_stock:
            raise refuse("their ids and their order disagree, and no sentences settle it")
    if not in_step or len(rows) < len(known):
        raise refuse(f"{uneven}, and neither ids nor sentences tell which belong together")
    return in_place


def split_id(record_id: str | None) -> tuple[str, int]:
    """Return an id's stem and the number that it ends in, or -1."""
    stem = (record_id or "").rstrip("0123456789")
    return stem, int((record_id or "")[len(stem) :][-18:] or -1)


def _paired(places: Sequence[int]) -> int:
    return len(places) - places.count(ABSENT)


def _agree(known: Rows, rows: Rows, key: Key) -> bool:
    return all(key(one) == key(other) for one, other in zip(known, rows, strict=False))


def _displaced(known: Rows, rows: Rows, places: Sequence[int], key: Key) -> bool:
    """Whether a record that disagrees with its place would agree with another such place."""
    strays, vacant = set(), set()
    for row, place in zip(rows, places, strict=True):
        if place == ABSENT or key(row) != key(known[place]):
            strays.add(key(row))
            vacant.add(key(known[place]) if place != ABSENT else 0)
    if strays and _paired(places) < len(known):
        taken = set(places)
        vacant.update(key(row) for place, row in enumerate(known) if place not in taken)
    return bool(strays & vacant - {0})


def _reworded(spool: Spool, known: Rows, rows: Rows, places: Sequence[int]) -> int | None:
    """Count the pairs whose sentences differ, or return None if they refute the match."""
    compared, differing = 0, []
    for row, place in zip(rows, places, strict=True):
        if place != ABSENT and (mine := spool.sentence_key(row)):
            theirs = spool.sentence_key(known[place])
            compared += bool(theirs)
            if theirs and mine != theirs:
                differing.append((row, known[place]))
    if not differing:
        return 0
    # Some parsers answer every failure with one stock record, sentence and all.
    uses = Counter(spool.sentence_key(row) for pair in differing for row in pair)
    odd = [pair for pair in differing if all(uses[spool.sentence_key(row)] == 1 for row in pair)]
    if len(differing) == compared > 1 or len(odd) > compared / 2 + 1:
        return None
    checked = odd[:: len(odd) // 500 + 1]
    unlike = sum(spool.likeness(*pair) < REWORDED for pair in checked)
    # Only a parser that plainly rewords sentences may have reworded a few beyond recognition.
    return None if unlike > _BEYOND_RECOGNITION * len(checked) else len(differing)


def _by_key(spool: Spool, known: Rows, rows: Rows, key: Key) -> "array[int]":
    """Match equal keys. One that recurs takes its next free place after the last match."""
    free: defaultdict[int, list[int]] = defaultdict(list)
    for place, row in enumerate(known):
        free[key(row)].append(place)
    free.pop(0, None)
    places, last = array("q"), -1
    for row in rows:
        if options := free.get(key(row)):
            at = bisect_right(options, last) % len(options)
            if 1 < len(options) <= _LOOK_AHEAD:  # they may differ in punctuation
                wording, turns = spool[row].sentence, [*range(at, len(options)), *range(at)]
                at = next((t for t in turns if spool[known[options[t]]].sentence == wording), at)
            last = options.pop(at)
            places.append(last)
        else:
            places.append(ABSENT)
    return places


def _by_unique_id(spool: Spool, known: Rows, rows: Rows) -> Sequence[int] | None:
    for side in (known, rows):
        ids = [key for key in map(spool.id_key, side) if key]
        if len(set(ids)) < len(ids):
            return None
    places = _by_key(spool, known, rows, spool.id_key)
    _fill_gaps(spool, known, rows, places, spool.id_key)
    return places if 2 * _paired(places) >= min(len(known), len(rows)) else None


def _by_sentence(spool: Spool, known: Rows, rows: Rows) -> Sequence[int]:
    places = _by_key(spool, known, rows, spool.sentence_key)
    _fill_gaps(spool, known, rows, places, spool.sentence_key)
    return places


def _fill_gaps(spool: Spool, known: Rows, rows: Rows, places: "array[int]", key: Key) -> None:
    """Place the records that a parser reworded or left bare, between their matched neighbours."""
    taken = set(places)
    last = -1
    for index, row in enumerate(rows):
        if places[index] == ABSENT:
            gap = range(last + 1, min(last + 1 + _LOOK_AHEAD, len(known)))
            gap = gap[: next((at for at, place in enumerate(gap) if place in taken), len(gap))]
            if gap and not (key(row) and key(known[gap[0]])):
                following = places[index : index + _LOOK_AHEAD]
                if len(gap) == next(
                    (at for at, p in enumerate(following) if p != ABSENT), len(following)
                ):
                    places[index] = gap[0]
            elif gap and key == spool.sentence_key:
                likeness, place = max((spool.likeness(row, known[p]), -p) for p in gap)
                places[index] = -place if likeness >= REWORDED else ABSENT
            taken.add(places[index])
        last = last if places[index] == ABSENT else places[index]
