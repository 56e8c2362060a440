"""Wording shared by messages."""

import re
from collections.abc import Sequence


def count_of(count: int, noun: str) -> str:
    """Return `1 graph` or `1,011 graphs`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def short_names(paths: Sequence[str]) -> list[str]:
    """Return the fewest parts of each path that tell them apart, as near its end as may be."""
    bare = [re.sub(r"(?<=\w)\.[a-zA-Z]+(\.gz)?(?=(#[0-9]+)?$)", "", path) for path in paths]
    depth = max((path.count("/") + 1 for path in paths), default=0)
    for width in range(1, depth + 1):
        for skipped in range(depth - width + 1):
            for spelled in (bare, paths):
                parts = (path.split("/")[::-1][skipped : skipped + width] for path in spelled)
                names = ["/".join(reversed(own)) for own in parts]
                if len(set(names) - {"", ".", ".."}) == len(set(paths)):
                    return names
    return list(paths)
