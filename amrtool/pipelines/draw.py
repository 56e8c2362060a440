"""Find the records to draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from amrtool.corpus.files import Source, records_of
from amrtool.corpus.graph import Graph
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.metrics.scoring import gold_graph
from amrtool.pipelines.options import PairingOptions


@dataclass(kw_only=True)
class DrawOptions(PairingOptions):
    ids: Sequence[str] = ()
    gold: Source | None = None


class Subject(NamedTuple):
    """A record to draw, and the gold graph to draw it over."""

    id: str | None
    sentence: str | None
    record: Record
    gold: Graph | None


def run(sources: Sequence[Source], options: DrawOptions) -> Iterator[Subject]:
    unseen = set(options.ids)
    for record, gold in _pairs(sources, options):
        name, sentence = (
            record.id or (gold or record).id,
            record.sentence or (gold or record).sentence,
        )
        key = name or f"record {record.number}"
        if not options.ids or key in options.ids:
            unseen.discard(key)
            yield Subject(name, sentence, record, gold_graph(gold) if gold else None)
    if unseen:
        raise AmrToolError(f"no record has the id {min(unseen)} in the graphs to draw")


def _pairs(
    sources: Sequence[Source], options: DrawOptions
) -> Iterator[tuple[Record, Record | None]]:
    if options.gold is None:
        yield from ((record, None) for source in sources for record in records_of(source))
        return
    with options.pairing(sources, options.gold) as pairing:
        yield from ((record, group.gold) for group in pairing for record in group.present)
