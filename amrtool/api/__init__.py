"""The Python API: `corpora` has the commands' work, and `graphs` works on one sentence."""

import logging

from amrtool.api.corpora import check, merge, score, select
from amrtool.checks.dialect import Dialect
from amrtool.corpus.files import read, read_string
from amrtool.corpus.record import Record

__all__ = ["Dialect", "Record", "check", "merge", "read", "read_string", "score", "select"]

logging.getLogger("amrtool").addHandler(logging.NullHandler())
