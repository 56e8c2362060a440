"""Split broken PENMAN into tokens, and put back the quotes, colons and brackets that it lacks."""

import re
from typing import NamedTuple

from amrtool.checks.rules.roles import is_known
from amrtool.corpus.answers import PLAUSIBLE_STRING
from amrtool.corpus.syntax import ALIGNMENT, STRING, SYMBOL, without_comments

# Each is a pattern outside strings, and what to write for it.
_REWRITES = [
    (r"<pointer:(\d+)>", r"z\2"),
    (r"</?(?:AMR|s|pad)>", " "),
    (r"<lit> ?| ?</lit>", '"'),
    (r'""([^"\n]+)""(?=[\s)])', r'"\2"'),
    (r"(?<=[\s)])(?:;|//)(?:(?! :[A-Za-z])[^()\n]|\([^():\n]*\)){0,300}+$", ""),  # a comment
    (r"(:(?!op|snt|arg)[a-z]+)([-+]|\d[\d.]*)(?=\s*(?:[):]|\Z))", r"\2 \3"),  # :polarity-
    (r"(:ARG\d)([a-z]\d*)(?=\s*(?:[):]|\Z))", r"\2 \3"),
    (r'(?<=\s/\s)([^\s"()/]+)/(?=[^\s"()])', r"\2-"),  # a slash in a concept
]
_TOKEN = re.compile(
    r'((?<=\s)(?:\w++:/|[^\s"()/:]++)(?:/[^\s"()/:]+|:\d+)+(?=[\s)])'  # 1/2, 10:30 or a URL
    r'|(?<=\s)[^\s"():/][^"():\n]{0,99}+"(?=[\s)])'  # no opening quote
    rf"|{PLAUSIBLE_STRING}"
    r'|"(?:[^"()\n\\]|\([^"()\n]*\)){1,300}?(?=\s++:[A-Za-z]|\s*+[()"\\]|\s*+\Z)(?!\([^"()\n]*\))'
    rf"|:?{SYMBOL}){ALIGNMENT}|[()/]"
)


class Token(NamedTuple):
    text: str
    column: int = 0
    is_indented: bool = False


def is_word(token: str) -> bool:
    return token[:1] not in "()/:"


def tokens_of(text: str) -> list[str]:
    for pattern, new in _REWRITES:
        text = _outside_strings(pattern, new, text)
    tokens = _with_colons_and_openings(_split(text))
    plain = [token.text for token in tokens]
    if unbalanced := abs(plain.count("(") - plain.count(")")):
        indented, changes = _closed_by_indentation(tokens)
        if changes <= unbalanced:  # else the indentation is not to be trusted
            return indented
    return plain


def _outside_strings(pattern: str, new: str, text: str) -> str:
    either = rf"(?m)({PLAUSIBLE_STRING})|{pattern}"
    return re.sub(either, lambda found: found[1] or found.expand(new), text)


def _split(text: str) -> list[Token]:
    tokens = []
    for line in without_comments(text, 0).split("\n"):
        indent = len(line) - len(line.lstrip())
        spaced = f" {line[:indent].expandtabs()}{line[indent:]}\n"
        for number, found in enumerate(_TOKEN.finditer(spaced)):
            word = found[1] or found[0]
            if is_word(word) and not re.fullmatch(f"{STRING}|{SYMBOL}", word):
                word = '"' + word.replace("\\", "").strip('"') + '"'
            tokens.append(Token(word, found.start(), number == 0 and indent > 0))
    return tokens


def _with_colons_and_openings(tokens: list[Token]) -> list[Token]:
    restored = [] if tokens and tokens[0].text == "(" else [Token("(")]
    for token, following in zip(tokens, [*tokens[1:], Token(")")], strict=False):
        before, after = restored[-1].text if restored else "", following.text
        if is_word(token.text) and after == "/" and before.startswith(":"):
            restored += [token._replace(text="(")] if token.text[0].isalpha() else []
        elif (before == ")" or is_word(before)) and (after == "(" or is_word(after)):
            token = token._replace(text=f":{token.text}") if is_known(f":{token.text}") else token
        restored.append(token)
    return restored


def _closed_by_indentation(tokens: list[Token]) -> tuple[list[str], int]:
    """An indented role belongs to the nearest node whose own role stands further left.
    Also return how many brackets that adds or removes."""
    restored: list[str] = []
    open_columns: list[int] = []
    just_closed: list[int] = []
    role_column, changes = -1, 0
    for text, column, is_indented in tokens:
        if text[0] == ":":
            role_column = column
            while is_indented and just_closed and just_closed[-1] < column:
                open_columns.append(just_closed.pop())
                restored.pop()
                changes += 1
            while is_indented and open_columns[-1] >= column:
                open_columns.pop()
                restored.append(")")
                changes += 1
        if text == ")":
            if len(open_columns) > 1:  # the root stays open
                just_closed.append(open_columns.pop())
                restored.append(text)
            continue
        if text == "(":
            open_columns.append(role_column)
        just_closed.clear()
        restored.append(text)
    return restored, changes
