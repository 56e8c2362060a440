"""A document fares as well as its sentences, whatever their order."""

import random

import amrtool
from amrtool.corpus.layout import format_graph

WORDS = [f"{a}{b}{c}" for a in "bdgklmp" for b in "aeiou" for c in "nrst"]


def sentence(seed, noise):
    """A small tree, with about a fifth of its labels changed by `noise`."""
    chance, names = random.Random(seed), iter(range(99))

    def label(choices):
        own = chance.choice(choices)
        return noise.choice(choices) if noise and noise.random() < 0.2 else own

    def node(depth):
        head = f"(s{seed}n{next(names)} / {label(WORDS)}"
        roles = [label([":mod", ":poss", ":location"]) for _ in range(2 * (depth > 0))]
        return " ".join([head, *(f"{role} {node(depth - 1)}" for role in roles)]) + ")"

    return node(3)


def document(sentences):
    return f"(d / multi-sentence {' '.join(f':snt{n} {s}' for n, s in enumerate(sentences, 1))})"


def test_a_reversed_document_matches_as_much_as_its_sentences():
    noise = random.Random(0)
    gold, predicted = ([sentence(n, own) for n in range(100)] for own in (None, noise))
    apart = sum(result.matched - 1 for result in amrtool.smatch_each(predicted, gold))
    whole = amrtool.smatch(document(predicted[::-1]), document(gold))
    assert apart <= whole.matched < whole.bound
    assert len(set(whole.alignment.values())) == len(whole.alignment)
    system = amrtool.score(document(predicted[::-1]), gold=document(gold)).systems[0]
    assert system.smatch.f1 == whole.f1 < system.upper_bound <= 100


def test_documents_merge_as_well_as_their_sentences():
    noise = random.Random(1)
    gold, *systems = ([sentence(n, own) for n in range(25)] for own in (None, *[noise] * 5))
    merged = [amrtool.merge_one(each).graph() for each in zip(*systems, strict=True)]
    joined = [format_graph(g).replace("(", f"(m{n}_") for n, g in enumerate(merged)]  # fmt: skip
    whole = amrtool.merge_one(map(document, systems))
    apart = amrtool.smatch(document(joined), document(gold))
    assert amrtool.smatch(whole, document(gold)).f1 > apart.f1 - 1
