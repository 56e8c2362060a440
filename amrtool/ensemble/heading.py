"""The metadata of a merged record."""

from collections import Counter
from collections.abc import Mapping, Sequence

from amrtool.checks.checker import WAIVER
from amrtool.corpus.record import Record, metadata_lines, read_fields

# What an earlier run of amrtool said of its graph.
_OUR_KEYS = frozenset(
    "agreement confidence fallback merged-by placeholder repaired selected-by selected-from "
    "support voter-trained-on".split()
)
# These point into one graph's text, so they hold for no other.
_POSITIONAL_KEYS = frozenset({"alignments", "edge", "node", "root"})


def heading(records: Sequence[Record], own: Mapping[str, str | None], is_verbatim: bool) -> str:
    """Return the comments: id and sentence, what else all `records` share, and then `own`."""
    fields = [read_fields(record.text[: record.start]) for record in records]
    identity = _identity([dict(reversed(each)) for each in fields])
    common = set(fields[0]).intersection(*fields[1:]) if fields else set()
    stale = _OUR_KEYS | {WAIVER, *identity, *own} | (set() if is_verbatim else _POSITIONAL_KEYS)
    shared = (
        f"# ::{key} {value}".rstrip() + "\n"
        for key, value in (fields[0] if fields else ())
        if (key, value) in common and key not in stale
    )
    return metadata_lines(identity) + "".join(shared) + metadata_lines(own)


def _identity(found: Sequence[Mapping[str, str]]) -> dict[str, str | None]:
    """Take the wording that most candidates share, and the first id that comes with it."""
    key = "snt" if any(metadata.get("snt") for metadata in found) else "tok"
    wordings = Counter(filter(None, (metadata.get(key) for metadata in found)))
    sentence = max(wordings, key=wordings.__getitem__, default=None)
    named = sorted(found, key=lambda metadata: metadata.get(key) != sentence)
    return {"id": next(filter(None, (each.get("id") for each in named)), None), key: sentence}
