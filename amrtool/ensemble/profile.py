"""A first look at the systems, over a sample of the sentences.

It finds their fallback graphs, who writes `:wiki`, the corpus's conventions, and their weights.
"""

import logging
from collections import Counter
from collections.abc import Sequence

from amrtool.checks.checker import Checker
from amrtool.checks.conventions import SAMPLE as CONVENTION_SAMPLE
from amrtool.checks.conventions import find_conventions
from amrtool.corpus.fallback import KNOWN_FALLBACKS, FallbackShape, is_unrelated, shape_of
from amrtool.ensemble.pool import CandidatePool, SystemInfo
from amrtool.ensemble.weights import MIN_SENTENCES, Weights, estimate_weights, hint_if_far_apart
from amrtool.errors import AmrToolError
from amrtool.metrics.solver import expect_pairs
from amrtool.pairing import Pairing

SAMPLE = 200  # sentences, spread evenly
_MAX_NODES = 20_000  # the sample ends early where its graphs are many or large
_FALLBACK_USES = 3

_log = logging.getLogger(__name__)


def profile_systems(
    pairing: Pairing, checker: Checker, weights: Weights | None
) -> tuple[SystemInfo, Checker]:
    """Return what is known of the systems, and the rules that fit their corpus.

    `weights` is None for a method that has none, and so no abstentions either.
    """
    expect_pairs(len(pairing) * len(pairing.names) ** 2)
    pools = _sample(pairing, checker)
    system_info = SystemInfo(fallback=KNOWN_FALLBACKS | _fallback_shapes(pools))
    if system_info.fallback != KNOWN_FALLBACKS:
        pools = [CandidatePool(pool.group, checker, system_info) for pool in pools]
    _require_graphs(pairing, pools, checker, system_info)
    if ignored := _ignored_rules(pairing, checker):
        checker = checker.without(ignored)
        pools = [CandidatePool(pool.group, checker, system_info) for pool in pools]
    if weights is None:
        return system_info, checker
    shares, without_wiki = _shares(weights, pools, pairing.names.labels()), _without_wiki(pools)
    if weights == "auto" and len(set(shares)) == 1:
        hint_if_far_apart(pools, len(shares))
    prefer_larger = len(pairing) >= MIN_SENTENCES
    return SystemInfo(shares, without_wiki, system_info.fallback, prefer_larger), checker


def _sample(pairing: Pairing, checker: Checker) -> list[CandidatePool]:
    size, pools, nodes = min(len(pairing), SAMPLE), [], 0
    # In this order, any beginning of the sample is spread over the corpus.
    for index in sorted(range(size), key=lambda index: f"{index:08b}"[::-1]):
        pools.append(CandidatePool(pairing[index * len(pairing) // size], checker))
        nodes += sum(candidate.triples.nodes for candidate in pools[-1].candidates.values())
        if nodes > _MAX_NODES:
            break
    return pools


def _fallback_shapes(pools: Sequence[CandidatePool]) -> frozenset[FallbackShape]:
    """Find the graphs that a system writes again and again, whatever the others make of it."""
    uses: dict[tuple[int, FallbackShape], set[frozenset[str]]] = {}
    for pool in pools:
        graphs = [candidate.graph for candidate in pool.candidates.values()]
        for system, candidate in pool.candidates.items():
            if shape := shape_of(candidate.graph):
                others = frozenset(c for g in graphs if shape_of(g) != shape for c in g.concepts)
                if others and is_unrelated(candidate.graph, graphs, pool.sentence or ""):
                    uses.setdefault((system, shape), set()).add(others)
    return frozenset(shape for (_, shape), seen in uses.items() if len(seen) >= _FALLBACK_USES)


def _require_graphs(
    pairing: Pairing, pools: Sequence[CandidatePool], checker: Checker, system_info: SystemInfo
) -> None:
    """Refuse a system that has only failed parses, since that is probably the wrong file."""
    for system, name in enumerate(pairing.names):
        if any(system in pool.candidates for pool in pools):
            continue
        failures = 0
        for group in pairing:
            if group.candidates[system]:
                pool = CandidatePool(group, checker, system_info)
                if system in pool.candidates:
                    break
                failures += 1
        else:
            if failures > 1:
                raise AmrToolError(
                    f"{name}: none of its {failures:,} records holds a usable graph; leave it out, "
                    "or see what `amrtool check` says of it"
                )


def _ignored_rules(pairing: Pairing, checker: Checker) -> set[str]:
    """Return the rules that every system breaks by one convention."""
    shared: set[tuple[str, str]] = set()
    for system in range(len(pairing.names)):
        found = find_conventions(pairing.sample(system, CONVENTION_SAMPLE), checker)
        own = {(convention.rule, convention.way) for convention in found}
        if not (shared := own & shared if system else own):
            break
    for rule, way in sorted(shared):
        _log.info(f"every input has the convention '{way}', so the rule {rule} is ignored")
    return {rule for rule, _ in shared}


def _without_wiki(pools: Sequence[CandidatePool]) -> frozenset[int]:
    links: Counter[int] = Counter()
    for pool in pools:
        links.update({system: candidate.links for system, candidate in pool.candidates.items()})
    if not links.total():
        return frozenset()
    return frozenset(system for system in links if not links[system])


def _shares(weights: Weights, pools: Sequence[CandidatePool], names: Sequence[str]) -> list[float]:
    if isinstance(weights, str):
        weights = estimate_weights(pools, len(names)) if weights == "auto" else [1] * len(names)
    if len(weights) != len(names):
        raise AmrToolError(f"--weights has {len(weights)} numbers for {len(names)} systems")
    shares = [weight / sum(weights) for weight in weights]
    if len(set(shares)) > 1:
        named = (f"{name} {share:.2f}" for name, share in zip(names, shares, strict=True))
        _log.info(f"weights: {', '.join(named)}")
    elif len(shares) > 1:
        _log.info("weights: equal")
    return shares
