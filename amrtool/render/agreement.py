"""The report of `agree`."""

import json
from typing import IO

from amrtool.pipelines.agree import Agreement
from amrtool.render.scores import write_tables
from amrtool.render.sentences import counts_json
from amrtool.render.terminal import printable
from amrtool.words import short_names


def write_agreement(out: IO[str], agreement: Agreement, format: str) -> None:
    if format == "json":
        out.write(json.dumps(_json(agreement), indent=2) + "\n")
        return
    names = list(map(printable, short_names(agreement.names)))
    rows = [["Pair", "Sentences", "Smatch"]]
    for (a, b), counts in agreement.pairs.items():
        rows.append([f"{names[a]} and {names[b]}", str(agreement.shared[a, b]), f"{counts.f1:.2f}"])
    rows.append(["Mean", "n/a", f"{agreement.mean:.2f}"])
    write_tables(out, [rows], agreement.signature, format)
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
