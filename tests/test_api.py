"""The API and the commands are one pipeline."""

import json
import logging
import random

import pytest

import amrtool
from amrtool.errors import AmrToolError
from tests import support
from tests.ensemble.test_ensemblers import sources, unruly_systems
from tests.support import EXAMPLES, write

GOLD = EXAMPLES / "gold.amr"
CHOICES = {
    "select": {"method": ["consensus", "smatch-avg"], "min_agreement": [0.5, 70], "shard": ["1/2", "2/2"]},
    "merge": {"weights": ["equal", "3,1,1"], "min_agreement": [0.5, 70], "threshold": [0.3, 0.6]},
    "score": {"profile": ["default", "paper"], "reification": ["keep", "reify"], "shard": ["2/3"]},
}  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("job", CHOICES)
def test_the_api_and_the_command_give_the_same_bytes(job, seed, tmp_path):
    chance = random.Random(seed)
    systems = unruly_systems(chance, 3, 40)
    files = [write(tmp_path / f"p{n}", "".join(map(str, own))) for n, own in enumerate(systems)]
    options = {name: chance.choice(values) for name, values in CHOICES[job].items()}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    if job == "score":
        shown = json.loads(support.amrtool(job, *files, *flags, "--gold", files[0], "--oracle", "--format=json").stdout)  # fmt: skip
        report = amrtool.score(*files, gold=files[0], oracle=True, **options)
        assert shown["signature"] == report.signature
        assert [(s["smatch"]["f1"], s["invalid"]) for s in shown["systems"]] == [(s.smatch.f1, s.invalid) for s in report.systems]  # fmt: skip
    else:
        records = getattr(amrtool, job)(*files, **options)
        assert support.amrtool(job, *files, *flags).stdout == "".join(map(str, records)) != ""


@pytest.mark.parametrize(
    ("job", "options"),
    [
        ("score", {"gold": GOLD, "reification": "none"}),
        ("score", {"gold": GOLD, "bootstrap": -1}),
        ("score", {"gold": GOLD, "pair_by": "name"}),
        ("select", {"method": "consensus", "field": "loss"}),
        ("select", {"method": "oracle"}),
        ("select", {"weights": [1, float("nan")]}),
        ("merge", {"method": "graphene", "weights": [1, 2]}),
        ("merge", {"threshold": 2}),
        ("merge", {"jobs": 0}),
        ("check", {"profile": "strict"}),
        ("check", {"ignore": "no-such-rule"}),
    ],
)
def test_a_wrong_option_is_refused_at_the_call(job, options):
    with pytest.raises(AmrToolError):
        getattr(amrtool, job)(GOLD, **options)


def test_unreadable_candidates_are_logged(caplog):
    with caplog.at_level(logging.WARNING, "amrtool"):
        list(amrtool.merge(*sources("(c / cat)", "(c / cat")))
    assert "p2:2:1: syntax" in caplog.text


def test_the_oracle_leaves_out_what_amrtool_ensembled():
    preds = sorted(EXAMPLES.glob("preds*.amr"))
    *_, merged, oracle = amrtool.score(
        *preds, amrtool.merge(*preds), gold=GOLD, oracle=True
    ).systems
    assert oracle.smatch == amrtool.score(*preds, gold=GOLD, oracle=True).systems[-1].smatch
    assert oracle.smatch.f1 < merged.smatch.f1


def test_a_placeholder_is_an_empty_graph_on_either_side():
    records = amrtool.read_string(
        "# ::id 1\n# ::placeholder too long\n(a / amr-empty)\n\n# ::id 2\n(c / cat)"
    )
    assert amrtool.score(records, gold=records).systems[0].smatch == (2, 2, 2)
