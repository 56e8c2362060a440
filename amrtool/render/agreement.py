"""The report of `agree`."""

import json
from typing import IO

from amrtool.pipelines.agree import Agreement
from amrtool.render.sentences import counts_json
from amrtool.render.table import EMPTY, Column, Table, write_tables
from amrtool.render.terminal import printable


def write_agreement(out: IO[str], agreement: Agreement, format: str, decimals: int) -> None:
    if format == "json":
        out.write(json.dumps(_json(agreement), indent=2) + "\n")
        return
    names, pairs = agreement.names.labels(), agreement.pairs
    scores = [*(counts.f1 for counts in pairs.values()), agreement.mean]
    columns = [
        Column("Pair", [*(f"{names[a]} and {names[b]}" for a, b in pairs), "Mean"], is_text=True),
        Column("Sentences", [*(str(agreement.shared[pair]) for pair in pairs), EMPTY]),
        Column("Smatch", [f"{score:.{decimals}f}" for score in scores]),
    ]
    table = Table("Agreement between annotators", columns, apart=[len(pairs)])
    write_tables(out, [table], agreement.signature, format)
    for name, sentence, triples in agreement.disputes:
        lines = ["", f"{name}: {sentence}" if sentence else name]
        lines += [f"  {text}  only in {', '.join(names[n] for n in who)}" for text, who in triples]
        out.writelines(printable(line) + "\n" for line in lines)


def _json(agreement: Agreement) -> dict[str, object]:
    names = agreement.names
    pairs = [
        {
            "names": [names[a], names[b]],
            "sentences": agreement.shared[a, b],
            "smatch": counts_json(counts),
        }
        for (a, b), counts in agreement.pairs.items()
    ]
    diff = [
        {
            "id": name,
            "sentence": sentence,
            "triples": [{"triple": text, "in": [names[n] for n in who]} for text, who in triples],
        }
        for name, sentence, triples in agreement.disputes
    ]
    return {"signature": agreement.signature, "pairs": pairs, "mean": agreement.mean, "diff": diff}
