"""The Python API: `corpora` has the commands' work, and `graphs` works on one sentence."""

import logging

from amrtool.api.corpora import check, merge, score, select
from amrtool.api.graphs import extract, merge_one, repair, select_one, smatch, smatch_each
from amrtool.api.parsing import Parser, predict
from amrtool.checks.dialect import Dialect
from amrtool.corpus.files import read, read_string
from amrtool.corpus.record import Record
from amrtool.errors import AmrToolError
from amrtool.metrics.pair import Smatch

__all__ = [
    "AmrToolError",
    "Dialect",
    "Parser",
    "Record",
    "Smatch",
    "check",
    "extract",
    "merge",
    "merge_one",
    "predict",
    "read",
    "read_string",
    "repair",
    "score",
    "select",
    "select_one",
    "smatch",
    "smatch_each",
]

logging.getLogger("amrtool").addHandler(logging.NullHandler())
