"""An AMR graph: the tree as written, and the edges that it means."""

import re
from functools import lru_cache

# A node's number, or a constant as written, quotes included.
Target = int | str
Edge = tuple[int, str, Target]

FORWARD_ROLES_ENDING_IN_OF = frozenset({":consist-of", ":prep-on-behalf-of", ":prep-out-of"})
SENSE = re.compile(r"(?:-|(?<=[^\W\d_])\.)[0-9]{2,3}$")


@lru_cache(maxsize=4096)
def forward_role(role: str) -> tuple[str, bool]:
    """Return the role that `role` stands for, and whether it points the other way."""
    lowered = role.lower()
    inverted = lowered.endswith("-of") and lowered not in FORWARD_ROLES_ENDING_IN_OF
    if inverted:
        role, lowered = role[:-3], lowered[:-3]
    return (":mod", not inverted) if lowered == ":domain" else (role, inverted)


@lru_cache(maxsize=4096)
def _is_turned(role: str) -> bool:
    return forward_role(role)[0] != role


def _forward(branch: Edge) -> Edge:
    parent, role, target = branch
    if isinstance(target, str):
        return branch
    role, inverted = forward_role(role)
    return (target, role, parent) if inverted else (parent, role, target)


def is_inverse(role: str) -> bool:
    """Whether a role is written with an `-of` that turns it round."""
    return role.lower().endswith("-of") and _is_turned(role)


def inverse_role(role: str) -> str:
    """Return how a forward role is written from its target's side."""
    return ":domain" if role == ":mod" else role + "-of"


@lru_cache(maxsize=16384)
def lemma(concept: str) -> str:
    """Return a concept without its sense number."""
    return SENSE.sub("", concept)


@lru_cache(maxsize=16384)
def is_predicate(concept: str) -> bool:
    return lemma(concept) != concept


def unquote(label: str) -> str:
    return label[1:-1] if label[0] == '"' else label


def is_in_sentence(concept: str, sentence: str) -> bool:
    """Whether a sentence has the start of a concept's word, such as `stud` for `study-01`."""
    return lemma(unquote(concept))[:5].lower().rstrip("ey") in sentence.lower()


class Graph:
    """Nodes are numbered in the order written, so the root is 0.

    `branches` holds (parent, role, target) in the order written, and `edges` the same list with
    inverse roles between nodes turned round. Branch `openers[n]` defines node `n`.
    """

    __slots__ = ("branches", "concepts", "edges", "openers", "variables")

    def __init__(
        self, variables: list[str], concepts: list[str], branches: list[Edge], openers: list[int]
    ) -> None:
        self.variables = variables
        self.concepts = concepts
        self.branches = branches
        self.openers = openers
        self.edges = [_forward(branch) if _is_turned(branch[1]) else branch for branch in branches]

    def opens(self, branch: int) -> bool:
        """Whether a branch defines its target, as opposed to mentioning it."""
        target = self.branches[branch][2]
        return isinstance(target, int) and self.openers[target] == branch

    def depths(self) -> list[int]:
        """Return how deep each node is nested; the root's depth is 1."""
        depths = [1]
        for opener in self.openers[1:]:
            depths.append(depths[self.branches[opener][0]] + 1)
        return depths

    def show(self, edge: int) -> str:
        """Return an edge in words: `want-01 :ARG0 boy`."""
        source, role, target = self.edges[edge]
        return f"{self.concepts[source]} {role} {self.label(target)}"

    def label(self, target: Target) -> str:
        """Return a node's concept, or a constant as written."""
        return self.concepts[target] if isinstance(target, int) else target
