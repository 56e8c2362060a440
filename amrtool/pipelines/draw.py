"""Turn records into pictures."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from amrtool.corpus.files import Source, records_of
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.metrics.picture import Picture
from amrtool.metrics.scoring import gold_graph
from amrtool.pipelines.options import PairingOptions


@dataclass(kw_only=True)
class DrawOptions(PairingOptions):
    ids: Sequence[str] = ()
    gold: Source | None = None


class Figure(NamedTuple):
    """A record that cannot be read has a `problem` in place of a picture."""

    id: str | None
    sentence: str | None
    picture: Picture | None
    problem: str | None = None


def run(sources: Sequence[Source], options: DrawOptions) -> Iterator[Figure]:
    checker, unseen = options.checker(), set(options.ids)
    for record, gold in _pairs(sources, options):
        name = record.id or (gold or record).id
        if options.ids and name not in options.ids:
            continue
        unseen.discard(name)
        sentence = record.sentence or (gold or record).sentence
        wanted = gold_graph(gold) if gold else None
        picture = None if record.error else Picture(record, checker, wanted)
        yield Figure(name, sentence, picture, record.problem)
    if unseen:
        raise AmrToolError(f"no record has the id {min(unseen)}")


def _pairs(
    sources: Sequence[Source], options: DrawOptions
) -> Iterator[tuple[Record, Record | None]]:
    if options.gold is None:
        yield from ((record, None) for source in sources for record in records_of(source))
        return
    with options.pairing(sources, options.gold) as pairing:
        yield from ((record, group.gold) for group in pairing for record in group.present)
