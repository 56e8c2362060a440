"""Find where records begin, without parsing them, so that one broken record spoils no other."""

import re
from collections.abc import Iterator

from amrtool.corpus.answers import GRAPH_START, REASONING_END, REASONING_START, is_prose
from amrtool.corpus.record import Record, position
from amrtool.corpus.syntax import COMMENT, STRING, is_failure
from amrtool.errors import AmrToolError

# A record over the parser's limit keeps its text. Past this size it cannot even be held.
MAX_HELD = 16 << 20

_REASONING = rf"{REASONING_START}(?s:(?!{REASONING_START}).)*?{REASONING_END}"
# A piece is a comment line, a model's reasoning, or a line and those that plainly go on with it,
# together with the blank lines that follow.
_PIECE = re.compile(
    rf"([^\S\n]*+)(?:(#.*+)|({_REASONING}|\S.*+(?:\n[^\S\n]*+[:)].*+)*+))?+((?:[^\S\n]*+\n)*+)",
)
_OWN_KEY = re.compile(r"#++\s*+(?:::\S.*?\s)??::(id|snt|tok)(?!\S)")
_STRING_OR_COMMENT = re.compile(f"{STRING}|{COMMENT}")
# Such a piece can be taken whole. Any other is taken line by line.
_PLAIN_GRAPH = re.compile(r"\([^\n#()/]*+/(?:[^#)]++|\)(?![ \t]*\())*+")
# Text that ends like this goes with the graph after it.
_INTRODUCTION = re.compile(rf"(?::\**|{REASONING_END})\s*$")
# More of a sentence: lines without a role or a node, which run right up to the graph.
_RUN_ON = re.compile(
    r"(?:(?!.*(?:[\s(]:[A-Za-z]|\(\w+ /|:\**\s*\n))[ \t]*\S.*\n|#.*\n){1,20}+[ \t]*"
)


class _Draft:
    """The record being gathered."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.size = 0
        self.keys: set[str] = set()  # which of id, snt and tok it has
        self.start: int | None = None
        self.indent = 0
        self.depth = 0
        self.opened = self.has_prose = False
        self.last_text = ""
        self.after_blank = False
        # Comments that may yet prove to head the next record begin at this part.
        self.loose: int | None = None

    def ends_before_comment(self, comment: str, key: str | None) -> bool:
        if self.start is None:
            doubled = not self.after_blank and self.parts[-1:] == [comment + "\n"]
            return key in self.keys and not doubled
        if self.keys and not (self.opened or self.after_blank or key in self.keys):
            return False  # the sentence may have run over its line
        return key is not None or (
            (self.depth <= 0 or self.after_blank) and comment.lstrip("# \t").startswith("::")
        )

    def ends_before_text(self, text: str, indent: int) -> bool:
        if self.start is None or text[0] in ":)":
            return False
        if not self.parts[-1].endswith("\n"):  # on the same line
            return self.depth <= 0 and not _INTRODUCTION.search(self.last_text)
        if self.depth > 0 and self.last_text.rsplit(None, 1)[-1].startswith(":"):
            # A role awaits its value, unless the graph was cut short there.
            return indent <= self.indent and (self.after_blank or not self.keys)
        if self.depth > 0 and indent > self.indent:
            return False
        if not self.opened and (self.keys or _INTRODUCTION.search(self.last_text)):
            return False
        return not self.keys or text[0] == "(" or (self.after_blank and not is_prose(text))


def split_records(
    source: str, file: str, number: int = 1, line: int = 1, column: int = 1
) -> Iterator[Record]:
    """Split text into records. The first has the given number and position."""
    draft = _Draft()

    def finish(cut: int | None) -> Record:
        """End the draft before part `cut`. The parts from there on begin the next."""
        nonlocal draft, number, line, column
        text = "".join(draft.parts[:cut])
        start = len(text) if draft.start is None else draft.start
        if draft.has_prose:
            start = _after_sentence(text, start)
        record = Record(text, start, file, number, line, column)
        number += 1
        line, column = position(text, len(text), line, column)
        rest = [] if cut is None else draft.parts[cut:]
        draft = _Draft()
        draft.parts, draft.size = rest, sum(map(len, rest))
        return record

    for indent, comment, text, blanks in _pieces(source):
        if comment:
            found = _OWN_KEY.match(comment)
            key = found[1] if found else None
            if draft.ends_before_comment(comment, key):
                yield finish(draft.loose)
            elif draft.loose is None and (
                draft.start is not None or (draft.after_blank and draft.keys)
            ):
                draft.loose = len(draft.parts)
            if key:
                draft.keys.add(key)
        elif text:
            if draft.ends_before_text(text, len(indent)):
                yield finish(draft.loose)
            if draft.start is None:
                draft.start, draft.indent = draft.size + len(indent), len(indent)
            bare = _STRING_OR_COMMENT.sub("_", text) if '"' in text or "#" in text else text
            if draft.opened or (text[0] == "(" and "/" in text) or not _is_words(text):
                draft.depth += bare.count("(") - bare.count(")")
                draft.opened = draft.opened or text[0] == "(" or is_failure(text)
            elif GRAPH_START.search(text) and text.rstrip().endswith(")"):
                draft.opened = True
            draft.has_prose = draft.has_prose or not draft.opened
            draft.last_text, draft.loose = text, None
        piece = indent + comment + text + blanks
        draft.parts.append(piece)
        draft.size += len(piece)
        draft.after_blank = blanks.count("\n") > 1 or not (comment or text)
        if draft.size > MAX_HELD:
            raise AmrToolError(f"{file}:{line}:1: a record here is far over the limit of 1 MiB")
    if draft.start is not None or draft.keys:
        yield finish(None)


def _is_words(text: str) -> bool:
    return is_prose(text) or _INTRODUCTION.search(text) is not None


def _after_sentence(text: str, start: int) -> int:
    """Return where a record's graph begins, if what stands at `start` is more of its `::snt`."""
    found = re.search(r"::(snt|tok)\s.*$", text[:start].rstrip()) and _RUN_ON.match(text, start)
    if found and GRAPH_START.match(text, found.end()) and not is_failure(found[0]):
        return found.end()
    return start


def _pieces(source: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield (indent, comment, text, line ends), separating what `cat` ran together on one line."""
    for piece in _PIECE.findall(source):
        indent, comment, text, blanks = piece
        if text and not (_PLAIN_GRAPH.fullmatch(text) or re.match(_REASONING, text)):
            *lines, last = f"{indent}{text}".split("\n")
            for line, end in (*((line, "\n") for line in lines), (last, blanks)):
                own = line.lstrip()
                yield from _unglued(line[: len(line) - len(own)], own, end)
        elif comment or text or indent or blanks:
            yield piece


def _unglued(indent: str, text: str, blanks: str) -> Iterator[tuple[str, str, str, str]]:
    """Cut a line before metadata, and between a ')' and a '('."""
    begin = 0
    marks = rf"{STRING}|((?<!#)#++[ \t]*+::\w.*)|{COMMENT}|(\)[ \t]*(?=\())"
    for found in re.finditer(marks, text):
        if found[1]:
            yield indent, "", text[begin : found.start()], ""
            yield "", found[1], "", blanks
            return
        if found[2]:
            yield indent, "", text[begin : found.end()], ""
            indent, begin = "", found.end()
    yield indent, "", text[begin:], blanks
