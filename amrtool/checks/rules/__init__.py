"""Every rule, by topic. Importing a module registers its rules."""

from amrtool.checks.rule import RULES
from amrtool.checks.rules import (
    connectors,
    entities,
    paper,
    records,
    roles,
    spelling,
    structure,
    values,
)

__all__ = [
    "RULES",
    "connectors",
    "entities",
    "paper",
    "records",
    "roles",
    "spelling",
    "structure",
    "values",
]
