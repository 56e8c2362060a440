"""Rules about a record's text and metadata."""

from amrtool.checks.rule import ERROR, WARNING, record_rule

record_rule(
    "syntax",
    ERROR,
    "The record is not one well-formed tree: it has unbalanced brackets or quotes, stray text, "
    "`()`, a role with no value, a value with no role, or no graph at all.",
    bad="(b / boil-01 :ARG1 (w / water)",
    good="(b / boil-01 :ARG1 (w / water))",
)
record_rule(
    "missing-concept",
    ERROR,
    "A node in brackets has no concept. To mention a node again, write its variable bare.",
    bad="(b / boil-01 :ARG1 (w))",
    good="(b / boil-01 :ARG1 (w / water))",
)
record_rule(
    "duplicate-variable",
    ERROR,
    "A variable is defined twice, so a mention of it could mean either node.",
    bad="(b / boil-01 :ARG1 (b / broth))",
    good="(b / boil-01 :ARG1 (b2 / broth))",
)
record_rule(
    "limit",
    ERROR,
    "The record is nested more than 500 deep, has more than 5,000 nodes or is larger than 1 MiB. "
    "It is not read. This is usually a model that repeats itself without end.",
    bad="",
    good="",
)
record_rule(
    "repeated-id",
    WARNING,
    "Two records of one file have the same `::id`. A file in which at least half of the "
    "sentences (or, with none, of the ids) are repeated counts as several systems' output, and "
    "gets no warning.",
    bad="# ::id a\n(r / rain-01)\n\n# ::id b\n(s / sun)\n\n# ::id c\n(f / fog)\n\n"
    "# ::id a\n(w / wind)",
    good="# ::id a\n(r / rain-01)\n\n# ::id b\n(w / wind)",
)
record_rule(
    "second-graph",
    WARNING,
    "A graph with no metadata follows one that has an id or a sentence. It is read as a record of "
    "its own, but is more likely a second root of the same sentence.",
    bad="# ::id a\n(r / rain-01)\n(w / wind)",
    good="# ::id a\n(a / and :op1 (r / rain-01) :op2 (w / wind))",
)
record_rule(
    "unused-waiver",
    WARNING,
    "A record's `::amrtool-ignore` names a rule that does not exist, or is not broken.",
    bad="# ::amrtool-ignore self-loop\n(r / rain-01)",
    good="# ::amrtool-ignore self-loop\n(e / echo-01 :ARG1 e)",
)
record_rule(
    "placeholder",
    WARNING,
    "The record has `::placeholder`: `predict` or `merge` could make no graph for its sentence.",
    bad="# ::placeholder too long\n(a / amr-empty)",
    good="(r / rain-01)",
)
