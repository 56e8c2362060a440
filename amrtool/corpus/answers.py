"""The text that people and language models put around a graph."""

import re
from collections.abc import Iterator

from amrtool.corpus.syntax import STRING, GraphError, is_failure, parse

# A node with a variable, a pointer, or a role; or a node that has lost its first bracket.
GRAPH_START = re.compile(
    r"\(\s*+[^\s()/]++(?:\s++/|/\s|/[^\s()]++\s*+:\w|\s++:[A-Za-z])|\(\s*+<pointer:"
    r"|^[ \t]*+[a-z]\w{0,3} / [^\s()]++\s++:\w",
    re.MULTILINE,
)
_FENCE = re.compile(r"(?m)^[ \t]*(?:```+|~~~+)[\w-]*[ \t]*(?=$|\()|(?<=\))[ \t]*```+[ \t]*$")
_APOLOGY = re.compile(r"(?i)\b(sorry|cannot|can.t|could ?n.t|unable|fail\w*|error|exception)\b")
_ROLE = re.compile(r"(?<![^\s)]):[A-Za-z]")
# The rest of a sentence: lines that run right up to the graph or to more metadata.
_RUN_ON = re.compile(r"(?s)(?:(?!\n[ \t]*#).)*?[^:\s][ \t]*\n(?:[ \t]*#[^\n]*\n)*+[ \t]*(?=\()")
_PIECE_OF_GRAPH = re.compile(r"^\s*+(?:\S++\s++){0,2}:[A-Za-z]|\s:\w[\w-]*+\s*+[(\"]")
# After a stray quote, what looks like a string is the graph up to the next quote.
PLAUSIBLE_STRING = rf'(?!"[^"\n]*?\s:[\w-]++\s++\(){STRING}'
_END_TOKEN = re.compile(r"</AMR>|</s>|<eos>|<\|\w+\|>")
_MARK = re.compile(rf"{PLAUSIBLE_STRING}|[()]|\n\s*+(?=[^\s:()/\"#;])")


def without_fences(text: str) -> str:
    """Take out Markdown's code fences, and keep their lines."""
    return _FENCE.sub("", text) if "`" in text or ("~" in text and "~~~" in text) else text


def is_prose(text: str) -> bool:
    """Whether text is words, as opposed to a graph or a piece of one."""
    before = text[: found.start()] if (found := GRAPH_START.search(text)) else text
    is_wordy = len(before.split(None, 1)) > 1 or before.rstrip("* ").endswith((":", ".", "!"))
    return is_wordy and not _PIECE_OF_GRAPH.search(before)


def is_chatter(text: str) -> bool:
    """Whether text only goes with a graph, and neither holds one nor stands for a failed one."""
    if text[0] == "(" and "/" in text:
        return False
    is_apart = GRAPH_START.search(text) and text.rstrip().endswith(")")
    return is_prose(text) and not (is_apart or _APOLOGY.search(text))


def after_sentence(text: str, start: int) -> int:
    """Return where a record's graph begins, if what stands at `start` is more of its `::snt`."""
    if re.search(r"::(snt|tok)\s.*$", text[:start].rstrip()):
        for found in _run_ons(text, start):
            lines = re.sub(r"(?m)^[ \t]*#.*", "", text[start:found])
            if not (GRAPH_START.search(lines) or _ROLE.search(lines) or is_failure(lines)):
                if GRAPH_START.match(text, found):
                    return found
    return start


def _run_ons(text: str, start: int) -> Iterator[int]:
    for _ in range(20):  # a line of the sentence may begin with a bracket too
        if not (found := _RUN_ON.match(text, start)):
            return
        yield (start := found.end())


def graph_in(text: str) -> str:
    """Return the largest graph in a text, whole or broken, up to any end token."""
    stretches, at = [], 0
    if (first := GRAPH_START.search(text)) and (end := _END_TOKEN.search(text, first.start())):
        text = text[: end.start()]
    while found := GRAPH_START.search(text, at):
        at = _end_of_graph(text, found.start())
        stretches.append(text[found.start() : at].strip())
    return max(reversed(stretches), key=lambda own: len(_ROLE.findall(own)), default="")


def _end_of_graph(text: str, start: int) -> int:
    """A graph ends at a line of prose, or at its last bracket unless roles or
    brackets follow, which show that it was closed too early."""
    depth = 0 if text[start] == "(" else 1
    for mark in _MARK.finditer(text, start):
        if mark[0] == "(":
            depth += 1
        elif mark[0] == ")":
            depth -= 1
            if depth <= 0 and not re.compile(r"\s*(\)|:[A-Za-z])").match(text, mark.end()):
                return mark.end()
        elif mark[0][0] == "\n" and is_prose(text[mark.end() : mark.end() + 200].split("\n")[0]):
            return mark.start()
    return len(text)


def intact_graph(text: str) -> str | None:
    """Return the graph in a text if it can be read as it stands."""
    try:
        parse(graph := graph_in(text))
    except GraphError:
        return None
    return graph
