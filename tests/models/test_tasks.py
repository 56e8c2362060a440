from random import Random

import pytest

from amrtool.models.train import tasks
from amrtool.models.train.batches import Batches
from amrtool.models.train.tasks import Draw, Example
from tests.models import toy

SENTENCE, GRAPH = list(range(10, 30)), list(range(30, 70))
CANDIDATES = [[70 + n] * 5 for n in range(5)]
EXAMPLE = Example(SENTENCE, GRAPH, CANDIDATES)


@pytest.fixture(scope="module")
def model(bases):
    return toy.untrained(bases("t5"), "ensembler")


def parts(model, task, progress=0.0, seed=0):
    """Return a task's sentence and graphs, with `_` for a mask."""
    ids, found = model.linearizer.ids, [[]]
    for token in task(EXAMPLE, Draw(model, Random(seed), progress))[:-1]:
        if token == ids["g"]:
            found.append([])
        else:
            found[-1].append("_" if token == ids["mask"] else token)
    return found[0], found[1:]


def hidden(shown, whole):
    kept = [token for token in shown if token != "_"]
    assert kept == [token for token in whole if token in kept]
    return round(1 - len(kept) / len(whole), 2)


@pytest.mark.parametrize(
    ("task", "progress", "of_sentence", "of_graphs", "several"),
    [
        (tasks.masked_graph, 0, 1, 0.35, False),
        (tasks.sentence_and_masked_graph, 0, 0, 0.35, False),
        (tasks.masked_sentence_and_graph, 0, 0.15, 0.15, False),
        (tasks.masked_sentence_and_graph, 1, 0.85, 0.85, False),
        (tasks.masked_copies, 0, 1, 0.55, True),
        (tasks.masked_sentence_and_copies, 0, 0.55, 0.55, True),
    ],
)
def test_pretraining_tasks(model, task, progress, of_sentence, of_graphs, several):
    assert task in tasks.TASKS["denoiser"]
    sentence, graphs = parts(model, task, progress)
    assert hidden(sentence, SENTENCE) == of_sentence
    assert (sentence == ["_"]) == (of_sentence == 1)
    assert {hidden(graph, GRAPH) for graph in graphs} == {of_graphs}
    assert (len(set(map(tuple, graphs))) > 1) == several


def test_fine_tuning_tasks(model):
    alone, without, both = tasks.TASKS["ensembler"]
    assert parts(model, alone) == (SENTENCE, [["_"]])
    for task, wanted in ((without, ["_"]), (both, SENTENCE)):
        drawn = [parts(model, task, seed=seed) for seed in range(40)]
        assert all(sentence == wanted for sentence, _ in drawn)
        assert all(graph in CANDIDATES for _, graphs in drawn for graph in graphs)
        assert {len(graphs) for _, graphs in drawn} == {2, 3, 4, 5}
        assert {graphs[0][0] for _, graphs in drawn} == {70, 71, 72, 73, 74}


def test_each_epoch_is_drawn_anew_and_the_target_is_the_whole_graph(model, bases):
    recipe = toy.recipe(bases("t5"), 4, "ensembler")
    batches = Batches([EXAMPLE], model, recipe, processes=1)
    assert len({str(sorted(batches[epoch])) for epoch in range(4)}) == 4
    assert batches[1] == Batches([EXAMPLE], model, recipe, processes=1)[1]
    assert [graph for _, graph in batches[0]] == [GRAPH] * 3


def test_candidates_that_do_not_fit_are_left_out_whole(bases):
    model = toy.untrained(bases("bart"), "ensembler")
    graphs = [[5] * 300, [6] * 100, [7] * 100, [8] * 100]
    assert tasks.fitting(model, SENTENCE, graphs) == graphs[1:3]
