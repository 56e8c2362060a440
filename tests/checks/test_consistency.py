import json
import random

from amrtool.checks.consistency import fingerprint
from amrtool.metrics.solver import align
from amrtool.metrics.triples import triples_of
from tests.support import amrtool, random_graph, shuffled

CORPUS = """# ::id 1
# ::snt Paris!
(c / city :wiki "Paris" :name (n / name :op1 "Paris"))

# ::id 2
# ::snt Paris!
(x / city :name (y / name :op1 "Paris") :wiki "Paris")

# ::id 3
# ::snt Paris!
(p / person :wiki - :name (n / name :op1 "Paris"))

"""


def conflicts(text):
    lines = amrtool("check", "--consistency", "--format=jsonl", stdin=text).stdout.splitlines()
    found = map(json.loads, lines)
    return [(c["kind"], [(r["label"], r["count"]) for r in c["readings"]]) for c in found]


def test_the_rarer_reading_comes_first_and_a_doubled_corpus_adds_only_repeats():
    once = conflicts(CORPUS)
    assert once == [
        ("sentence", [("", 1), ("", 2)]),
        ("type", [("person", 1), ("city", 2)]),
        ("wiki", [("-", 1), ("Paris", 2)]),
        ("duplicate", [("<stdin>", 3)]),
    ]
    repeats = [("repeat", [("", 2)])] * 3
    assert conflicts(CORPUS * 2) == [*once[:3], *repeats, ("duplicate", [("<stdin>", 6)])]
    assert "1  person  <stdin>:11:6" in amrtool("check", "--consistency", stdin=CORPUS).stdout
    amrtool("check", "--consistency", "--fix", stdin=CORPUS, status=2)


def test_fingerprints_are_equal_where_all_triples_match():
    chance, labels, same = random.Random(0), (["cat", "cow"], [":mod", ":poss"], ["1"]), 0
    for _ in range(600):
        graphs = [random_graph(chance, size, labels) for size in [chance.randint(1, 4)] * 2]
        one, other = map(triples_of, graphs)
        is_same = align(one, other).matched == len(one.items) == len(other.items)
        assert (fingerprint(graphs[0]) == fingerprint(graphs[1])) == is_same
        assert fingerprint(graphs[0]) == fingerprint(shuffled(chance, graphs[0]))
        same += is_same
    assert 30 < same < 570
