"""A rule in words, as Markdown: the one source of `--explain` and of the rules page."""

import textwrap

from amrtool.checks.fix.safe import SAFE_FIXES
from amrtool.checks.rule import Rule


def explain(rule: Rule, width: int = 78) -> str:
    facts = [rule.severity.capitalize()]
    if rule.paper_class:
        facts.append(f"Class {rule.paper_class} in the paper")
    if rule.profile != "default":
        facts.append(f"Only with `--profile {rule.profile}`")
    if rule.name in SAFE_FIXES:
        facts.append(f"`--fix` {SAFE_FIXES[rule.name][1]}")
    paragraphs = [f"### {rule.name}"]
    for text in (". ".join(facts) + ".", rule.explanation):
        paragraphs.append(textwrap.fill(text, width, break_on_hyphens=False))
    if rule.bad:
        for title, example in (("Bad:", rule.bad), ("Good:", rule.good)):
            paragraphs += [title, textwrap.indent(example, "    ")]
    return "\n\n".join(paragraphs) + "\n"
