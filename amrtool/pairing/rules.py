"""The first pairing that nothing objects to: by id, by sentence, or by position."""

from collections.abc import Iterator
from typing import NamedTuple

from amrtool.choices import PairBy
from amrtool.corpus.spool import ABSENT
from amrtool.errors import AmrToolError
from amrtool.pairing.evidence import Evidence, Rows
from amrtool.pairing.matching import Matcher, Places, agree_in_place, paired
from amrtool.pairing.witness import Objection, Witness
from amrtool.words import count_of

_ADD_KEYS = "give the records the same ::id or ::snt in each input"


class Match(NamedTuple):
    method: PairBy
    places: Places
    homeless: Rows = ()
    reworded: int = 0


def match(evidence: Evidence, known: Rows, rows: Rows, pair_by: PairBy | None) -> Match:
    """`pair_by` is taken at its word. Without it, a doubt stops the command."""
    refusals = []
    for proposal in _proposals(evidence, known, rows, pair_by):
        witness = Witness(evidence, known, rows, proposal.places)
        reworded = witness.differing(evidence.wording_key)
        if objection := None if pair_by else _objection(witness, proposal, reworded):
            refusals.append(
                f"{evidence.place(objection.row)}: cannot pair this record by {proposal.method}: "
                f"{objection.cause}; {_ADD_KEYS}, or insist with --pair-by {proposal.method}"
            )
        else:
            key = evidence.sentence_key
            return proposal._replace(reworded=sum(key(a) != key(b) for a, b in reworded))
    sizes = f"{count_of(len(rows), 'graph')} against {len(known):,} at {evidence.place(known[0])}"
    shared = {None: "ids or sentences", "id": "ids", "sentence": "sentences"}.get(pair_by)
    cause = f"and too few {shared} in common" if shared else "so not by position"
    refusals.append(
        f"{evidence.place(rows[0])}: cannot pair these records: there are {sizes}, {cause}; "
        f"{_ADD_KEYS}"
    )
    raise AmrToolError(refusals[0])


def _proposals(
    evidence: Evidence, known: Rows, rows: Rows, pair_by: PairBy | None
) -> Iterator[Match]:
    """Inputs in step are tried as they stand first, which needs no index."""
    in_step = range(len(rows))
    for method in ("id", "sentence"):
        key = evidence.id_key if method == "id" else evidence.wording_key
        if pair_by in (None, method):
            if agree_in_place(known, rows, key):
                witness = Witness(evidence, known, rows, in_step)
                differing = witness.differing(key)
                if not (differing and method == "id") and not witness.displaced(key, differing):
                    yield Match(method, in_step)
            matcher = Matcher(evidence, known, rows, by_id=method == "id")
            if places := matcher.match(insist=pair_by is not None):
                yield Match(method, places, matcher.homeless)
    if pair_by in (None, "position") and len(rows) == len(known):
        yield Match("position", in_step)


def _objection(
    witness: Witness, proposal: Match, reworded: list[tuple[int, int]]
) -> Objection | None:
    evidence, places, rows = witness.evidence, proposal.places, witness.rows
    key = evidence.sentence_key
    if objection := (
        witness.displaced(evidence.wording_key, reworded)
        or witness.displaced(key, [(a, b) for a, b in reworded if key(a) != key(b)])
        or (witness.stranded() if proposal.method == "id" else None)
        or witness.better_fit()
        or witness.out_of_turn()
    ):
        return objection

    # Equal ids stand against a few edits, and so does a parser that rewords many sentences.
    unrelated = witness.unrelated(reworded)
    is_vouched = proposal.method == "id" or len(reworded) >= 3 * len(unrelated)
    is_vouched = is_vouched or 2 * len(reworded) > paired(places)
    if unrelated and not (is_vouched and witness.is_borne_out()):
        return unrelated[0]
    if _ids_may_be_counters(witness, proposal) and not witness.is_borne_out():
        return Objection(rows[0], "the ids and the order disagree, and nothing settles it")
    return None


def _ids_may_be_counters(witness: Witness, proposal: Match) -> bool:
    """Counters from 0 and from 1 share all ids but the first and the last."""
    key, places = witness.evidence.id_key, proposal.places
    if proposal.method == "position":
        return witness.displaced(key, witness.differing(key), by_key_alone=True) is not None
    ends = (places[0], places[-1])
    is_shifted = len(places) == len(witness.known) and ABSENT in ends and ends != (0, ABSENT)
    return proposal.method == "id" and is_shifted
