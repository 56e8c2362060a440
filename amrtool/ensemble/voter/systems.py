"""Know systems by their habits, so that files in another order are not taken for each other."""

import logging
import os
import re
from collections import Counter
from collections.abc import Sequence

from amrtool.corpus.record import Record
from amrtool.pairing import Pairing

Style = dict[str, float]

_SAMPLE = 200
_PLAINLY, _MARGIN = 0.6, 0.5  # another order must fit this much better, as a ratio and outright
_log = logging.getLogger(__name__)


def _habits(record: Record) -> set[str]:
    """Return a graph's roles, the shape of its variables, and its indentation."""
    graph = record.graph_text
    variables = {re.sub(r"\d+", "0", name) for name in re.findall(r"\(\s*(\w+)\s*/", graph)}
    shape = "one" if len({name[0] for name in variables}) == 1 else "many"
    indent = re.findall(r"\n(\s*):", graph)[:1]
    return {*re.findall(r"(?<=\s):[\w-]+", graph), *indent, f"{shape} initials"}


def styles(pairing: Pairing) -> list[Style]:
    """Return how much more often each system has each habit than the systems do on average."""
    rates = []
    for system in range(len(pairing.names)):
        records = list(pairing.sample(system, _SAMPLE))
        counts = Counter(habit for record in records for habit in _habits(record))
        rates.append({habit: count / len(records) for habit, count in counts.items()})
    habits = sorted({habit for own in rates for habit, rate in own.items() if rate >= 0.05})
    means = {habit: sum(own.get(habit, 0) for own in rates) / len(rates) for habit in habits}
    return [{h: round(own.get(h, 0) - mean, 3) for h, mean in means.items()} for own in rates]


def order_of(pairing: Pairing, names: Sequence[str], known: Sequence[Style]) -> list[int] | None:
    """Return which trained system each input is, or None if they are not those systems."""
    given = list(range(len(pairing.names)))
    if len(given) != len(names):
        _log.warning(
            f"the voter knows {len(names)} systems, and there are {len(given)}; "
            "taking the plain vote instead"
        )
        return None
    files = [os.path.basename(name) for name in pairing.names]
    is_named = sorted(files) == sorted(names) and len(set(names)) == len(names)
    order = _by_style(styles(pairing), known)
    if order == given and is_named:
        order = list(map(list(names).index, files))
    if order != given:
        pairs = (f"{pairing.names[s]} as {names[known]}" for s, known in enumerate(order))
        _log.warning(
            f"the systems are in another order than in training; taking {', '.join(pairs)}"
        )
    return order


def _by_style(found: Sequence[Style], known: Sequence[Style]) -> list[int]:
    """Return the order in which the systems are most like the trained ones, if plainly so."""
    costs = [
        [sum(abs(own.get(h, 0) - other.get(h, 0)) for h in own | other) for other in known]
        for own in found
    ]
    given = list(range(len(found)))
    if all(own[system] == min(own) for system, own in enumerate(costs)):
        return given
    from scipy.optimize import linear_sum_assignment

    order = linear_sum_assignment(costs)[1].tolist()
    moved = [system for system in given if order[system] != system]
    before, after = (sum(costs[s][way[s]] for s in moved) for way in (given, order))
    return order if after < min(_PLAINLY * before, before - _MARGIN) else given
