"""Rows of named fields as records: one for each of a row's samples."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

from amrtool.corpus.answers import GRAPH_START, extract, without_fences
from amrtool.corpus.formats.rows import EARLIER, PEEK, Row
from amrtool.corpus.record import Record, read_fields
from amrtool.corpus.splitter import split_records
from amrtool.errors import AmrToolError
from amrtool.notes import record_log

COMMENTS = "comments"  # the field for the lines that are no `::key value`
SENTENCE_KEYS = ("snt", "sentence", "sent", "text", "utt", "utterance")
ID_KEYS = ("custom_id", "id", "request_id")
_INDEX = re.compile(r"(?<=\.)\d+(?=\.|$)")
# Where vLLM and OpenAI put their samples, and the fields that they wrap them in.
_API_SAMPLES = re.compile(r"(?:^|\.)(?:outputs|choices)\.\*\.(?:text|message\.content)$")
_API_FIELDS = frozenset(
    "id request_id response object created usage system_fingerprint service_tier index message "
    "finish_reason stop_reason logprobs token_ids prompt_token_ids prompt_logprobs finished "
    "metrics lora_request num_cached_tokens".split()
)


class FieldNames(NamedTuple):
    """The names of the fields. Those that are None are detected."""

    graph: str | None = None
    sentence: str | None = None
    id: str | None = None


class _RowRecord(Record):
    """Its text is not the file's, so every place in it is reported at its row."""

    __slots__ = ()

    def position(self, offset: int) -> tuple[int, int]:
        return self.line, 1


def records_from(rows: Iterator[Row], keys: FieldNames, name: str) -> Iterator[Record]:
    first = list(islice(rows, PEEK))
    if not first:
        return
    keys, number = _complete(keys, first, name), 0
    for row_number, (line, fields) in enumerate(chain(first, rows), start=1):
        for answer, others, is_one_of_many in _samples(fields, keys):
            place = f"{name}:{line}:1"
            record = _record(answer, others, keys, row_number if is_one_of_many else None, place)
            number += 1
            yield replace(record, file=name, number=number, line=line)


def _complete(keys: FieldNames, rows: list[Row], file: str) -> FieldNames:
    """Check the names that were given, and detect the others."""
    names = list(dict.fromkeys(key for _, fields in rows for key in fields))
    for option, key in keys._asdict().items():
        if key and not any(map(_pattern(key).fullmatch, names)):
            raise AmrToolError(f"{file}: --{option}-key {key}: the fields are {', '.join(names)}")
    graph = keys.graph or _graph_key(rows, file)
    lowered = {name.lower(): name for name in names if name != graph}

    def first_of(usual: tuple[str, ...]) -> str | None:
        return next((lowered[key] for key in usual if key in lowered), None)

    return FieldNames(graph, keys.sentence or first_of(SENTENCE_KEYS), keys.id or first_of(ID_KEYS))


def _graph_key(rows: list[Row], file: str) -> str:
    fields = [(_INDEX.sub("*", key), value) for _, row in rows for key, value in row.items()]
    holding = [key for key, _ in fields if _API_SAMPLES.search(key)] or [
        key
        for key, value in fields
        if key != COMMENTS and not key.endswith(EARLIER)
        if any(GRAPH_START.search(_as_text(item)) for item in _as_list(value))
    ]
    holding = list(dict.fromkeys(holding))
    if len(holding) != 1:
        cause = f"the fields {', '.join(holding)} all hold" if holding else "no field holds"
        raise AmrToolError(f"{file}: {cause} graphs; name one with --graph-key")
    return holding[0]


@lru_cache
def _pattern(key: str) -> re.Pattern[str]:
    """`*` stands for any text but a dot. `samples.*` is also the list `samples` itself."""
    pattern = re.escape(key).replace(r"\*", "[^.]*")
    return re.compile(f"{pattern}|{re.escape(key.removesuffix('.*'))}")


def _samples(
    fields: dict[str, Any], keys: FieldNames
) -> Iterator[tuple[str, dict[str, Any], bool]]:
    """Yield each answer, the fields that go with it, and whether a row may have several."""
    key = keys.graph or ""
    names = list(filter(_pattern(key).fullmatch, fields))
    # The fields beside `outputs.0.text`, such as `outputs.0.score`, belong to that sample alone.
    parents = {name: name[: found.end() + 1] for name in names if (found := _INDEX.search(name))}
    owners, is_api = tuple(parents.values()) if "*" in key else (), _API_SAMPLES.search(key)
    others = {
        name: value
        for name, value in fields.items()
        if name in keys[1:] or not (is_api and _API_FIELDS.intersection(name.split(".")))
        if name not in names
    }
    shared = {name: value for name, value in others.items() if not name.startswith(owners)}
    for name in names or [key]:
        parent, answers = parents.get(name) if owners else None, fields.get(name)
        own = {
            k.removeprefix(parent): v for k, v in others.items() if parent and k.startswith(parent)
        }
        for answer in _as_list(answers) or [None]:
            yield _as_text(answer), own | shared, "*" in key or isinstance(answers, list)


def _record(
    text: str, fields: dict[str, Any], keys: FieldNames, default_id: int | None, place: str
) -> Record:
    """Whatever the fields hold, they make one record, and forge no metadata."""
    graph, inner = _graph_and_metadata(text, place)
    named = {"id": fields.get(keys.id or ""), "snt": fields.get(keys.sentence or "")}
    for key, value in named.items():
        if value is None or inner.get(key) == _as_text(value):
            named[key] = inner.pop(key, default_id if key == "id" else None)
    others = inner | {key: value for key, value in fields.items() if key not in keys}
    notes = others.pop(COMMENTS) if isinstance(others.get(COMMENTS), list) else []
    if graph is None and text.strip() not in ("", "None"):
        others["answer"] = text
    notes = [_on_one_line(str(note)) for note in notes]
    notes = [note if note.startswith("#") else f"# {note}" for note in notes]
    lines = [note for note in notes if not read_fields(note)]
    others = {f"other-{k}" if named.get(k) is not None else k: v for k, v in others.items()}
    for key, value in [*named.items(), *others.items()]:
        written = _on_one_line(_as_text(value))
        if key not in ("snt", "tok", "support"):
            written = re.sub(r"(?<!\S)::", ": :", written)
        if written or (value == "" and key not in named):
            lines.append(f"# ::{'_'.join(key.split()) or '_'} {written}".rstrip())
    lines += filter(read_fields, notes)
    return _RowRecord.under("".join(line + "\n" for line in lines), graph or "None")


def _graph_and_metadata(text: str, place: str) -> tuple[str | None, dict[str, Any]]:
    """The graph may be broken, but must read back as one record."""
    answer, bare = extract(text), without_fences(text).strip()
    for other in answer.left_out:
        record_log.warning(f"{place}: left out another graph in this answer: {_on_one_line(other)}")
    graph = answer.graph or (bare if bare.startswith("(") else "")
    is_one = len(list(split_records(graph, ""))) == 1
    return graph if is_one else None, dict(read_fields(answer.metadata))


def _on_one_line(text: str) -> str:
    return re.sub(r"[\r\n]\s*", " ", text.strip())


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)
