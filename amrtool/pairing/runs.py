"""Find a sentence's candidates where they stand side by side, as in n-best lists."""

from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise

from amrtool.corpus.spool import ABSENT
from amrtool.errors import AmrToolError
from amrtool.pairing.blocks import MAX_SYSTEMS
from amrtool.pairing.evidence import ALIKE, Evidence, Rows

# Systems whose records are already paired: item [s][i] is system s's record of sentence i.
# The first system has every sentence.
Table = list[Rows]

_HEAD = 5000  # records that show whether an input is in lists


def runs(evidence: Evidence, rows: Rows, by_sentence: bool = False) -> Table:
    """Gather the neighbours that have one id, or one sentence too, however rare they are."""
    if not any(_continues(evidence, *pair, by_sentence) for pair in pairwise(rows)):
        return [rows]
    lengths = array("i", _lengths(evidence, rows, by_sentence))
    if max(lengths) > MAX_SYSTEMS:
        cause = f"over {MAX_SYSTEMS:,} candidates for one sentence"
        raise AmrToolError(f"{evidence[rows[0]].file}: {cause}")
    table = [array("q", [ABSENT]) * len(lengths) for _ in range(max(lengths))]
    records = iter(rows)
    for sentence, length in enumerate(lengths):
        for rank, row in enumerate(islice(records, length)):
            table[rank][sentence] = row
    return list(table)


def lists(evidence: Evidence, rows: Rows, gold: Rows, is_alone: bool) -> Table | None:
    """Read an input as n-best lists, if its sentences recur mostly in runs, and not as a corpus
    repeats some here and there."""
    head = rows[:_HEAD]
    rivals = [pair for pair in pairwise(head) if _continues(evidence, *pair, by_sentence=True)]
    if not rivals:
        return None
    if (len(head) > 4 or is_alone) and (size := _list_size(evidence, rows)):
        return [rows[rank::size] for rank in range(size)]
    keys = [key for row in head if (key := evidence.wording_key(row) or evidence.id_key(row))]
    distant = len(keys) - len(set(keys)) - len(rivals)
    if 2 * sum(_continues(evidence, *pair, by_sentence=False) for pair in rivals) > len(rivals):
        is_listed = 5 * len(rivals) > max(len(head), 5 * distant)
        return runs(evidence, rows, by_sentence=True) if is_listed else None

    # With no ids to say so, lists of uneven length can only be told from a corpus without repeats.
    in_gold = sum(a == b != 0 for a, b in pairwise(map(evidence.wording_key, gold[:_HEAD])))
    adjacent = len(rivals) - in_gold
    is_rare = 6 * adjacent < len(head)
    has_same_graphs = all(evidence.fit(*pair) == 1 for pair in rivals)
    if not is_alone or distant > 2 * adjacent or (is_rare and (distant > 0 or has_same_graphs)):
        return None
    *shorter, longest = sorted(_lengths(evidence, head, by_sentence=True))
    if distant > 0 or in_gold or longest > max([2, *shorter]):
        raise AmrToolError(
            f"{evidence.place(rows[0])}: these lists are uneven, so candidates cannot be told from "
            "repeated sentences; give each sentence an ::id, or --systems 1"
        )
    return runs(evidence, rows, by_sentence=True)


def _list_size(evidence: Evidence, rows: Rows) -> int:
    """Find lists of one length, though candidates reword the sentence or the corpus repeats it."""

    def is_rival(first: int, row: int) -> bool:
        if _continues(evidence, first, row, by_sentence=True):
            return True
        return (evidence.likeness(first, row) or 0) >= ALIKE and evidence.may_fit(first, row)

    lengths = Counter(_lengths(evidence, rows[:_HEAD], by_sentence=True))
    usual = max(lengths, key=lambda length: (length > 1, length * lengths[length]))
    for size in range(usual, min(2 * usual, MAX_SYSTEMS) + 1):
        pairs = ((rows[at - at % size], rows[at]) for at in range(len(rows)) if at % size)
        if len(rows) % size == 0 and all(is_rival(*pair) for pair in pairs):
            return size
    return 0


def _continues(evidence: Evidence, one: int, other: int, by_sentence: bool) -> bool:
    """Whether the next record is another candidate for the same sentence."""
    if evidence.id_key(one) == evidence.id_key(other) != 0:
        # A parser's failures may all carry one id, and counters may start over.
        are_failures = not (evidence.words(one) or evidence.words(other))
        return by_sentence if are_failures else not evidence.clash(one, other)
    is_same = by_sentence and evidence.wording_key(one) == evidence.wording_key(other) != 0
    return is_same and evidence.id_step(one, other) in (0, None)


def _lengths(evidence: Evidence, rows: Rows, by_sentence: bool) -> Iterator[int]:
    length = 1
    for one, other in pairwise(rows):
        if not _continues(evidence, one, other, by_sentence):
            yield length
            length = 0
        length += 1
    yield length
