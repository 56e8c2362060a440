import subprocess
import sys
import time

import pytest
import torch
from safetensors.torch import load_file

from amrtool.checks.checker import Checker
from amrtool.corpus.files import read_string
from amrtool.corpus.group import Group
from amrtool.corpus.sentences import Sentence
from amrtool.errors import AmrToolError
from amrtool.models import checkpoint
from amrtool.models.decode.predict import Predictor
from amrtool.models.train.run import Run, train
from amrtool.models.train.validation import dev_smatch
from tests.models import toy
from tests.support import COMMAND, ENVIRONMENT, amrtool, scores, write


def weights(folder):
    return load_file(folder / "model.safetensors")


def test_a_parser_learns_the_toy_corpus(parser):
    assert dev_smatch(parser, toy.gold_groups()) > 95


@pytest.mark.parametrize("name", ["bart", "t5"])
def test_resuming_after_a_kill_gives_the_same_weights(bases, name, gold, tmp_path):
    settings = toy.options(bases(name), 60, dropout=0.1, save_steps=7, accumulate=2)
    arguments = ["train", "parser", str(gold), *settings, "--checkpointing"]
    amrtool(*arguments, "--out", tmp_path / "whole")
    out, state = tmp_path / "broken", tmp_path / "broken.partial" / "state.json"
    with subprocess.Popen([*COMMAND, *arguments, f"--out={out}"], env=ENVIRONMENT) as process:
        while not state.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert not out.exists()
    with pytest.raises(AmrToolError, match=r"other .*max-steps"):
        train("parser", toy.gold_groups(), out, toy.recipe(bases(name), 5), Run(toy.CPU))
    assert "resuming at step" in amrtool(*arguments, "--out", out).stderr
    torch.testing.assert_close(weights(out), weights(tmp_path / "whole"), rtol=0, atol=0)
    assert not state.parent.exists()


def test_two_processes_equal_one_that_accumulates(bases, gold, tmp_path):
    """These sources are too short for LongT5's global attention, whose weights so go unused."""
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--standalone"]
    settings = toy.options(bases("longt5"), 10, save_steps=4, learning_rate=0.001)
    arguments = ["-m", "amrtool", "train", "parser", gold, *settings, "--out", tmp_path / "two"]
    subprocess.run([*launch, "--local-addr=127.0.0.1", *arguments], env=ENVIRONMENT, check=True)
    recipe = toy.recipe(bases("longt5"), 10)._replace(accumulate=2, learning_rate=0.001)
    train("parser", toy.gold_groups(), tmp_path / "one", recipe, Run(toy.CPU))
    one, two = weights(tmp_path / "one"), weights(tmp_path / "two")
    assert max((one[name] - two[name]).abs().mean() for name in one) < 1e-5


def test_the_best_save_is_kept_and_unusable_examples_are_counted(bases, tmp_path):
    long = "(a / and" + " :mod (c / cat)".replace("c /", "c{} /") * 90 + ")"
    extra = f"# ::snt long\n{long.format(*range(90))}\n\n# ::snt bad\n(b / broken\n\n(n / bare)\n"
    dev = write(tmp_path / "dev.amr", toy.corpus())
    settings = toy.options(bases("bart"), 30, save_steps=10)
    done = amrtool(
        "train",
        "parser",
        *settings,
        "--dev",
        dev,
        "--out",
        tmp_path / "p",
        stdin=toy.corpus() + extra,
    )
    assert "75 examples; 1 too long left out; 1 unreadable left out; 1 with no ::snt" in done.stderr
    assert "running on cpu in fp32" in done.stderr
    seen = [float(line.split()[3]) for line in done.stderr.splitlines() if "development" in line]
    kept = checkpoint.load_parser(str(tmp_path / "p"), toy.CPU)
    assert len(seen) == 3
    assert dev_smatch(kept, toy.gold_groups()) == pytest.approx(max(seen), abs=0.01)


def test_only_our_own_folders_are_replaced(bases, tmp_path):
    recipe, out = toy.recipe(bases("bart"), 1), tmp_path / "out"
    with pytest.raises(AmrToolError, match="not an amrtool checkpoint"):
        train("parser", toy.gold_groups(), bases("bart"), recipe, Run(toy.CPU))
    train("parser", toy.gold_groups(), out, recipe, Run(toy.CPU))
    write(out / "notes.txt", "mine")
    with pytest.raises(AmrToolError, match="give --overwrite"):
        train("parser", toy.gold_groups(), out, recipe, Run(toy.CPU))
    again = Run(toy.CPU, overwrite=True)
    train("parser", toy.gold_groups(), out, recipe._replace(max_steps=2), again)
    assert (out / "notes.txt").read_text() == "mine"
    assert checkpoint.read_manifest(str(out))["step"] == 2


def test_predict_writes_one_record_for_every_line(parsers):
    lines = "\ufeffthe cat see the dog\r\n\r\n" + "cat " * 400 + "\r\nthe owl like itself"
    records = read_string(amrtool("predict", "--model", parsers("bart"), stdin=lines).stdout)
    assert [record.id for record in records] == ["1", "2", "3", "4"]
    assert [r.metadata.get("placeholder") for r in records] == [
        None,
        "no sentence",
        "too long",
        None,
    ]
    assert records[0].graph().concepts == ["see-01", "cat", "dog"]
    assert 1 <= float(records[0].metadata["perplexity"]) < 1.5


def test_n_best_lists_pipe_into_merge(parsers, gold):
    lists = amrtool("predict", "--model", parsers("bart"), "--n-best", 3, gold).stdout
    assert len(read_string(lists)) == 3 * 75
    merged = amrtool("merge", "--weights", "3,1,1", stdin=lists)
    assert "3 systems of 75 sentences, paired side by side" in merged.stderr
    assert scores(gold, stdin=merged.stdout)[0]["smatch"]["f1"] > 95


def test_rule_breaches_are_repaired_and_marked_unless_kept(bases, tmp_path):
    faulty = read_string("# ::snt the cat\n(c / cat :ARG0 (d / dog))\n") * 8
    train(
        "parser",
        [Group([], r) for r in faulty],
        tmp_path,
        toy.recipe(bases("bart"), 60),
        Run(toy.CPU),
    )
    model, checker = checkpoint.load_parser(str(tmp_path), toy.CPU), Checker()
    (mended,) = Predictor(model, checker, beams=1).predict([Sentence("the cat")])
    (kept,) = Predictor(model, checker, keep_invalid=True).predict([Sentence("the cat")])
    assert mended.record.metadata["repaired"] == "arg-on-non-predicate"
    assert checker.is_valid(mended.record.graph())
    assert not checker.is_valid(kept.record.graph())
