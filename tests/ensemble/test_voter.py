import json
import random
import re
import shutil

import pytest

import amrtool
from amrtool.corpus.files import read_string
from amrtool.errors import AmrToolError
from tests import support
from tests.ensemble.test_ensemblers import judged
from tests.support import corpus_text, data, write

NOUNS = [f"{start}{end}" for start in ("bal", "cor", "dun", "fel", "gim", "hos") for end in "aeiou"]


def corpus(seed, size):
    """Return gold and three systems. The last two always outvote the first with one wrong role."""
    chance, texts = random.Random(seed), [""] * 4
    for number in range(size):
        one, other, place = chance.sample(NOUNS, 3)
        for system in range(4):
            role = ":location" if system < 2 else ":topic"
            noun = one if system == 0 or chance.random() < 0.8 else chance.choice(NOUNS)
            texts[system] += (
                f"# ::id {number}\n# ::snt {one} sees {other} in {place}\n"
                f"(s / see-01 :ARG0 (a / {noun}) :ARG1 (b / {other}) {role} (c / {place}))\n\n"
            )
    return texts


def train(folder, *options, size=120, status=0):
    gold, *preds = (write(folder / f"dev{n}", text) for n, text in enumerate(corpus(0, size)))
    arguments = ["train", "voter", *preds, "--gold", gold, "--out", folder / "voter", *options]
    return support.amrtool(*arguments, status=status).stderr


@pytest.fixture(scope="module")
def voter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    vote, learnt = map(float, re.findall(r"([\d.]+)  voter?\n", train(folder)))
    assert learnt > vote + 1
    return folder / "voter"


GOLD, *SYSTEMS = map(read_string, corpus(1, 60))


@pytest.mark.parametrize("ensemble", [amrtool.merge, amrtool.select])
def test_a_voter_learns_whom_to_believe_and_how_far(ensemble, voter):
    records = list(ensemble(*SYSTEMS, model=voter))
    found = judged(records, GOLD)
    assert found.smatch.f1 > judged(ensemble(*SYSTEMS), GOLD).smatch.f1 + 5
    confidences = [float(record.metadata["confidence"]) for record in records]
    assert sum(confidences) / 60 == pytest.approx(found.macro(), abs=2)
    least = sorted(confidences)[30]
    kept = list(ensemble(*SYSTEMS, model=voter, min_confidence=least))
    assert len(kept) == sum(confidence >= least for confidence in confidences)


def test_support_shows_the_chances(voter):
    record = next(amrtool.merge(*SYSTEMS, model=voter, support=True))
    assert [
        share > 0.8 for (_, role, _), share in record.support.items() if role == ":location"
    ] == [True]


def test_systems_are_matched_by_name_and_must_be_as_many(voter, tmp_path):
    files = [write(tmp_path / f"dev{n}", text) for n, text in enumerate(corpus(1, 60))][1:]
    wanted = list(amrtool.merge(*files, model=voter))
    assert judged(amrtool.merge(*files[::-1], model=voter), wanted).smatch.f1 > 99
    for command in ("merge", "select"):
        done = support.amrtool(command, *files[:2], "--model", voter, status=2)
        assert "trained on 3 systems" in done.stderr


@pytest.mark.parametrize("command", ["merge", "select"])
def test_its_own_training_sentences_are_marked(command, voter):
    done = support.amrtool(command, *sorted(voter.parent.glob("dev[123]")), "--model", voter)
    assert done.stdout.count("# ::voter-trained-on yes\n") == 120
    assert "120 from the voter's own training sentences" in done.stderr
    fresh = getattr(amrtool, command)(*SYSTEMS, model=voter)
    assert sum("voter-trained-on" in record.metadata for record in fresh) <= 1  # one may recur


def test_a_candidate_or_the_sentence_may_be_missing(voter):
    wordless = [read_string(re.sub("# ::snt.*\n", "", text)) for text in corpus(1, 60)[1:]]
    for systems in (wordless, [SYSTEMS[0], SYSTEMS[1][:30], SYSTEMS[2]]):
        found = judged(amrtool.merge(*systems, model=voter), GOLD)
        assert found.smatch.f1 > judged(amrtool.merge(*systems), GOLD).smatch.f1


def test_training_is_deterministic_and_replaces_a_voter_only_on_request(voter, tmp_path):
    shutil.copytree(voter, tmp_path / "voter")
    assert "--overwrite" in train(tmp_path, status=2)
    train(tmp_path, "--overwrite", "--jobs=1")
    for path in voter.iterdir():
        assert (tmp_path / "voter" / path.name).read_bytes() == path.read_bytes()
    assert "needs 10 sentences" in train(tmp_path, "--overwrite", size=5, status=2)


def test_a_voter_that_does_not_win_says_so_and_votes_plainly(tmp_path):
    gold = write(tmp_path / "gold", corpus(0, 20)[0])
    done = support.amrtool(
        "train", "voter", gold, gold, "--gold", gold, "--out", tmp_path / "voter"
    )
    assert "does not beat the weighted vote" in done.stderr
    assert json.loads((tmp_path / "voter/amrtool.json").read_text())["trust"] == 0


@pytest.mark.parametrize(("file", "old", "new", "cause"), [("trees.txt", "1", "2", "damaged"), ("amrtool.json", '"version": 2', '"version": 9', "newer")])  # fmt: skip
def test_a_damaged_or_newer_voter_is_refused(file, old, new, cause, voter, tmp_path):
    copy = shutil.copytree(voter, tmp_path / "copy")
    write(copy / file, (copy / file).read_text().replace(old, new))
    with pytest.raises(AmrToolError, match=cause):
        list(amrtool.merge(*SYSTEMS, model=copy))


def test_old_parsers(tmp_path):
    (gold,), (test_gold,) = data("old-parsers/dev-gold*"), data("old-parsers/test-gold*")
    support.amrtool(
        "train", "voter", *data("old-parsers/dev-[!g]*"), "--gold", gold, "--out", tmp_path
    )
    found = judged(amrtool.merge(*data("old-parsers/test-[!g]*"), model=tmp_path), test_gold)
    assert (found.smatch.f1 >= 63.8, found.invalid) == (True, 0)


def test_a_lightgbm_without_openmp_gets_a_remedy(tmp_path):
    write(tmp_path / "lightgbm.py", "raise OSError('libgomp.so.1: cannot open shared object file')")
    files = [write(tmp_path / name, corpus_text(f"(c / c{n})" for n in range(12))) for name in "ab"]
    arguments = "train", "voter", *files, "--gold", files[0], "--out", tmp_path / "voter"
    done = support.amrtool(*arguments, status=2, env={"PYTHONPATH": str(tmp_path)})
    assert "libgomp1" in done.stderr
