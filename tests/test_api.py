"""The API and the commands are one pipeline."""

import inspect
import json
import logging
import random
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random

import numpy as np
import pytest

import amrtool
from amrtool.corpus.layout import format_graph
from amrtool.errors import AmrToolError
from tests import support
from tests.ensemble.test_ensemblers import sources, unruly_systems
from tests.support import EXAMPLES, random_graph, write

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
        list(amrtool.merge(*sources("(c / cat)", "None")))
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


def test_a_corpus_may_be_an_open_file_or_a_dict():
    graphs = {record.id: record.graph_text for record in amrtool.read(GOLD)}
    with GOLD.open() as text, GOLD.open("rb") as binary:
        given = text, binary, dict(reversed(graphs.items()))
        assert [s.smatch.f1 for s in amrtool.score(*given, gold=GOLD).systems] == [100] * 3
    with pytest.raises(AmrToolError, match="not dict"):
        amrtool.smatch_each(graphs, graphs)


@pytest.mark.parametrize("name", [GOLD, str(GOLD), "absent.amr"])
def test_a_list_of_file_names_is_refused_by_name(name):
    with pytest.raises(AmrToolError, match=rf"{name}: .*\*names"):
        list(amrtool.merge([name, name]))


@pytest.mark.parametrize("job", "check score select merge smatch smatch_each merge_one select_one repair".split())  # fmt: skip
def test_none_stands_for_any_default(job):
    function, graph = getattr(amrtool, job), "(c / cat)"
    keywords = [p for p in inspect.signature(function).parameters.values() if p.kind == p.KEYWORD_ONLY]  # fmt: skip
    required = {p.name: GOLD for p in keywords if p.default is p.empty}
    given = {"smatch": [graph] * 2, "smatch_each": [[graph]] * 2, "repair": [graph]}.get(job) or [[graph] if "one" in job else GOLD]  # fmt: skip

    def result(**options):
        found = function(*given, **options | required)
        return repr(list(found) if isinstance(found, Iterator) else found)

    assert result(**{p.name: None for p in keywords}) == result()


def test_options_may_be_numpy_values():
    files = sorted(EXAMPLES.glob("preds[12].amr"))
    merged = amrtool.merge(*files, weights=np.array([1, 3]), jobs=np.int64(1))
    assert list(merged) == list(amrtool.merge(*files, weights=[1, 3]))


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    """Beside torch, workers are spawned, as they always are on macOS and Windows."""
    script = """
import sys, amrtool
sys.modules["torch"] = sys
list(amrtool.check(["(c / cat :mod (b / big))"] * 20_000, jobs=2))
"""
    done = subprocess.run([sys.executable, write(tmp_path / "s.py", script)], capture_output=True)
    assert b"AmrToolError: worker processes could not start" in done.stderr
    assert b"memory" not in done.stderr


def test_the_official_solver_gives_the_same_counts_in_threads():
    def counts(seed):
        chance = Random(seed)
        graphs, gold = ([format_graph(random_graph(chance, 12)) for _ in range(15)] for _ in "ab")
        return amrtool.score(graphs, gold=gold, solver="official", pair_by="position").systems[0].smatch  # fmt: skip

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(counts, range(4))) == list(map(counts, range(4)))
