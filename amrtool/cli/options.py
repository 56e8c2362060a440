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
    Option("--output", "-o", metavar="FILE", help="Write to this file, once all has gone well."),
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
    Option(help="Whose rules: ours, or the paper's for its 'corrupted graphs' column."),
]
Shard = Annotated[
    str | None,
    Option(metavar="I/N", help="Do only part I (from 1) of N. The parts, in order, are the whole."),
]
TableFormat = Annotated[
    Literal["text", "json", "tsv", "markdown", "latex"],
    Option(help="text, json, tsv, markdown or latex."),
]
Decimals = Annotated[int, Option(min=0, max=10, metavar="N", help="Decimal places of scores.")]
Worst = Annotated[int, Option(min=1, metavar="N", help="How many sentences to show in detail.")]
Every = Annotated[
    bool, Option("--all", help="Show every sentence that differs, in place of the worst.")
]
Ids = Annotated[
    list[str] | None,
    Option("--id", metavar="ID", help="Show this sentence, not the worst. May be repeated."),
]
RootConcept = Annotated[
    bool, Option("--root-concept", help="Match roots by concept too, as amr-evaluation does.")
]
IgnoreWiki = Annotated[bool, Option("--ignore-wiki", help="Leave :wiki out.")]
Reification = Annotated[choices.Reification, Option(help="Bring both sides to one form first.")]
PairBy = Annotated[
    choices.PairBy | None,
    Option(help="Pair records by this and nothing else. [default: the first that fits]"),
]
Systems = Annotated[
    int | None,
    Option(min=1, metavar="N", help="How many systems one stream holds. [default: detected]"),
]
Weights = Annotated[
    str,
    Option(
        metavar="auto|equal|W,W,...",
        help="Each system's vote. auto is equal, but for systems that are much weaker.",
    ),
]
WeightsFrom = Annotated[
    str | None,
    Option(metavar="GOLD", help="Weigh each system by its Smatch on 30 or more gold sentences."),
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
Seed = Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="Seed for what is random.")]
Device = Annotated[
    str, Option(metavar="auto|cpu|cuda[:N]|mps", help="Where models run: CUDA, else MPS, else CPU.")
]
Precision = Annotated[
    choices.Precision,
    Option(help="auto takes int8 to decode on a CPU, else bf16 where the device has it."),
]
BatchTokens = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Tokens in a model's batch. [default: suits the device]"),
]
Beams = Annotated[int, Option(min=1, max=100, metavar="N", help="Beams; 1 is greedy, and fastest.")]
Unconstrained = Annotated[
    bool, Option("--unconstrained", help="Decode as the paper does, and restore syntax afterwards.")
]
KeepInvalid = Annotated[bool, Option("--keep-invalid", help="Keep the parser's rule breaches.")]
