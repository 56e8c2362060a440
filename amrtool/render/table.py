"""A table of results, and how it is written as text, TSV, Markdown and LaTeX."""

import re
from collections.abc import Container, Sequence
from typing import IO, NamedTuple

from amrtool.render.terminal import in_colour, printable

EMPTY = "n/a"

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_LATEX |= {"≤": r"$\le$", "→": r"$\to$", "†": r"$\dagger$", "−": "$-$"}
_LATEX |= {mark: "\\" + mark for mark in "#$%&_{}"} | {mark: f"{{{mark}}}" for mark in "[]*"}
_COLUMN_WIDTH = 42  # characters that fit in one column of a paper, in a small font
_SHRINK_TO_FIT = [
    r"\providecommand{\resizebox}[3]{#3}% With graphicx, a table that is too wide shrinks.",
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
]


class Column(NamedTuple):
    """`meaning` explains it in a line. In a column of scores, the best is set in bold."""

    title: str
    cells: Sequence[str]
    meaning: str = ""
    is_score: bool = False
    is_text: bool = False
    significant: Container[int] = ()  # rows that differ significantly from the baseline


class Cell(NamedTuple):
    text: str
    is_text: bool
    is_best: bool = False
    is_significant: bool = False


class Table(NamedTuple):
    """The rows in `apart`, such as an oracle or a total, stand under a rule and are never bold."""

    title: str
    columns: Sequence[Column]
    note: str = ""
    apart: Container[int] = ()

    def has_rule_above(self, row: int) -> bool:
        return row == 0 or (row in self.apart) != (row - 1 in self.apart)

    def rows(self) -> list[tuple[Cell, ...]]:
        """Return the header, and then each row."""
        return list(zip(*map(self._cells, self.columns), strict=True))

    def _cells(self, column: Column) -> list[Cell]:
        scores = [c for row, c in enumerate(column.cells) if c != EMPTY and row not in self.apart]
        best = max(scores, key=float) if column.is_score and len(scores) > 1 else None
        cells = [Cell(printable(column.title), column.is_text)]
        for row, text in enumerate(column.cells):
            is_best = text == best and row not in self.apart
            cells.append(Cell(printable(text), column.is_text, is_best, row in column.significant))
        return cells

    def widths(self) -> list[int]:
        from rich.cells import cell_len

        columns = zip(*self.rows(), strict=True)
        return [max(cell_len(cell.text) for cell in column) for column in columns]

    def without_constant_columns(self) -> "Table":
        """Leave out the empty columns, and move the constant ones to the note."""
        kept, constant = list(self.columns[:1]), []
        for column in self.columns[1:]:
            values = set(column.cells)
            if len(values) > 1 or column.title == "Smatch":
                kept.append(column)
            elif values != {EMPTY} and len(column.cells) > 1:
                constant.append(f"{column.title}: {column.cells[0]} in every row.")
            elif values != {EMPTY}:
                kept.append(column)
        return self._replace(columns=kept, note=" ".join([self.note, *constant]).strip())


def write_tables(out: IO[str], tables: Sequence[Table], signature: str, format: str) -> None:
    if format == "text":
        bold, dim, plain = ("\033[1m", "\033[2m", "\033[0m") if in_colour(out) else ("", "", "")
        out.writelines(_text(table, bold, plain) for table in tables)
        out.write(f"{dim}{signature}{plain}\n")
    elif format == "tsv":
        out.write("\n".join(map(_tsv, tables)))
    elif format == "markdown":
        out.write("\n".join([*map(_markdown, tables), f"`{signature}`\n"]))
    else:
        packages = "% Needs the booktabs package.\n"
        out.write("\n".join([f"% {signature}\n{packages}", *map(_latex, tables)]))


def _text(table: Table, bold: str, plain: str) -> str:
    """Loading rich's tables would take longer than scoring a hundred graphs."""
    from rich.cells import cell_len

    lines, widths = [], table.widths()
    for row in table.rows():
        padded = []
        for cell, width in zip(row, widths, strict=True):
            gap = " " * (width - cell_len(cell.text))
            padded.append(cell.text + gap if cell.is_text else gap + cell.text)
        lines.append("  ".join(padded).rstrip())
    note = [printable(table.note)] if table.note else []
    return "\n".join([bold + lines[0] + plain, *lines[1:], *note, "\n"])


def tsv_cell(text: str) -> str:
    """Keep a spreadsheet from running text as a formula, or reading past an opening quote."""
    is_number = text[1:].replace(".", "", 1).isdigit()
    if text.startswith(("=", "+", "-", "@")) and not is_number:
        return "'" + text
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


def _tsv(table: Table) -> str:
    return "".join("\t".join(tsv_cell(cell.text) for cell in row) + "\n" for row in table.rows())


def _markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|~&$@:]", r"\\\g<0>", text)

    rows = [
        [f"**{cell.text}**" if cell.is_best else escaped(cell.text) for cell in row]
        for row in table.rows()
    ]
    rows.insert(1, [":--" if column.is_text else "--:" for column in table.columns])
    note = f"\n{escaped(printable(table.note))}\n" if table.note else ""
    return "".join(f"| {' | '.join(row)} |\n" for row in rows) + note


def _latex_cell(cell: Cell) -> str:
    text = cell.text if cell.is_text else re.sub(r"(?<!\w)-(?=\d)", "−", cell.text)
    text = text.translate(str.maketrans(_LATEX))
    text = rf"\textbf{{{text}}}" if cell.is_best else text
    return text + r"\rlap{$^\dagger$}" if cell.is_significant else text


def _latex(table: Table) -> str:
    """A table too wide for a column spans the page. If it is too wide for that, it is scaled."""
    header, *lines = (" & ".join(map(_latex_cell, row)) + r" \\" for row in table.rows())
    alignment = "".join("l" if column.is_text else "r" for column in table.columns)
    tabular = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header]
    for row, line in enumerate(lines):
        tabular += [r"\midrule", line] if table.has_rule_above(row) else [line]
    tabular += [r"\bottomrule", r"\end{tabular}%"]
    environment = "table"
    if sum(width + 2 for width in table.widths()) > _COLUMN_WIDTH:
        environment, tabular = "table*", [*_SHRINK_TO_FIT, *tabular, "}"]
    caption = f"{table.title}. {table.note}".strip()
    if any(column.significant for column in table.columns):
        caption += " † marks a difference with p below 0.05."
    label = "-".join(re.findall("[a-z0-9]+", table.title.lower()))
    return "\n".join(
        [
            rf"\begin{{{environment}}}",
            r"\centering\small\setlength{\tabcolsep}{4pt}",
            *tabular,
            rf"\caption{{{_latex_cell(Cell(printable(caption), is_text=True))}}}",
            rf"\label{{tab:{label}}}",
            rf"\end{{{environment}}}" + "\n",
        ]
    )
