"""A corpus's own predicates, words, roles and modes, as its settings declare them."""

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from amrtool.corpus.syntax import composed
from amrtool.errors import AmrToolError

NEVER_PREDICATES = re.compile(r'and|or|name|multi-sentence|amr-.*|.*-(entity|quantity)|".*')


class Dialect:
    """`predicates` is a regular expression for the concepts that take `:ARGn` without a sense.
    `words` lists the corpus's words for AMR's own concepts. `roles` are shell patterns."""

    def __init__(
        self,
        predicates: str | None = None,
        words: Mapping[str, str | Sequence[str]] | None = None,
        roles: Sequence[str] = (),
        modes: Sequence[str] = (),
    ) -> None:
        try:
            self._predicates = re.compile(composed(predicates)) if predicates else None
        except re.error as error:
            raise AmrToolError(f"predicates is not a regular expression: {error}") from None
        self._meanings = {
            composed(word): concept
            for concept, own in (words or {}).items()
            for word in ([own] if isinstance(own, str) else own)
        }
        self._roles = [":" + composed(role).removeprefix(":") for role in roles or ()]
        self.modes = tuple(map(composed, modes or ()))

    def __bool__(self) -> bool:
        return bool(self._predicates or self._meanings or self._roles or self.modes)

    def translate(self, concepts: list[str]) -> list[str]:
        return [self._meanings.get(c, c) for c in concepts] if self._meanings else concepts

    def word_for(self, concept: str) -> str:
        return next((word for word, meant in self._meanings.items() if meant == concept), concept)

    def declares_predicate(self, concept: str) -> bool:
        is_declared = self._predicates and self._predicates.fullmatch(concept)
        return bool(is_declared) and not NEVER_PREDICATES.fullmatch(concept)

    def declares_role(self, role: str) -> bool:
        return any(fnmatchcase(role, pattern) for pattern in self._roles)


STANDARD = Dialect()
