"""Find the sentences that a small sample of gold covers."""

from collections import defaultdict, deque
from collections.abc import Sequence

from amrtool.choices import PairBy
from amrtool.corpus.group import Group
from amrtool.corpus.record import Record
from amrtool.corpus.sentences import sentence_key
from amrtool.errors import AmrToolError


def with_gold(groups: Sequence[Group], gold: list[Record], pair_by: PairBy | None) -> list[Group]:
    """Match by sentence if both sides have sentences, or else by id, or else by position."""
    way = pair_by or _shared_key(groups, gold)
    if way == "position":
        if len(gold) != len(groups):
            raise AmrToolError("--weights-from: the gold and the input both need ::snt, or ::id")
        return [Group(group.candidates, own) for group, own in zip(groups, gold, strict=True)]
    waiting: defaultdict[str, deque[Record]] = defaultdict(deque)
    for record in gold:
        waiting[_key(record, way)].append(record)
    covered = []
    for group in groups:
        keys = (_key(record, way) for record in group.present)
        if key := next((key for key in keys if key and waiting.get(key)), None):
            covered.append(Group(group.candidates, waiting[key].popleft()))
    return covered


def _shared_key(groups: Sequence[Group], gold: list[Record]) -> str:
    for way in ("sentence", "id"):
        inputs = (record for group in groups for record in group.present)
        if all(any(_key(record, way) for record in side) for side in (gold, inputs)):
            return way
    return "position"


def _key(record: Record, way: str) -> str:
    return (record.id or "") if way == "id" else sentence_key(record.sentence or "")
