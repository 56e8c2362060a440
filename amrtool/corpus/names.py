"""What the systems in a command's input are called."""

import re
from collections.abc import Sequence

from amrtool.corpus.files import NamedSource, Source
from amrtool.corpus.folders import is_folder


class SystemNames(list[str]):
    """A system has the name that the user gave it, or else its path."""

    def __init__(self) -> None:
        self._given: set[str] = set()

    def add(self, source: Source, file: str, systems: int) -> None:
        """Name the systems of one input, whose first record is in `file`."""
        name = str(source) if is_folder(source) else file
        name = source.name if isinstance(source, NamedSource) else name
        names = [name] if systems == 1 else [f"{name}#{n + 1}" for n in range(systems)]
        self.extend(names)
        if isinstance(source, NamedSource):
            self._given.update(names)

    def labels(self) -> list[str]:
        """Return the names for tables, in which paths are shortened."""
        short = iter(short_names([name for name in self if name not in self._given]))
        labels = [name if name in self._given else next(short) for name in self]
        return labels if len(set(labels)) == len(labels) else list(self)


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
