"""The values that options take. The commands, the API and the library all read them here."""

from typing import Literal

SelectMethod = Literal["consensus", "smatch-avg", "field", "oracle", "voter", "avg", "zero"]
MergeMethod = Literal["vote", "voter", "graphene", "graphene-smatch", "assemble"]
BASELINES = ("graphene", "graphene-smatch")
PairBy = Literal["id", "sentence", "position"]
Profile = Literal["default", "paper"]
Solver = Literal["exact", "official"]
Reification = Literal["keep", "reify", "dereify"]
Precision = Literal["auto", "bf16", "fp32", "int8"]
TrainingPrecision = Literal["auto", "bf16", "fp32"]
InputFormat = Literal["penman", "jsonl", "csv", "umr"]
OutputFormat = Literal["penman", "line", "jsonl"]
Strippable = Literal["wiki", "alignments", "metadata"]
Metric = Literal["smatch", "s2match", "wwlk"]
