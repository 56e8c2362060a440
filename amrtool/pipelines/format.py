"""Convert and format a corpus."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from amrtool.choices import InputFormat, OutputFormat, Strippable
from amrtool.corpus.answers import without_fences
from amrtool.corpus.chunks import chunks_of, records_in
from amrtool.corpus.files import FileName, display_name, read_blocks
from amrtool.corpus.formats.detection import delimiter_of, detect, with_head, without_preamble
from amrtool.corpus.formats.fields import FieldNames, records_from
from amrtool.corpus.formats.formatter import Formatted, Formatter
from amrtool.corpus.formats.rows import json_rows, table_rows
from amrtool.corpus.formats.umr import umr_records
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.parallel import ordered_map
from amrtool.pipelines.validation import require_between, require_choice


@dataclass(kw_only=True)
class FormatOptions:
    """Without `source`, each file's format is detected."""

    source: InputFormat | None = None
    to: OutputFormat = "penman"
    keys: FieldNames = FieldNames()  # noqa: RUF009
    indent: int = 4
    strip: Sequence[Strippable] = ()
    rename_variables: bool = False
    jobs: int | None = None

    def __post_init__(self) -> None:
        require_choice("from", self.source, InputFormat)
        require_choice("to", self.to, OutputFormat)
        require_between("indent", self.indent, 0, 16)
        require_between("jobs", self.jobs, 1)
        for part in self.strip:
            require_choice("strip", part, Strippable)


def run(paths: Sequence[FileName], options: FormatOptions) -> Iterator[Formatted]:
    formatter = Formatter(
        options.to, options.indent, options.strip, options.rename_variables, options.keys
    )
    records = (record for path in paths for record in _read(path, options, len(paths) > 1))
    return ordered_map(formatter, records, options.jobs)


def reads_penman(path: str | None, source: InputFormat | None) -> bool:
    """Whether there is such a file, and `format` would read it as PENMAN."""
    if not (path and os.path.isfile(path)):
        return False
    with suppress(AmrToolError):
        return (source or detect(with_head(read_blocks(path))[0])) == "penman"
    return False


def _read(path: FileName, options: FormatOptions, is_one_of_many: bool) -> Iterator[Record]:
    name, record = display_name(path), None
    head, blocks = with_head(read_blocks(path))
    source = options.source or detect(head)
    if source == "penman":
        records = records_in(chunks_of(map(without_fences, blocks), name))
    elif source == "umr":
        stem = os.path.splitext(os.path.basename(name).removesuffix(".gz"))[0]
        records = umr_records(blocks, name, f"{stem}." if is_one_of_many else "")  # ids restart
    else:
        head = without_preamble(next(blocks))
        blocks = chain([head], map(without_fences, blocks))
        if source == "jsonl":
            rows = json_rows(head, blocks, name, options.keys.graph)
        else:
            rows = table_rows(blocks, delimiter_of(head) or ",", name)
        records = records_from(rows, options.keys, name)
    for record in records:
        yield record
    if record is None:
        raise AmrToolError(f"{name}: no graphs")
