"""Assemble! zero and Assemble! avg: choose the candidate of lowest perplexity."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, cast

from amrtool.corpus.graph import Graph
from amrtool.corpus.wiki import without_wiki
from amrtool.ensemble.outcome import Outcome
from amrtool.ensemble.pool import CandidatePool
from amrtool.ensemble.select import Selector
from amrtool.errors import AmrToolError
from amrtool.models.batching import windows
from amrtool.models.checkpoint import load_ensembler, load_parser, read_manifest, require_kind
from amrtool.models.decode.perplexity import perplexities
from amrtool.models.device import Hardware
from amrtool.models.ensembler_input import ensembler_input, is_disputed
from amrtool.models.model import AnyModel, Kind, Model
from amrtool.pairing import Pairing


def method_for(models: Sequence[str]) -> Literal["avg", "zero"]:
    return "avg" if read_manifest(models[0]).get("kind") == "parser" else "zero"


def select_by_perplexity(
    pairing: Pairing, rows: range, selector: Selector, models: Sequence[str], hardware: Hardware
) -> Iterator[Outcome]:
    """Only one model is in memory at a time."""
    kind: Kind = "parser" if selector.method == "avg" else "ensembler"
    if kind == "ensembler" and len(models) > 1:
        raise AmrToolError("--method zero takes one --model")
    for name in models:
        require_kind(name, kind)
    load = lru_cache(maxsize=1)(load_parser if kind == "parser" else load_ensembler)

    for window in windows(rows):
        pools = [selector.pool(pairing[row]) for row in window]
        totals = {p: dict.fromkeys(p.candidates, 0.0) for p in pools if is_disputed(p)}
        events: dict[CandidatePool, list[str]] = {}
        for name in models if totals else ():
            events = _add_perplexities(load(name, hardware), totals)
            if len(models) > 1:
                load.cache_clear()
        for pool in pools:
            if pool not in totals:
                unscored = {system: {"perplexity": None} for system in pool.candidates}
                outcome = selector.choose(pool, dict.fromkeys(pool.candidates, 0.0), unscored)
                outcome.events.append("unanimous, so not scored")
                yield outcome
                continue
            means = {system: total / len(models) for system, total in totals[pool].items()}
            notes = {system: {"perplexity": f"{mean:.6f}"} for system, mean in means.items()}
            merits = {system: -means[system] for system in means}
            if min(means.values()) == math.inf:  # nothing could be scored, so go by agreement
                merits = {system: merits[system] for system in pool.ranking}
            outcome = selector.choose(pool, merits, notes)
            outcome.events.extend(events.get(pool, ()))
            yield outcome


def _as_written(model: AnyModel, graph: Graph) -> tuple[int, ...]:
    """A model that never saw `:wiki` in training would count every link against a graph."""
    writes_wiki = model.manifest.get("writes_wiki", True)
    return tuple(model.linearizer.graph(graph if writes_wiki else without_wiki(graph)))


def _add_perplexities(
    model: AnyModel, totals: dict[CandidatePool, dict[int, float]]
) -> dict[CandidatePool, list[str]]:
    """Add each candidate's perplexity to its total: infinity, where it is too long to score."""
    linearizer, events = model.linearizer, {}
    questions, tokens = {}, {}
    for pool in totals:
        if model.manifest["kind"] == "ensembler":
            source, _, events[pool] = ensembler_input(cast(Model, model), pool)
        elif sentence := linearizer.sentence(pool.group.sentence):
            source = linearizer.source(sentence)
        else:
            place = pool.group.present[0].place()
            raise AmrToolError(f"{place}: --method avg needs the sentence, and there is no ::snt")
        tokens[pool] = {s: _as_written(model, c.graph) for s, c in pool.candidates.items()}
        graphs = [
            list(g) for g in dict.fromkeys(tokens[pool].values()) if len(g) < model.target_limit
        ]
        if graphs and len(source) <= model.source_limit:
            questions[pool] = source, graphs
    answers = dict(zip(questions, perplexities(model, list(questions.values())), strict=True))
    for pool, total in totals.items():
        graphs = questions[pool][1] if pool in questions else []
        scored = dict(zip(map(tuple, graphs), answers.get(pool, []), strict=True))
        for system in total:
            total[system] += scored.get(tokens[pool][system], math.inf)
    return events
