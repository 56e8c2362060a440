"""Turn records into training examples, counting those that cannot be used."""

import logging
from collections import Counter
from collections.abc import Iterable

from amrtool.checks.checker import Checker
from amrtool.corpus.group import Group
from amrtool.ensemble.pool import CandidatePool
from amrtool.errors import AmrToolError
from amrtool.models.ensembler_input import fitting, voted
from amrtool.models.model import Model
from amrtool.models.train.tasks import Example
from amrtool.notes import record_log
from amrtool.words import count_of

_log = logging.getLogger(__name__)


def examples_of(groups: Iterable[Group], model: Model) -> list[Example]:
    """Each group has gold, and for an ensembler candidates too. Nothing is ever cut to fit."""
    linearizer, checker = model.linearizer, Checker()
    examples, left_out = [], Counter[str]()
    for group in groups:
        assert group.gold
        if group.gold.error:
            record_log.warning(group.gold.problem)
            left_out["unreadable"] += 1
            continue
        graph = linearizer.graph(group.gold.graph())
        sentence = linearizer.sentence(group.gold.sentence or group.sentence)
        example = Example(sentence, graph)
        if group.gold.is_placeholder:
            left_out["placeholders"] += 1
        elif not sentence and model.manifest["kind"] == "parser":
            left_out["with no ::snt"] += 1
        elif (
            len(graph) >= model.target_limit
            or len(linearizer.source(sentence)) > model.source_limit
        ):
            left_out["too long"] += 1
        elif group.candidates:
            pool = CandidatePool(group, checker)
            for problem in pool.problems:
                record_log.warning(problem)
            candidates = [linearizer.graph(c.graph) for c in pool.candidates.values()]
            examples.append(
                example._replace(
                    candidates=candidates, lead=voted(model, pool) if candidates else []
                )
            )
        else:
            examples.append(example)
    notes = [count_of(len(examples), "example")]
    notes += [f"{count:,} {cause} left out" for cause, count in left_out.items()]
    if crowded := sum(
        len(fitting(model, e.sentence, [*e.lead, *e.candidates])) < len(e.lead) + len(e.candidates)
        for e in examples
        if e.candidates
    ):
        notes.append(f"{crowded:,} with too many tokens to be given every candidate at once")
    if not examples:
        raise AmrToolError("nothing to train on: " + "; ".join(notes))
    _log.info("; ".join(notes))
    return examples
