"""Find where an input starts over, as `cat` leaves whole files end to end."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import starmap

from amrtool.errors import AmrToolError
from amrtool.pairing.evidence import Evidence, Rows, sample

MAX_SYSTEMS = 1000
_LOOK_AHEAD = 10
_REACH = 50  # how far before its first repeat a block may begin

Labels = Sequence[int]  # the records of one sentence have one label


def cuts(evidence: Evidence, rows: Rows, gold: Rows, least: int) -> list[int]:
    """Return where each block begins, and the end. At least `least` sentences must recur."""
    if size := _period(evidence, rows):
        return list(range(0, len(rows) + 1, size))
    labels = _labels(evidence, [*gold, *rows])
    in_gold: defaultdict[int, list[int]] = defaultdict(list)
    for place, label in enumerate(labels[: len(gold)]):
        in_gold[label].append(place)
    labels = labels[len(gold) :]
    counts = Counter(labels)
    systems = max(_usual_count(counts, least), _openings(evidence, rows, labels))
    quotas = {label: max(len(in_gold[label]), -(-n // systems)) for label, n in counts.items()}

    def is_break(at: int) -> bool:
        """Whether a file seems to end before a record: by gold's order, or else by the ids."""
        before, after = in_gold[labels[at - 1]], in_gold[labels[at]]
        if before and after and (before[0] >= after[-1] or before[-1] < after[0]):
            return before[0] >= after[-1]
        has_id = evidence.id_key(rows[at - 1]) or evidence.id_key(rows[at])
        return bool(has_id) and evidence.id_step(rows[at - 1], rows[at]) != 1

    found = [0, *_overflows(labels, quotas), len(rows)]
    for number in reversed(range(1, len(found) - 1)):
        costs = dict(_imbalances(labels, *found[number - 1 : number + 2]))
        breaks = list(filter(is_break, costs))
        if not breaks and evidence.id_key(rows[found[number]]) and len(costs) > 1:
            del found[number]
            continue
        choices = breaks if 0 < len(breaks) <= 1 + len(costs) // 8 else costs
        middle = (found[number - 1] + found[number + 1]) / 2
        ranks = {
            at: (costs[at], at not in breaks, abs(at - middle) * bool(breaks)) for at in choices
        }
        cut = found[number] = min(ranks, key=ranks.__getitem__)
        # Gold scores each system apart, so it matters which of them a record is given to.
        is_shuffled = any(map(is_break, range(cut + 1, min(cut + 6, found[number + 1]))))
        if gold and is_shuffled and costs[cut] in (costs.get(cut - 1), costs.get(cut + 1)):
            raise AmrToolError(
                f"{evidence.place(rows[cut])}: a system ends about here, but not plainly before "
                "or after this record; name each system's file"
            )
    return found


def _period(evidence: Evidence, rows: Rows) -> int:
    """Find blocks of one length and one order, which takes no index."""

    def may_recur(one: int, other: int) -> bool:
        return evidence.recurs(one, other) or evidence.fit(one, other) is None

    for count in range(min(len(rows) // 3, MAX_SYSTEMS), 1, -1):
        size, rest = divmod(len(rows), count)
        if not rest and any(evidence.id_step(rows[at], rows[size]) != 1 for at in (0, size - 1)):
            some = [*sample(range(size), 20), size - 1]
            pairs = [(rows[a], rows[s + a]) for s in range(size, len(rows), size) for a in some]
            if all(starmap(may_recur, pairs)):
                if 2 * sum(starmap(evidence.recurs, pairs)) > len(pairs):
                    return size
    return 0


def _labels(evidence: Evidence, rows: Rows) -> Labels:
    """Join the records that share any kind of key, unless their graphs have nothing in common."""
    parents = array("q", range(len(rows)))

    def root(at: int) -> int:
        while parents[at] != at:
            parents[at] = parents[parents[at]]
            at = parents[at]
        return at

    def is_twin(earlier: int, at: int) -> bool:
        pair = rows[earlier], rows[at]
        return root(earlier) == root(at) or (evidence.recurs(*pair) and not evidence.clash(*pair))

    for key in (evidence.sentence_key, evidence.id_key, evidence.opening_key, evidence.graph_key):
        holders: defaultdict[int, list[int]] = defaultdict(list)
        for at, row in enumerate(rows):
            earlier = holders[value] if (value := key(row)) else []
            if (twin := next((e for e in earlier if is_twin(e, at)), None)) is not None:
                parents[root(at)] = root(twin)
            elif len(earlier) < _LOOK_AHEAD:
                earlier.append(at)
    labels = array("q", map(root, range(len(rows))))
    failures = [at for at, row in enumerate(rows) if not evidence.graph_key(row)]
    uses = Counter(labels[at] for at in failures)
    for at in failures:  # stock answers may all carry one id and sentence
        if uses[labels[at]] > 1:
            labels[at] = ~at
    return labels


def _usual_count(counts: Counter[int], least: int) -> int:
    """Return how often most sentences occur."""
    sentences, usual = max((n, count) for count, n in Counter(counts.values()).items())
    return usual if sentences >= least else 1


def _openings(evidence: Evidence, rows: Rows, labels: Labels) -> int:
    """Count how often the first three records come, as they do at the start of a short file too."""
    if len(set(labels[:3])) < 3:
        return 1
    starts = (at for at, label in enumerate(labels) if label == labels[0])
    whole = (at for at in starts if evidence.id_step(rows[0], rows[at]) == 0)
    return sum(labels[at : at + 3] == labels[:3] for at in whole) or 1


def _overflows(labels: Labels, quotas: dict[int, int]) -> Iterator[int]:
    """Yield each place where a sentence comes more often than one system can have it, and so do
    half of the next."""
    seen: Counter[int] = Counter()
    for at, label in enumerate(labels):
        if seen[label] >= quotas[label]:
            ahead = labels[at : at + min(len(seen), _LOOK_AHEAD)]
            again = sum(seen[later] > 0 or quotas[later] > 1 for later in ahead)
            if 2 * again >= max(len(ahead), min(len(seen), 4)):
                seen.clear()
                yield at
        seen[label] += 1


def _imbalances(labels: Labels, start: int, cut: int, stop: int) -> Iterator[tuple[int, int]]:
    """Yield each cut at or before `cut`, and how much more it makes the two blocks differ."""
    surplus, cost = Counter(labels[start:cut]), 0
    surplus.subtract(labels[cut:stop])
    for at in range(cut, max(start, cut - _REACH), -1):
        yield at, cost
        before = surplus[labels[at - 1]]
        surplus[labels[at - 1]] -= 2
        cost += abs(before - 2) - abs(before)
