"""From a command's file arguments to records and groups."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from amrtool.cli.console import progress
from amrtool.corpus.files import STDIN, read_all
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError

if TYPE_CHECKING:
    from amrtool.corpus.pairing import Pairing


def open_pairing(
    files: list[str] | None, gold: str | None, pair_by: str | None, systems: int | None
) -> "Pairing":
    from amrtool.corpus.pairing import Pairing

    files = files or [STDIN]
    if [*files, gold].count(STDIN) > 1:
        raise AmrToolError("standard input can be only one of the inputs")

    def source(path: str) -> Iterator[Record]:
        return progress(read_all([path]), f"reading {path}")

    return Pairing(list(map(source, files)), source(gold) if gold else None, pair_by, systems)


def parse_shard(shard: str | None) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]+)/([0-9]+)", shard or "1/1")
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise AmrToolError(f"--shard {shard}: give I/N with I from 1 to N, such as 2/8")
    return int(found[1]), int(found[2])


def shard_range(shard: tuple[int, int], size: int) -> range:
    part, parts = shard
    return range((part - 1) * size // parts, part * size // parts)


def shard_records(records: Iterable[Record], shard: tuple[int, int]) -> Iterator[Record]:
    """Yield one shard of a stream, which has to be spooled to learn its length."""
    if shard == (1, 1):
        yield from records
        return
    from contextlib import closing

    from amrtool.corpus.spool import Spool

    with closing(Spool()) as spool:
        yield from map(spool.__getitem__, shard_range(shard, len(spool.extend(records))))
