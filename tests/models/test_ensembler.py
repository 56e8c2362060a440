import shlex
import subprocess

import pytest

from amrtool.checks.checker import Checker
from amrtool.corpus.files import read, read_string
from amrtool.corpus.group import Group
from amrtool.ensemble.merge import Merger
from amrtool.ensemble.select import Selector
from amrtool.errors import AmrToolError
from amrtool.models import checkpoint
from amrtool.models.decode.assemble import Assembler
from amrtool.models.decode.selection import select_by_perplexity
from amrtool.models.train.folds import Folds, split
from amrtool.models.train.run import Run, train
from amrtool.pairing import Pairing
from tests.models import toy
from tests.models.test_search import plain_perplexity
from tests.support import COMMAND, ENVIRONMENT, amrtool, scores, shell, write


@pytest.fixture
def faulty(tmp_path):
    return [write(tmp_path / f"preds{n}.amr", toy.corpus(fault=n)) for n in range(3)]


def test_the_trained_ensembler_beats_every_candidate(bases, gold, faulty, tmp_path):
    seen = write(tmp_path / "seen.amr", "".join(r.text for r in read(gold) if r.number % 7))
    unseen = write(tmp_path / "unseen.amr", "".join(r.text for r in read(gold) if not r.number % 7))
    with Pairing(faulty, seen) as pairing:
        recipe = toy.recipe(bases("bart"), 500, "ensembler")
        train("ensembler", pairing, tmp_path / "ens", recipe, Run(toy.CPU))
    merged = amrtool("merge", "--model", tmp_path / "ens", *faulty).stdout
    *inputs, ours = scores(unseen, *faulty, "-", stdin=merged)
    assert ours["smatch"]["f1"] > max(system["smatch"]["f1"] for system in inputs) + 3
    assert ours["invalid"] == 0
    assert sum("fallback" not in record.metadata for record in read_string(merged)) > 60

    chosen = amrtool("select", "--model", tmp_path / "ens", *faulty, gold).stdout
    assert {record.metadata["selected-by"] for record in read_string(chosen)} == {"zero"}
    assert scores(gold, stdin=chosen)[0]["smatch"]["f1"] > 95


def test_the_papers_pipeline_runs_through_pipes(bases, gold, faulty, tmp_path):
    def settings(base, steps):
        return shlex.join(toy.options(base, steps))

    done = shell(
        f"""
        amrtool train denoiser gold.amr --out pre {settings(bases("longt5"), 3)}
        amrtool predict-folds gold.amr --work-dir folds --folds 2 --rounds 2 \\
            {settings(bases("bart"), 25)} |
            amrtool train ensembler --gold gold.amr --out ens --with-vote {settings("pre", 3)}
        cat preds*.amr | amrtool merge --model ens --beams 2 | amrtool check
        """,
        cwd=tmp_path,
    )
    assert "2 systems of 75 sentences" in done.stderr
    assert "75 graphs, 0 invalid" in done.stderr
    assert not list((tmp_path / "folds").glob("*.parser*"))


def test_a_useless_model_still_gives_valid_marked_graphs(bases):
    model = toy.untrained(bases("bart"), "ensembler")
    huge = "(a / and " + " ".join(f":op{n} (c{n} / cat)" for n in range(1, 90)) + ")"
    texts = [["(c / cat :ARG0 c)", "(d / dog)", huge], ["(c / cat)", "(k / cat)"], ["None"]]
    groups = [Group([read_string(text)[0] for text in group]) for group in texts]
    disputed, unanimous, empty = Assembler(Merger(Checker(), "assemble"), model).assemble(groups)
    assert disputed.record.metadata["fallback"] == "vote"
    assert Checker().is_valid(disputed.record.graph())
    assert sum("too long" in event for event in disputed.events) == 1
    assert unanimous.record.text.endswith("(c / cat)\n")
    assert "placeholder" in empty.record.metadata


def test_a_graph_far_from_the_candidates_yields_to_the_vote(bases, tmp_path):
    """This model has learnt to write `cat`, whatever it is given."""
    gold = read_string("# ::snt the cat\n(c / cat)\n")[0]
    recipe = toy.recipe(bases("bart"), 40, "ensembler")
    train("ensembler", [Group([gold, gold], gold)] * 4, tmp_path, recipe, Run(toy.CPU))
    model, merger = checkpoint.load_ensembler(str(tmp_path), toy.CPU), Merger(Checker(), "assemble")
    graphs = (f"(s / see-01 :ARG0 (c / cat) :ARG1 (x / {seen}))" for seen in ("dog", "dog", "hen"))
    group = Group([read_string(graph)[0] for graph in graphs])
    (held,), (free,) = (
        Assembler(merger, model, constrained=c).assemble([group]) for c in (True, False)
    )
    assert held.record.graph().concepts == ["see-01", "cat", "dog"]
    assert held.record.metadata["fallback"] == "vote"
    assert any("far from the candidates" in event for event in held.events)
    assert free.record.graph().concepts == ["cat"]


def test_avg_takes_the_lowest_mean_perplexity(parsers):
    folders = [str(parsers("bart")), str(parsers("t5"))]
    graphs = ["(s / see-01 :ARG0 (c / cat) :ARG1 c :ARG1 (d / dog))", "(o / owl)"]
    sources = [read_string(f"# ::snt the cat see the dog\n{graph}") for graph in graphs]

    def chosen(prefer_valid):
        with Pairing(sources) as pairing:
            selector = Selector(pairing.names, Checker(), "avg", prefer_valid=prefer_valid)
            (outcome,) = select_by_perplexity(pairing, range(1), selector, folders, toy.CPU)
        return outcome.record

    def mean_perplexity(record):
        total = 0
        for folder in folders:
            model = checkpoint.load_parser(folder, toy.CPU)
            source = model.linearizer.source(model.linearizer.sentence(record.sentence))
            total += plain_perplexity(model, source, model.linearizer.graph(record.graph()))
        return total / len(folders)

    assert [chosen(prefer).graph().concepts[0] for prefer in (False, True)] == ["see-01", "owl"]
    for record in (chosen(False), chosen(True)):
        assert float(record.metadata["perplexity"]) == pytest.approx(
            mean_perplexity(record), rel=1e-3
        )


def test_splits_are_even_differ_by_round_and_keep_repeats_together():
    sentences = [f"sentence {n}" for n in range(40)] + ["Sentence 3 .", "sentence 7"]
    first, second = split(sentences, 5, 0, 1), split(sentences, 5, 0, 2)
    assert first != second != split(sentences, 5, 1, 2)
    assert sorted(first[:40]) == sorted([1, 2, 3, 4, 5] * 8)
    assert first[40:] == [first[3], first[7]]


def test_no_folds_parser_saw_its_sentences(bases, tmp_path):
    """Each sentence has a concept of its own, which only a parser that saw it can know."""
    pairs = list(zip(toy.WORDS[:6], toy.WORDS[6:], strict=True))
    gold = read_string(
        "".join(f"# ::snt {word}\n(x / {concept})\n\n" for word, concept in pairs * 2)
    )
    recipe, jobs = toy.recipe(bases("bart"), 60), [(1, 1), (1, 2)]
    folds = Folds(gold, tmp_path, 2, 1, recipe, beams=1, keep_invalid=False, checker=Checker())
    folds.complete(jobs, Run(toy.CPU))
    predictions = list(folds.predictions(jobs))
    fold_of = {
        g.graph().concepts[0]: p.metadata["fold"] for g, p in zip(gold, predictions, strict=True)
    }
    assert [p.sentence for p in predictions] == [g.sentence for g in gold]
    assert all(fold_of[p.graph().concepts[0]] != p.metadata["fold"] for p in predictions)
    with pytest.raises(AmrToolError, match="other data"):
        Folds(gold[1:], tmp_path, 2, 1, recipe, beams=1, keep_invalid=False, checker=Checker())


def test_processes_share_the_jobs_of_one_folder(bases, gold, tmp_path):
    arguments = [
        "predict-folds",
        str(gold),
        f"--work-dir={tmp_path / 'work'}",
        "--folds=2",
        "--rounds=1",
    ]
    arguments += toy.options(bases("bart"), 10)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": ENVIRONMENT}
    both = [
        subprocess.Popen([*COMMAND, *arguments, *only], **pipes) for only in (["--only=1.2"], [])
    ]
    (part, first_log), (whole, second_log) = (process.communicate() for process in both)
    assert (first_log + second_log).count("saved the parser") == 2
    assert part == "".join(r.text for r in read_string(whole) if r.metadata["fold"] == "2")
    assert len(read_string(whole)) == 75


def test_a_parser_trained_without_wiki_does_not_count_it_against_a_graph(parsers, tmp_path):
    right, wrong = (next(iter(read_string(toy.corpus(fault)))) for fault in (None, 0))
    linked = right.text.rstrip()[:-1] + ' :wiki "Some_long_title")\n'
    other = write(tmp_path / "other", wrong.with_graph("(x / junk)").text)
    chosen = [
        amrtool("select", "--model", parsers("bart"), other, "-", "--pair-by=position", stdin=text)
        for text in (right.text, linked)
    ]
    plain, with_wiki = (read_string(done.stdout)[0].metadata["perplexity"] for done in chosen)
    assert plain == with_wiki
