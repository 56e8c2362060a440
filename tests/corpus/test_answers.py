import pytest

from amrtool.corpus.answers import extract
from amrtool.corpus.files import read_string

GRAPH = "(w / want-01\n    :ARG0 (b / boy))"
DRAFT = "(w / wish-01 :ARG0 (b / boy :mod (l / little)) :time (n / now))"


@pytest.mark.parametrize(
    ("text", "left_out"),
    [
        (f"Draft:\n{DRAFT}\n\nFinal answer: {GRAPH}.", [DRAFT]),
        (f"{DRAFT[:-1]}\n\n{GRAPH}", [DRAFT[:-1]]),
        (f"{GRAPH}\n\nNotes:\n- agent: (b / boy)\n(x / y) is a node.", ["(x / y)"]),
        (f"It is {GRAPH}, where (b / boy) wants.", []),
        (f"{DRAFT}\n</think>{GRAPH}<|im_end|>\n{DRAFT}", []),
        (f"<answer>{GRAPH}</answer>\r\n<think>\n{DRAFT}\n</think>", []),
        (f"**AMR:** `{GRAPH}`", []),
    ],
)
def test_the_final_graph_is_taken(text, left_out):
    assert extract(text) == (GRAPH, "", left_out)


def test_reasoning_that_was_cut_short_is_no_answer():
    assert extract(f"<think>\n{DRAFT}").graph == ""


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("words", ["No parse found.", "Kein Ergebnis", "timeout", "Sorry, no."])
def test_text_between_bare_graphs_is_a_record(words, gap):
    records = read_string(gap.join([GRAPH, words, GRAPH, "Next:", GRAPH]))
    assert [record.text.strip() for record in records[:3]] == [GRAPH, words, GRAPH]
    assert [record.text.strip() for record in records[3:]] == [f"Next:{gap}{GRAPH}"]
