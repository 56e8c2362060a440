import random
from fnmatch import fnmatchcase
from itertools import permutations

import pytest

from amrtool import read_string
from amrtool.corpus.layout import format_graph
from amrtool.corpus.pattern import Pattern
from amrtool.corpus.syntax import parse
from tests.support import amrtool, random_graph, shuffled, write

CORPUS = """# ::id want
(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))

# ::id other
(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 (b2 / boy)))

# ::id cannot
# ::snt want-01
(p / possible-01 :polarity - :ARG1-of (s / say-01 :ARG0 (c / city :name (n / name :op1 "New York"))))

# ::id broken
(w / want-01
"""


@pytest.mark.parametrize(
    ("pattern", "ids"),
    [
        ("want-*", "want other"),
        ("New York", "cannot"),
        (":polarity", "cannot"),
        (":ARG0-of", "want other cannot"),
        (":ARG0 city", "cannot"),
        ("(p / possible-* :polarity -)", "cannot"),
        ("(s / say-01 :ARG1 (p / *))", "cannot"),
        ("(w / * :ARG0 (x / *) :ARG1 (g / * :ARG0 x))", "want"),
        ("(w / * :ARG0 (x / *) :ARG1 (g / * :ARG0 (y / *)))", "other"),
        ("(w / * :ARG? * :ARG? *)", "want other cannot"),
        ("(w / * :ARG0 * :ARG0 *)", ""),
    ],
)
def test_patterns(pattern, ids):
    written = amrtool("grep", pattern, stdin=CORPUS, status=int(not ids)).stdout
    assert [record.id for record in read_string(written)] == ids.split()


def test_the_inverse_keeps_and_reports_what_cannot_be_read():
    done = amrtool("grep", "--invert", "want-01", stdin=CORPUS)
    assert [record.id for record in read_string(done.stdout)] == ["cannot", "broken"]
    assert "<stdin>:12:1: syntax" in done.stderr
    assert amrtool("grep", "--count", "boy", stdin=CORPUS).stdout == "2\n"
    assert amrtool("grep", "-c", "girl", stdin=CORPUS, status=1).stdout == "0\n"


def test_refusals(tmp_path):
    corpus = write(tmp_path / "a.amr", CORPUS)
    assert "cannot be read" in amrtool("grep", "(a / b", corpus, status=2).stderr
    assert "also an input" in amrtool("grep", "boy", corpus, "-o", corpus, status=2).stderr
    star = "(r / and" + "".join(f" :mod (n{n} / x)" for n in range(20))
    slow = star[: star.index(" :mod (n12")] + " :poss *)"
    assert "<stdin>:1:1: the pattern" in amrtool("grep", slow, stdin=star + ")", status=2).stderr


def contains(graph, pattern):
    for nodes in permutations(range(len(graph.concepts)), len(pattern.concepts)):
        if all(fnmatchcase(graph.concepts[n], glob) for n, glob in zip(nodes, pattern.concepts, strict=True)):  # fmt: skip
            for chosen in permutations(graph.edges, len(pattern.edges)):
                if all(
                    nodes[s] == source and fnmatchcase(role, r) and (nodes[t] if isinstance(t, int) else t) == target
                    for (s, r, t), (source, role, target) in zip(pattern.edges, chosen, strict=True)
                ):  # fmt: skip
                    return True
    return False


def test_the_search_equals_brute_force():
    chance, found = random.Random(0), 0
    for _ in range(300):
        graph = random_graph(
            chance, chance.randint(1, 5), (["cat", "cow"], [":ARG0", ":ARG1"], ["1"])
        )
        pattern = random_graph(chance, chance.randint(1, 3), (["cat", "c*", "?o?"], [":ARG0", ":ARG*"], ["1"]))  # fmt: skip
        wanted = contains(graph, pattern)
        turned = parse(format_graph(shuffled(chance, graph)))
        assert bool(Pattern(format_graph(pattern)).search(turned)) == wanted
        found += wanted
    assert 50 < found < 250
