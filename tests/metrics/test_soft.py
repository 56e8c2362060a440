"""S2match and WWLK."""

import json
from itertools import permutations
from random import Random

import numpy as np
import pytest

from amrtool.corpus.syntax import parse
from amrtool.metrics.soft.s2match import S2match
from amrtool.metrics.soft.vectors import read_vectors
from amrtool.metrics.soft.wwlk import Wwlk
from amrtool.metrics.triples import triples_of
from tests.support import amrtool, data, random_graph, shuffled, write

VECTORS = "cat 1 0 0\nkitten 0.8 0.6 0\nstone 0 0 1\nhit 0 1 0\npunch 0 0.6 0.8\n"
WORDS = {"cat", "kitten", "stone", "hit", "punch"}


@pytest.fixture
def vectors(tmp_path):
    return read_vectors(write(tmp_path / "v.txt", VECTORS), WORDS)


def scored(*arguments, **more):
    done = amrtool("score", "--format=json", "--metrics=s2match,wwlk", *arguments, **more)
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("mine", "theirs", "credit"),
    [("cat", "kitten", 0.8), ("cat", "stone", 0), ("hit-01", "hit-02", 0.5), ("hit", "hit-02", 0.5), ("hit-01", "punch-01", 0.3), ("odd", "odd", 1), ("odd", "even", 0), ("odd-cat", "kitten", 0.8)],
)  # fmt: skip
def test_the_credit_of_two_concepts(vectors, mine, theirs, credit):
    counts, _ = S2match(vectors)(*(parse(f"(a / and :op1 (b / {c}))") for c in (mine, theirs)))
    assert counts == (pytest.approx(3 + credit), 4, 4)


def test_s2match_equals_brute_force(vectors):
    random, metric = Random(0), S2match(vectors)
    for _ in range(60):
        a, b = (random_graph(random, random.randint(1, 5)) for _ in range(2))
        for graph in a, b:
            graph.concepts[:] = random.choices([*sorted(WORDS), "hit-01"], k=len(graph.concepts))
        given, wanted = triples_of(a), triples_of(b)
        credits, best = metric.similarities(a.concepts, b.concepts), 0
        for mapping in permutations(range(max(given.nodes, wanted.nodes)), given.nodes):
            mapped = {(mapping[a], label, mapping[b]) for a, label, b in given.items}
            shared = mapped & set(wanted.items[wanted.nodes + 1 :])
            soft = sum(credits[n, m] for n, m in enumerate(mapping) if m < wanted.nodes)
            root = credits[0, 0] if mapping[0] == 0 else 0
            best = max(best, len(shared) + soft + root)
        assert metric(a, b)[0].matched == pytest.approx(best, abs=1e-3)


def test_wwlk_is_symmetric_and_ignores_layout(vectors):
    random, metric = Random(1), Wwlk(vectors, seed=0)
    for _ in range(20):
        a, b = (random_graph(random, random.randint(1, 8)) for _ in range(2))
        assert metric(a, shuffled(random, a))[0].f1 == pytest.approx(100, abs=1e-4)
        assert metric(a, b)[0].f1 == pytest.approx(metric(b, a)[0].f1)
    distance = np.hypot(0.2, 0.6)
    assert metric(parse("(c / cat)"), parse("(k / kitten)"))[0].matched == pytest.approx(
        1 - distance
    )


def test_the_authors_figures():
    gold, bart, camr = (data(f"mixed-parsers/{name}.amr")[0] for name in ("gold", "bart", "camr"))
    report = scored(
        "--gold", gold, bart, camr, "--vectors", *data("vectors/*.txt"), "--bootstrap=50"
    )
    for system, s2match, wwlk in zip(
        report["systems"], (74.73, 57.15), (62.98, 37.43), strict=True
    ):
        assert -0.1 <= system["s2match"]["f1"] - s2match <= 0.5
        assert system["wwlk"] == pytest.approx(wwlk, abs=0.5)
        assert (
            system["bootstrap"]["wwlk"]["low"]
            < system["wwlk"]
            < system["bootstrap"]["wwlk"]["high"]
        )
    assert "|vectors:words.100d.txt,579x100|" in report["signature"]


def test_an_unreadable_graph_gets_the_lowest_score(tmp_path):
    gold = write(tmp_path / "gold", "# ::id 1\n(c / cat)\n\n# ::id 2\n(c / cat)\n")
    parsed = "# ::id 1\n(c / cat)\n\n# ::id 2\n(c / cat :mod\n"
    (system,) = scored("--gold", gold, "--vectors", write(tmp_path / "v", VECTORS), stdin=parsed)[
        "systems"
    ]
    assert system["wwlk"] == pytest.approx((100 - 100) / 2, abs=1e-4)
    assert system["s2match"] == system["smatch"]


@pytest.mark.parametrize("text", ["5 3\n" + VECTORS, "\ufeff" + VECTORS.replace("\n", " \r\n"), VECTORS.replace(" ", "\t").strip(), VECTORS.replace("kitten", "cat food 1 1 1\nkitten")])  # fmt: skip
def test_vectors_as_people_save_them(tmp_path, text):
    found = read_vectors(write(tmp_path / "v", text), {"cat", "punch"})
    assert {word: list(vector) for word, vector in found.items()} == {
        "cat": [1, 0, 0],
        "punch": [0, 0.6, 0.8],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [("dog 1 2\ncat 1\n", "v:2: --vectors needs"), ("cat 1 nan\n", "v:1: "), ("(c / cat)\n", "v:1: "), ("chat 1 2\n", "for no word")],
)  # fmt: skip
def test_bad_vectors_are_refused(tmp_path, text, message):
    gold = write(tmp_path / "gold", "(c / cat)\n")
    done = amrtool(
        "score",
        "--gold",
        gold,
        gold,
        "--metrics=s2match",
        "--vectors",
        write(tmp_path / "v", text),
        status=2,
    )
    assert message in done.stderr
