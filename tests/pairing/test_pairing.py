import random
import re

import pytest

from amrtool.corpus.files import read, read_all, read_string
from amrtool.errors import AmrToolError
from amrtool.pairing import Pairing
from tests.support import data

SENTENCES = [
    " ".join(random.Random(n).choices("abcdefghijklmnopqrstuvwxyz", k=25)) for n in range(60)
]


def system(name, numbers=range(60), ids="s{}", sentences=SENTENCES):
    """Each graph says which system wrote it, and for which sentence."""

    def topic(n):
        return sentences.index(sentences[n]) if sentences is REPEATING else n

    return [
        (f"# ::id {ids.format(n, n + 1)}\n" if ids else "")
        + (f"# ::snt {sentences[n]}\n" if sentences else "")
        + f"(x / {name}-{n} :ARG0 (y / who{topic(n)}) :ARG1 (z / what{topic(n)}))\n\n"
        for n in numbers
    ]


def pair(*inputs, **options):
    with Pairing([read_string("".join(texts)) for texts in inputs], **options) as pairing:
        return [
            [record and re.search(r"x / (\S+)|$", record.text)[1] for record in group.candidates]
            for group in pairing
        ]


def expected(*systems):
    names = [re.findall(r"x / (\S+)", "".join(texts)) for texts in systems]
    order = dict.fromkeys(name.split("-")[1] for own in names for name in own)
    return [
        [next((name for name in own if name.endswith(f"-{n}")), None) for own in names]
        for n in order
    ]


def without(*numbers):
    return [n for n in range(60) if n not in numbers]


REWORDED = [text.replace("a", "1", 1) if n % 4 == 0 else text for n, text in enumerate(SENTENCES)]
REPEATING = [SENTENCES[n - 1 if n % 7 == 1 else 3 if n % 10 == 9 else n] for n in range(60)]
SHUFFLED = random.Random(0).sample(range(60), 60)
SITUATIONS = {
    "same ids": [system("a"), system("b"), system("c")],
    "no ids": [system(name, ids=None) for name in "abcd"],
    "only ids": [system(name, sentences=None) for name in "abc"],
    "clashing ids": [system("a", ids="{1}"), system("b", ids="{0}"), system("c", ids=None)],
    "two families of ids": [system(name, ids=ids) for name, ids in zip("abcd", ["x{}", "x{}", "y{}", "y{}"], strict=True)],
    "reworded": [system("a", ids=None), system("b", ids="{}", sentences=REWORDED), system("c")],
    "repeats": [system(name, ids=None, sentences=REPEATING) for name in "abc"],
    "one sentence throughout": [system(name, sentences=["Hi"] * 60) for name in "abc"],
    "shuffled": [system("a"), system("b", SHUFFLED), system("c", ids=None)],
    "shuffled ids": [system("a", sentences=None), system("b", SHUFFLED, sentences=None)],
    "missing": [system("a", without(3, 9)), system("b"), system("c", without(59))],
    "missing, no ids": [system(n, without(*gone), ids=None) for n, gone in zip("abc", [(58,), (5, 6), (59,)], strict=True)],
    "missing and repeats": [system(n, without(gone), None, REPEATING) for n, gone in zip("abc", (5, 33, 20), strict=True)],
    "missing and reworded": [system("a", ids=None), system("b", without(6), None, REWORDED), system("c", ids=None)],
    "one missing from each": [system("a", without(11)), system("b", without(12))],
    "one missing from each, no ids": [system("a", without(11), None), system("b", without(12), None)],
    "one missing from each, only ids": [system(n, without(gone), sentences=None) for n, gone in (("a", 11), ("b", 12))],
    "a late start": [system("a", range(10, 60)), system("b"), system("c")],
    "a short first system": [system("a", range(30)), system("b")],
    "a short system": [system("a"), system("b", range(15))],
    "one sentence": [system(name, [0]) for name in "ab"],
}  # fmt: skip


@pytest.mark.parametrize("situation", SITUATIONS)
def test_files_and_their_concatenation_pair_alike(situation):
    systems = SITUATIONS[situation]
    assert pair(*systems) == expected(*systems)
    assert pair([text for texts in systems for text in texts]) == expected(*systems)


@pytest.mark.parametrize("situation", ["same ids", "no ids", "only ids", "clashing ids", "repeats"])
def test_candidates_side_by_side(situation):
    systems = SITUATIONS[situation]
    assert pair([text for texts in zip(*systems, strict=True) for text in texts]) == expected(
        *systems
    )


def test_a_stream_whose_first_system_lacks_its_first_sentence():
    """Whose record of that sentence comes first is ambiguous, unless ids or gold give the order."""
    systems = [system("a", without(0), None), system("b", ids=None), system("c", without(30), None)]
    stream = [text for texts in systems for text in texts]
    assert sorted(sorted(filter(None, row)) for row in pair(stream))[-1] == ["b-0", "c-0"]
    assert pair(stream, gold=read_string("".join(system("g"))))[0] == [None, "b-0", "c-0"]


@pytest.mark.parametrize("ids", ["s{}", None])
@pytest.mark.parametrize("sizes", [(30, 30), (20, 20), (40, 60), (58, 60, 59, 59)])
def test_systems_in_a_stream_are_found_whatever_the_length_of_gold(sizes, ids):
    systems = [system(name, range(size), ids) for name, size in zip("abcd", sizes, strict=False)]
    stream, gold = [text for texts in systems for text in texts], read_string("".join(system("g")))
    wanted = expected(*systems) + [[None] * len(sizes)] * (60 - max(sizes))
    assert pair(stream, gold=gold) == pair(stream, gold=gold, systems=len(sizes)) == wanted


def test_a_stated_number_of_systems_must_fit_the_ids():
    with pytest.raises(AmrToolError, match="is not 2 systems"):
        pair([text for name in "abcd" for text in system(name)], systems=2)


def test_n_best_lists_of_differing_lengths():
    lists = [[f"r{rank}-{n}" for rank in range(1 + n % 4)] for n in range(60)]
    stream = [system(name.split("-")[0], [n])[0] for n, names in enumerate(lists) for name in names]
    assert pair(stream) == [names + [None] * (4 - len(names)) for names in lists]


def test_one_system_with_repeated_sentences_stays_whole():
    whole = [[f"a-{n}"] for n in range(60)]
    assert pair(system("a", sentences=REPEATING)) == whole
    with pytest.raises(AmrToolError, match=r":4: .* may be a repeat .* --systems N"):
        pair(system("a", ids=None, sentences=REPEATING))
    assert pair(system("a", ids=None, sentences=REPEATING), systems=1) == whole


def test_punctuation_tells_sentences_apart():
    sentences = [SENTENCES[k // 2 if k < 8 else k] + "!" * (k % 2) for k in range(60)]
    systems = [system("a", range(60), None, sentences), system("b", SHUFFLED, None, sentences)]
    assert pair(*systems) == expected(*systems)
    with pytest.raises(AmrToolError, match="name each system's file"):
        pair(systems[0] + systems[1])


def test_reworded_candidates_side_by_side_need_their_number():
    systems = SITUATIONS["reworded"]
    stream = [text for texts in zip(*systems, strict=True) for text in texts]
    with pytest.raises(AmrToolError, match="--systems N"):
        pair(stream)
    assert pair(stream, systems=3) == expected(*systems)


def test_pair_by_does_exactly_what_it_says():
    a, b = system("a", ids="{0}"), system("b", ids="{1}", sentences=REWORDED)
    assert pair(a, b, pair_by="id")[1] == ["a-1", "b-0"]
    assert pair(a, b, pair_by="position")[1] == ["a-1", "b-1"]
    apart = [n for n in range(60) if REWORDED[n] != SENTENCES[n]]
    assert pair(a, b, pair_by="sentence") == [
        *([f"a-{n}", None if n in apart else f"b-{n}"] for n in range(60)),
        *([None, f"b-{n}"] for n in apart),
    ]


def test_samples_in_any_order_are_gathered_by_id_on_request():
    stream = [text for name in "abc" for text in system(name)]
    random.Random(0).shuffle(stream)
    groups = [sorted(filter(None, group)) for group in pair(stream, pair_by="id")]
    assert sorted(groups) == sorted([f"{name}-{n}" for name in "abc"] for n in range(60))


def test_near_identical_variants_stay_apart():
    variants = [
        f"# ::id v{v}.{n}\n# ::snt {SENTENCES[n]} {v}\n(x / a-{v * 60 + n} :mod (y / b{n}) :mod (z / c{n}))\n\n"
        for v in range(5)
        for n in range(60)
    ]
    wanted = [[f"a-{n}"] * 3 for n in range(300)]
    assert pair(variants, variants, variants) == pair(variants * 3) == wanted


def test_failed_parses_keep_their_places():
    fallback, bare = system("b"), system("c")
    for n in (0, 1, 20, 41):
        fallback[n], bare[n] = (
            f"# ::id s41\n# ::snt {SENTENCES[41]}\n(x / dog :ARG0-of (b / bark-01))\n\n",
            "None\n\n",
        )
    fallback[5] = fallback[5].replace("# ::id s5\n", "")
    rows = [
        [
            f"a-{n}",
            "dog" if "dog" in fallback[n] else f"b-{n}",
            None if bare[n][0] == "N" else f"c-{n}",
        ]
        for n in range(60)
    ]
    assert pair(system("a"), fallback, bare) == pair(system("a") + fallback + bare) == rows


BARE = [system(name, ids=None, sentences=None) for name in "ab"]
TRANSLATED = system("b", sentences=[text[::-1] for text in SENTENCES])
COUNTERS = [system("a", ids="{0}", sentences=None), system("b", ids="{1}", sentences=None)]


@pytest.mark.parametrize(
    "inputs",
    [
        [system("a"), TRANSLATED],
        [system("a") + TRANSLATED],
        COUNTERS,
        [system("a", ids="s{0}", sentences=None), system("b", ids="s{1}", sentences=None)],
    ],
)
def test_the_graphs_settle_what_the_keys_do_not(inputs):
    assert pair(*inputs) == expected(*BARE)


SHIFTED = [*range(20), *range(21, 26), 20, *range(26, 60)]
SWAPPED = [{5: 50, 50: 5}.get(n, n) for n in range(60)]


@pytest.mark.parametrize(
    ("inputs", "cause", "remedy"),
    [
        ([BARE[0] + BARE[1]], "--systems N", {"systems": 2}),
        ([[text for texts in zip(*BARE, strict=True) for text in texts]], "--systems N", {"systems": 2}),
        ([system("a") + BARE[1]], "--systems N", {"systems": 2}),
        ([system("a", [*range(30), *range(25, 60)]), system("b")], "remove any copied", None),
        ([system("a", ids=None), system("b", without(7), None, REWORDED)], ":22: .* better", None),
        ([BARE[0], BARE[1][1:]], "59 graphs against 60", None),
        ([BARE[0], system("b", SHIFTED, None, None)], ":41: .* better", None),
        ([BARE[0], system("b", SWAPPED, None, None)], ":11: .* better", None),
        ([BARE[0], system("b", SHUFFLED, None, None)], "better", None),
        ([system("a", range(30), None), system("b", range(30, 60), None)], "differs from that of", None),
    ],
)  # fmt: skip
def test_a_doubt_is_refused_with_a_remedy_that_works(inputs, cause, remedy):
    with pytest.raises(AmrToolError, match=cause):
        pair(*inputs)
    if remedy:
        assert pair(*inputs, **remedy) == expected(*BARE)


def test_a_stated_number_of_systems_must_fit_the_graphs():
    with pytest.raises(AmrToolError, match="is not 2 systems"):
        pair([*BARE[0], *BARE[1], *system("c", ids=None, sentences=None)], systems=2)


@pytest.mark.parametrize("name", ["amreager", "camr", "jamr"])
def test_the_weakest_parsers_pair_in_order_and_not_after_a_skip(name):
    gold, parsed = (
        [record.graph_text.strip() + "\n\n" for record in read(path)]
        for path in (*data("old-parsers/dev-gold*"), *data(f"old-parsers/dev-{name}*"))
    )

    def counted(texts):
        return read_string("".join(f"# ::id {n}\n{text}" for n, text in enumerate(texts)))

    with Pairing([counted(parsed)], counted(gold)) as pairing:
        assert all(group.candidates[0].number == group.gold.number for group in pairing)
    for skipped in (0, 200, 390):
        with pytest.raises(AmrToolError, match="better"):
            Pairing([counted(parsed[:skipped] + parsed[skipped + 1 :])], counted(gold))


def test_a_reworded_file_without_its_last_record_loses_no_other():
    (gold,), (parsed,) = data("mixed-parsers/gold.amr"), data("mixed-parsers/amreager.amr")
    with Pairing([list(read(parsed))[:-1]], gold) as pairing:
        assert [g.candidates[0] and g.candidates[0].number for g in pairing] == [
            *range(1, 159),
            None,
        ]


def test_any_file_pairs_with_itself():
    chance = random.Random(0)
    odd = [
        "(x / odd)\n\n",
        "# ::id s1\n(x / odd)\n\n",
        "# ::snt ?\n(x / y)\n\n",
        "(a / amr-empty)\n\n",
    ]
    for _ in range(500):
        ids, sentences = chance.choice(["s{}", None]), chance.choice([SENTENCES, REPEATING, None])
        texts = system("a", chance.choices(range(8), k=chance.randint(1, 20)), ids, sentences)
        for at in chance.sample(range(len(texts)), len(texts) // 2):
            texts[at] = chance.choice([texts[at], *odd])
        records = read_string("".join(texts))
        with Pairing([records], records) as pairing:
            assert [group.candidates for group in pairing] == [[record] for record in records]


@pytest.mark.parametrize(
    "pattern",
    "five-seeds/* mixed-parsers/* clashing-ids/* no-ids/* old-parsers/dev* old-parsers/test* amrbart-runs/* llm-edits/*".split(),
)
def test_real_parsers_pair_with_no_options(pattern):
    files = [path for path in data(pattern) if "gold" not in path.name]
    rows = [[n] * len(files) for n in range(1, len(list(read(files[0]))) + 1)]
    for sources in (files, files[::-1], [read_all(files)], [read_all(files[::-1])]):
        with Pairing(sources) as pairing:
            assert [[record.number for record in group.candidates] for group in pairing] == rows
