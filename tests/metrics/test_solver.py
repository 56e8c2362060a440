import random
from array import array
from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import dok_array

from amrtool.corpus.layout import format_graph
from amrtool.metrics.kernel import search
from amrtool.metrics.official import official_counts
from amrtool.metrics.solver import Aligner, align, expect_pairs
from amrtool.metrics.triples import triples_of
from tests.support import PLAIN, UNRULY, random_graph, shuffled

expect_pairs(10_000)  # so that these tests are of the compiled kernel

ALIKE = (["thing"], [":mod"], ["1"])


def earned(first, second, mapping, weights=None):
    partners = [node for node in mapping if node >= 0]
    assert len(set(partners)) == len(partners)
    wanted = set(second.items)
    hits = [(mapping[s], label, mapping[t]) in wanted for s, label, t in first.items]
    return sum(hit * weight for hit, weight in zip(hits, weights or [1] * len(hits), strict=True))


def pairs(seed, count, sizes):
    chance = random.Random(seed)
    for _ in range(count):
        labels = chance.choice([PLAIN, PLAIN, UNRULY, ALIKE])
        yield [triples_of(random_graph(chance, chance.randint(*sizes), labels)) for _ in range(2)]


def test_the_solver_equals_brute_force():
    chance = random.Random(0)
    for first, second in pairs(0, 400, (1, 6)):
        weights = chance.choice([None, [chance.randint(1, 9) for _ in first.items]])
        options = [*range(second.nodes), *[-1] * (first.nodes - second.nodes)]
        best = max(earned(first, second, m, weights) for m in permutations(options, first.nodes))
        aligner = Aligner()
        found = aligner.align(aligner.encode(first, weights), aligner.encode(second))
        assert (found.matched, found.proven) == (best, True)
        assert earned(first, second, found.mapping, weights) == best


def test_a_search_cut_short_brackets_the_best_score():
    unproven = 0
    for first, second in pairs(7, 150, (8, 16)):
        best, found = align(first, second), align(first, second, limit=300)
        assert found.matched <= best.matched <= found.bound
        unproven += not found.proven
    assert unproven > 20


def integer_program(first, second):
    """A triple may match another only if their sources and their targets are paired."""
    matches = [(a, b) for a in first.items for b in second.items if a[1] == b[1]]
    matches = [(a, b) for a, b in matches if (a[0] == a[2]) == (b[0] == b[2])]
    cells, rows = first.nodes * second.nodes, {}
    for cell in range(cells):
        for side in enumerate(divmod(cell, second.nodes)):
            rows.setdefault(side, {})[cell] = 1
    limits = [1] * len(rows)
    for index, (a, b) in enumerate(matches, start=cells):
        for end in (0, 2):
            for key in (("a", a, end, b[end]), ("b", b, end, a[end])):
                rows.setdefault(key, {a[end] * second.nodes + b[end]: -1})[index] = 1
    matrix = dok_array((len(rows), cells + len(matches)))
    for number, row in enumerate(rows.values()):
        for column, value in row.items():
            matrix[number, column] = value
    gains = np.r_[np.zeros(cells), np.ones(len(matches))]
    constraint = LinearConstraint(matrix.tocsr(), ub=limits + [0] * (len(rows) - len(limits)))
    return round(-milp(-gains, constraints=constraint, integrality=1, bounds=(0, 1)).fun)


def test_the_solver_equals_an_integer_program():
    for first, second in pairs(1, 80, (8, 16)):
        found = align(first, second)
        assert (found.matched, found.proven) == (integer_program(first, second), True)
        assert earned(first, second, found.mapping) == found.matched


def test_the_solver_is_never_below_the_smatch_package():
    chance, compared = random.Random(2), 0
    for _ in range(120):
        graphs = [random_graph(chance, 9, (PLAIN[0], [":ARG0", ":ARG1"], ["1"])) for _ in range(2)]
        first, second = map(triples_of, graphs)
        theirs = official_counts(*map(format_graph, graphs), seed=0)
        if theirs[1:] == (len(first.items), len(second.items)):
            compared += 1
            assert align(first, second).matched >= theirs.matched
    assert compared > 40


@pytest.mark.parametrize("labels", [PLAIN, UNRULY, ALIKE])
def test_a_renamed_reordered_graph_matches_itself(labels):
    chance = random.Random(3)
    for size in (*range(1, 60), 500, 500, 4000):
        graph = random_graph(chance, size, labels, extras=chance.choice([0, 0.4]))
        first, second = triples_of(graph), triples_of(shuffled(chance, graph))
        assert align(first, second)[:2] == (len(first.items),) * 2


def test_the_work_limit_keeps_the_best_alignment_and_says_so():
    chance = random.Random(4)
    first, second = (triples_of(random_graph(chance, 70, ALIKE, 1)) for _ in range(2))
    found = align(first, second, limit=1_000_000)
    assert not found.proven
    assert earned(first, second, found.mapping) == found.matched > 70
    assert found == align(first, second, limit=1_000_000)


def test_the_kernel_stays_within_its_memory_when_run_as_python():
    for first, second in pairs(5, 80, (1, 11)):
        aligner, size = Aligner(), 2
        graphs = aligner.encode(first), aligner.encode(second)
        result = memoryview(array("q", [0] * (search.MAPPING + first.nodes)))
        while size:
            memory = memoryview(array("q", [size]) * size)
            size = search.solve(*graphs, len(aligner.labels), aligner.limit, result, memory)
        assert memory[0] <= len(memory)
        assert (result[0], result[1], result[2:].tolist()) == aligner.align(*graphs)
