"""What `score` says of single sentences: `--per-graph` and `--diff`."""

import json
from collections.abc import Sequence
from typing import IO, Any

from typer import style

from amrtool.metrics.comparison import GraphParts
from amrtool.metrics.counts import Counts
from amrtool.metrics.differences import Difference, Examples
from amrtool.metrics.scoring import SMATCH, SentenceScore
from amrtool.render.table import EMPTY, tsv_cell
from amrtool.render.terminal import in_colour, printable


def counts_json(counts: Counts) -> dict[str, float | None]:
    """Scores are null where neither side has anything to count."""
    scores = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return counts._asdict() | (scores if counts.applies else dict.fromkeys(scores))


def scores_json(scores: dict[str, Counts]) -> dict[str, Any]:
    """WWLK counts no triples, so it is one number."""
    return {name: c.f1 if name == "wwlk" else counts_json(c) for name, c in scores.items()}


def _about(sentence: SentenceScore) -> dict[str, Any]:
    return {"record": sentence.number, "id": sentence.id, "sentence": sentence.sentence}


def per_graph_header(metrics: Sequence[str]) -> str:
    titles = ("matched", "predicted", "gold", "status", "system", "record", "id", "sentence")
    return "\t".join([*metrics, *titles]) + "\n"


def per_graph_lines(
    sentence: SentenceScore, names: Sequence[str], format: str, decimals: int
) -> str:
    lines = []
    for name, graph in zip(names, sentence.systems, strict=True):
        if format == "json":
            fields = {"system": name, **_about(sentence), "status": graph.status}
            fields["proven"] = SMATCH not in graph.unproven
            fields |= scores_json(graph.counts)
            lines.append(json.dumps(fields | {"alignment": graph.alignment}))
            continue
        scores = (f"{c.f1:.{decimals}f}" if c.applies else EMPTY for c in graph.counts.values())
        cells = (*scores, *graph.smatch, graph.status, name, *_about(sentence).values())
        texts = (printable("" if cell is None else str(cell)) for cell in cells)
        lines.append("\t".join(map(tsv_cell, texts) if format == "tsv" else texts))
    return "\n".join(lines) + "\n"


def _distinct(parts: GraphParts | None) -> list[str]:
    return list(dict.fromkeys(parts.in_words())) if parts else []


def difference_json(difference: Difference) -> dict[str, Any]:
    return _about(difference.sentence) | {
        SMATCH: counts_json(difference.score.smatch),
        "status": difference.score.status,
        "missing": _distinct(difference.missing),
        "extra": _distinct(difference.extra),
    }


def _heading(difference: Difference) -> str:
    sentence, score = difference.sentence, difference.score
    name = f"id {sentence.id}" if sentence.id else f"record {sentence.number}"
    status = "" if score.status == "valid" else f", {score.status}"
    return f"{name}: Smatch {score.smatch.f1:.2f}{status}"


def write_differences(out: IO[str], names: Sequence[str], examples: Examples) -> None:
    def line(text: str, **look: Any) -> None:
        out.write((style(printable(text), **look) if in_colour(out) else printable(text)) + "\n")

    for system, name in enumerate(names):
        for difference in examples.worst_of(system):
            line("")
            line(f"{name}, {_heading(difference)}", bold=True)
            if difference.sentence.sentence:
                line(f"  {difference.sentence.sentence}", italic=True)
            for triple in _distinct(difference.missing):
                line(f"  missing  {triple}", fg="red")
            for triple in _distinct(difference.extra):
                line(f"  extra    {triple}", fg="bright_blue")
