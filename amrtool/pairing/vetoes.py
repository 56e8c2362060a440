"""The evidence that rules a pairing out. It never makes a pair, so it cannot raise a score."""

from collections import Counter
from collections.abc import Container, Iterator
from string import digits

from amrtool.pairing.keys import ABSENT, Keys, Rows, most
from amrtool.pairing.matching import Matching
from amrtool.pairing.splitting import RECORDS_IN_A_ROW, SystemRows

Veto = tuple[int, str]  # a record, and what is wrong with its place


def vetoes(matching: Matching, annotators: bool) -> Iterator[Veto]:
    """`annotators` may share only a few sentences, and seldom reword one."""
    keys, (unpaired, vacant) = matching.keys, matching.leftovers()
    reworded = dict(pair for pair in matching.pairs() if keys.sentences_differ(*pair))
    homes = {keys.sentences[row]: row for row in [*vacant, *reworded.values()]}
    for row in [*unpaired, *reworded]:
        if keys.sentences[row] and keys.sentences[row] in homes:
            yield row, f"it has the sentence of {keys.place(homes[keys.sentences[row]])}"
    parsed = [pair for pair in reworded.items() if keys.are_parsed(*pair)]
    is_usual = annotators and most(row in reworded for row, _ in matching.pairs())
    if reworded and (is_usual or not most(keys.graphs_confirm(*pair) for pair in parsed)):
        row, other = min(reworded.items(), key=lambda pair: keys.graphs_confirm(*pair))
        yield row, f"its sentence differs from that of {keys.place(other)}"

    may_be_reworded = unpaired if matching.way == "sentence" and not annotators else []
    for row, other in [*keys.lookalikes(may_be_reworded, vacant), *_better_places(matching)]:
        yield row, f"its graph fits that of {keys.place(other)} better"

    for row in [*unpaired, *vacant] if unpaired and vacant else ():
        if not matching.key[row]:
            yield row, f"it has no {matching.way}, and its neighbours do not show where it belongs"
    if any(matching.pairs()) and ((unpaired and vacant) or matching.way == "position"):
        has_keys = [any(keys.of(side[0])) for side in (matching.rows, matching.reference)]
        likes = [keys.may_pair(*pair) for pair in matching.pairs()]
        likes += [] if annotators else [False] * min(len(unpaired), len(vacant))
        clash = any(keys.graphs_clash(*pair) for pair in matching.pairs()) and len(likes) > 1
        if (all(has_keys) and not most(likes)) or (
            any(has_keys) and clash and sum(likes) < RECORDS_IN_A_ROW
        ):
            yield [*unpaired, *matching.rows][0], "too few records have a similar partner"


def _better_places(matching: Matching) -> Iterator[tuple[int, int]]:
    """Find graphs that have no word of their partners', and fit another record. That happens by
    accident too, so the other record must be free to move, adjacent, or of the same words."""
    keys, (unpaired, vacant) = matching.keys, matching.leftovers()
    examined = (p for p in matching.pairs() if unpaired or vacant or not keys.same_sentence(*p))
    clashing = dict(pair for pair in examined if keys.graphs_clash(*pair))
    doubtful = dict(pair for pair in clashing.items() if not keys.same_sentence(*pair))
    moves = list(keys.lookalikes(list(doubtful), [*doubtful.values(), *vacant]))
    free = {*vacant, *(doubtful[row] for row, _ in moves)}
    yield from ((row, to) for row, to in moves if to in free or abs(to - doubtful[row]) == 1)
    for rows, leftovers in (list(clashing), vacant), (list(clashing.values()), unpaired):
        for row, other in keys.lookalikes(rows, leftovers):
            if keys.words(row) == keys.words(other):
                yield row, other


def repeated_ids(
    keys: Keys, table: SystemRows, short: Container[int], others: Rows
) -> Iterator[Veto]:
    """Find ids that are used twice by mistake. `short` records lack a partner in some system."""
    uses = Counter(keys.ids[row] for row in table[0])
    for row in table[0]:
        if row in short and keys.ids[row] and uses[keys.ids[row]] > 1 and keys.are_parsed(row):
            yield row, f"the id {keys.spool[row].id} is used twice"
    rivals = [pair[:2] for pair in zip(*table, strict=True) if pair[1:] and pair[1] != ABSENT]
    if most(keys.graphs_clash(*pair) for pair in rivals):
        for row, other in keys.lookalikes([row for pair in rivals for row in pair], others):
            if keys.of(row) != keys.of(other):
                yield row, f"it has its neighbour's id, but a graph like {keys.place(other)}"


def hidden_system(keys: Keys, rows: Rows, single: Container[int]) -> Iterator[Veto]:
    """Find signs that a stream was not cut where it should be. `single` records have no partner."""
    unpaired, usual = [row for row in rows if row in single], list(map(bool, keys.of(rows[0])))
    ids = {keys.spool[row].id or "" for row in rows if unpaired} - {""}
    if len(rows) == 1 or (len(ids) == len(rows) and len({id.rstrip(digits) for id in ids}) == 1):
        return  # ids that count up in one series show one system, whatever recurs
    is_lone = len(unpaired) == len(rows)
    for at, row in enumerate(rows if unpaired else ()):
        for other in rows[at + 1 : at + 1 + RECORDS_IN_A_ROW]:
            if keys.same_sentence(row, other) and (is_lone or (row in single) != (other in single)):
                yield other, f"this may be a repeat of {keys.place(row)}, or a candidate for it"
    odd = [row for row in rows if list(map(bool, keys.of(row))) != usual or not any(usual)]
    if odd and unpaired:
        yield odd[0], "some records have no partner, and some lack an id or a sentence"
    for suspects in odd, unpaired:
        found = dict(keys.lookalikes(suspects, rows))
        if most(row in found for row in suspects if keys.are_parsed(row)):
            yield min(found), "this graph is repeated, and so are many others"
