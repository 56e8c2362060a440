import re

import pytest

import amrtool
from tests import support
from tests.support import EXAMPLES, write

RIGHT = "(s / see-01 :ARG0 (a / cat{0}) :ARG1 (b / dog{0}))"
WRONG = "(s / hear-01 :ARG0 (a / cat{0}) :location (b / barn{0}))"


def corpus(graph, numbers=range(40)):
    return "".join(f"# ::id {n}\n# ::snt Sentence {n}.\n{graph.format(n)}\n\n" for n in numbers)


@pytest.fixture
def files(tmp_path):
    return [write(tmp_path / f"p{n}", corpus(g)) for n, g in enumerate((WRONG, WRONG, RIGHT))]


@pytest.mark.parametrize("command", ["merge", "select"])
@pytest.mark.parametrize("dropped", ["# ::id.*\n", "# ::snt.*\n"])
def test_a_little_gold_lets_the_best_system_outvote_the_rest(command, dropped, files, tmp_path):
    gold = write(tmp_path / "gold", re.sub(dropped, "", corpus(RIGHT, [31, 7, 99, 12])))
    done = support.amrtool(command, *files, "--weights-from", gold)
    assert done.stdout.count("see-01") == 40
    assert "on 3 gold sentences" in done.stderr
    printed = re.search(r"--weights (\S+)", done.stderr)[1]
    assert support.amrtool(command, *files, "--weights", printed).stdout == done.stdout


def test_unlike_systems_with_equal_weights_get_a_hint(files):
    assert "--weights-from" in support.amrtool("merge", *files).stderr
    assert "--weights-from" not in support.amrtool("merge", *files[:2]).stderr
    assert "--weights-from" not in support.amrtool("merge", *files, "--weights=equal").stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "none of the input's"), ({"weights": "equal"}, "not both"), ({"method": "graphene"}, "takes no")],
)  # fmt: skip
def test_gold_that_cannot_be_used_is_refused(options, message, files):
    with pytest.raises(amrtool.AmrToolError, match=message):
        list(amrtool.merge(*files, weights_from=EXAMPLES / "gold.amr", **options))


@pytest.mark.parametrize("ensemble", [amrtool.merge_one, amrtool.select_one])
def test_a_failed_candidate_lowers_the_agreement(ensemble):
    assert ensemble([RIGHT.format(1)] * 2 + ["I cannot."] * 6).metadata["agreement"] == "25.00"
