"""Options that several commands share."""

from typing import Annotated, Literal

from typer import Argument, Option

import amrtool.choices as choices


def complete_rule(incomplete: str) -> list[str]:
    from amrtool.checks.rules import RULES

    done = incomplete[: incomplete.rfind(",") + 1]
    return [done + name for name in RULES if (done + name).startswith(incomplete)]


Files = Annotated[
    list[str] | None,
    Argument(
        metavar="FILE", show_default=False, help="AMR files (plain or .gz) or folders; - is stdin."
    ),
]
SystemFiles = Annotated[
    list[str] | None,
    Argument(
        metavar="FILE",
        show_default=False,
        help="Each system's file or folder; - is stdin. NAME=FILE names the system.",
    ),
]
Output = Annotated[
    str | None,
    Option("--output", "-o", metavar="FILE", help="Write to this file, if the command succeeds."),
]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", min=1, metavar="N", help="Worker processes. [default: usable cores]"),
]
Ignore = Annotated[
    list[str] | None,
    Option(
        metavar="RULES", autocompletion=complete_rule, help="Rules to disable, separated by commas."
    ),
]
Profile = Annotated[
    choices.Profile | None,
    Option(help="The rule set. paper is the checker of the paper 'AMRs Assemble!'."),
]
Shard = Annotated[
    str | None,
    Option(metavar="I/N", help="Split the input into N parts, and process only part I (from 1)."),
]
TableFormat = Annotated[
    Literal["text", "json", "tsv", "markdown", "latex"],
    Option(help="The output format."),
]
Decimals = Annotated[int, Option(min=0, max=10, metavar="N", help="Decimal places of scores.")]
Worst = Annotated[int, Option(min=1, metavar="N", help="How many sentences to show in detail.")]
Every = Annotated[
    bool, Option("--all", help="Show every sentence that differs, instead of the worst.")
]
Ids = Annotated[
    list[str] | None,
    Option("--id", metavar="ID", help="Show this sentence, not the worst. May be repeated."),
]
RootConcept = Annotated[
    bool, Option("--root-concept", help="Match roots by concept too, as amr-evaluation does.")
]
IgnoreWiki = Annotated[bool, Option("--ignore-wiki", help="Do not count :wiki triples.")]
Reification = Annotated[
    choices.Reification, Option(help="Convert between roles and frames before scoring.")
]
PairBy = Annotated[
    choices.PairBy | None,
    Option(help="How to find the records of one sentence. [default: detected]"),
]
Systems = Annotated[
    int | None,
    Option(min=1, metavar="N", help="The number of systems in a single input. [default: detected]"),
]
Weights = Annotated[
    str,
    Option(
        metavar="auto|equal|W,W,...",
        help="Each system's weight. auto is equal unless a system is much weaker.",
    ),
]
WeightsFrom = Annotated[
    list[str] | None,
    Option(metavar="GOLD", help="Weight each system by its Smatch on 30 or more gold sentences."),
]
MinAgreement = Annotated[
    float,
    Option(
        min=0,
        max=100,
        metavar="X",
        show_default=False,
        help="Leave out the sentences whose ::agreement, a mean Smatch, is under X.",
    ),
]
MinConfidence = Annotated[
    float,
    Option(
        min=0,
        max=100,
        metavar="X",
        show_default=False,
        help="With a voter, leave out the sentences whose expected Smatch is under X.",
    ),
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the model that --out holds.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="The random seed.")]
Device = Annotated[
    str, Option(metavar="auto|cpu|cuda[:N]|mps", help="Where models run: CUDA, else MPS, else CPU.")
]
Precision = Annotated[
    choices.Precision,
    Option(help="auto takes int8 to decode on a CPU, else bf16 where the device has it."),
]
BatchTokens = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Tokens in a batch. [default: depends on device]"),
]
Beams = Annotated[int, Option(min=1, max=100, metavar="N", help="Beam width; 1 is the fastest.")]
Unconstrained = Annotated[
    bool, Option("--unconstrained", help="Decode without a grammar, as the paper does.")
]
KeepInvalid = Annotated[bool, Option("--keep-invalid", help="Do not repair invalid graphs.")]
