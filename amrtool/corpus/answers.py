"""Take the graph out of a language model's answer."""

import re
from typing import NamedTuple

from amrtool.corpus.syntax import STRING

# A bracket and then a slash, a role, a node or a pointer; or a root that has lost its bracket.
GRAPH_START = re.compile(
    r"\(\s*+(?:[^\s()/]++(?:\s++/|/\s|/[^\s()]++\s*+:\w)|<pointer:"
    r"|(?:[^\s()]++\s++){1,3}(?::[A-Za-z]|\(\w+ /))"
    r"|(?<!\S)[a-z]\w*+ / [^\s()]++\s++:\w|^[a-z][\w-]*+\s++:[\w-]++\s*+\(\w+ /",
    re.MULTILINE,
)
# After a stray quote, what looks like a string is the graph up to the next quote.
PLAUSIBLE_STRING = rf'(?!"[^"\n]*?\s:[\w-]++\s++\(){STRING}(?![^\s)~:])'
REASONING_START = r"(?:<(?:think|thinking|reasoning|thought)>|\[THINK\])"
REASONING_END = r"(?:</(?:think|thinking|reasoning|thought)>|\[/THINK\]|<\|channel\|>final)"
_REASONING = re.compile(rf"(?s)({STRING})|{REASONING_START}.*?(?:{REASONING_END}|\Z)")
_UNOPENED_REASONING = re.compile(rf"(?s)\A(?>{STRING}|.)*?{REASONING_END}")  # the prompt opened it
_END_TOKEN = re.compile(rf"{STRING}|(</AMR>|</s>|<eos>|<end_of_turn>|<[|｜][^\s<>]+[|｜]>)")
_FENCE = re.compile(r"(?m)^[ \t]*(?:```+|~~~+)[\w-]*[ \t]*(?=$|\()|(?<=\))[ \t]*```+[ \t]*$")
_PIECE_OF_GRAPH = re.compile(r"^\s*+(?:\S++\s++){0,2}:[A-Za-z]|\s:\w[\w-]*+\s*+[(\"]")
_MARK = re.compile(rf"{PLAUSIBLE_STRING}|[()]|\n[ \t]*+\n(?=\()|\n(?=([^\s:()/\"#;].{{0,200}}))")
_GOES_ON = re.compile(r"\s*(\)|:[A-Za-z])")
# What may share a line with a graph that stands alone: a label, a tag, or punctuation.
_LABEL = re.compile(r"(?!\s*(?:[-*•]|\d+\.)\s)(?:.*[:>])?\W*")
_PUNCTUATION = re.compile(r"(?m)(?:</\w+>|[^\w\n])*+$")


class Answer(NamedTuple):
    """`graph` may be broken, and is empty if there is none. `metadata` is the `# ::` lines."""

    graph: str
    metadata: str
    left_out: list[str]


def extract(text: str) -> Answer:
    """Take the last graph that stands on lines of its own, or else the longest."""
    text = _final_part(without_fences(re.sub(r"\r\n?", "\n", text)))
    metadata = re.findall(r"(?m)^[ \t]*#+[ \t]*::.*\n", text)
    text = re.sub(r"(?m)^[ \t]*#+[ \t]*::.*\n", "", text)
    graphs, alone, end = [], [], 0
    while found := GRAPH_START.search(text, end):
        start, end = found.start(), _end_of_graph(text, found.start())
        graphs.append(text[start:end].strip())
        if _PUNCTUATION.match(text, end):
            if _LABEL.fullmatch(text, text.rfind("\n", 0, start) + 1, start):
                alone.append(graphs[-1])
    graph = alone[-1] if alone else max(reversed(graphs), key=len, default="")
    return Answer(graph, "".join(metadata), [other for other in graphs if other not in graph])


def _final_part(text: str) -> str:
    """Drop the reasoning, and all from the first end token after a graph."""
    text = _REASONING.sub(lambda found: found[1] or "\n", text)
    if re.search(REASONING_END, text):
        text = _UNOPENED_REASONING.sub("", text)
    first = GRAPH_START.search(text)
    tokens = _END_TOKEN.finditer(text, first.start() if first else 0)
    return text[: next((token.start() for token in tokens if token[1]), None)]


def _end_of_graph(text: str, start: int) -> int:
    """A graph ends at its last bracket, unless roles or brackets follow, which show that it was
    closed too early. One that is never closed ends at prose, or at the next graph."""
    depth = 0 if text[start] == "(" else 1
    for mark in _MARK.finditer(text, start):
        if mark[0] == "(":
            depth += 1
        elif mark[0] == ")":
            depth -= 1
            if depth <= 0 and not _GOES_ON.match(text, mark.end()):
                return mark.end()
        elif mark[0][0] == "\n" and (not mark[1] or is_prose(mark[1])):
            return mark.start()
    return len(text)


def without_fences(text: str) -> str:
    """Take out Markdown's code fences, and keep their lines."""
    return _FENCE.sub("", text) if "`" in text or ("~" in text and "~~~" in text) else text


def is_prose(text: str) -> bool:
    """Whether text is words, as opposed to a graph or a piece of one."""
    before = text[: found.start()] if (found := GRAPH_START.search(text)) else text
    is_wordy = len(before.split(None, 1)) > 1 or before.rstrip("* ").endswith((":", ".", "!"))
    return is_wordy and not _PIECE_OF_GRAPH.search(before)
