"""Plain text for a terminal or an email. Charts are left out: their figures are in the tables."""

import textwrap
import unicodedata

from baserate.report.blocks import Heading, Note, Paragraph, Report, Table
from baserate.report.charts import Chart
from baserate.report.layout import case_line, cell_text, figure_columns, numbered
from baserate.report.paper import Paper
from baserate.text import printable

_WIDTH = 96


def _wrapped(text: str) -> str:
    lines = printable(text).split("\n")
    return "\n".join(textwrap.fill(line, _WIDTH, break_on_hyphens=False) for line in lines)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _table(table: Table, number: str) -> str:
    body = [[" ".join(cell_text(cell).split()) for cell in row] for row in table.rows]
    heads = [textwrap.wrap(printable(name), 18, break_long_words=False) for name in table.columns]
    depth = max(map(len, heads))
    head = list(zip(*([""] * (depth - len(lines)) + lines for lines in heads), strict=True))
    widths = [max(map(_width, column)) for column in zip(*head, *body, strict=True)]
    flush_right = figure_columns(table)

    def line(cells: list[str] | tuple[str, ...]) -> str:
        pads = [" " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True)]
        aligned = zip(cells, pads, flush_right, strict=True)
        return "  ".join(pad + cell if right else cell + pad for cell, pad, right in aligned)

    rule = "-" * (sum(widths) + 2 * len(widths) - 2)
    explained = table.marked_rows if "in bold" in table.note else frozenset()
    rows = [line(row) + " *" * (at in explained) for at, row in enumerate(body)]
    note = table.note.strip().replace("in bold", "marked *")
    lines = [_wrapped(f"{number}. {table.title}"), rule, *map(line, head), rule, *rows, rule]
    return "\n".join(map(str.rstrip, [*lines, _wrapped(f"Note. {note}")] if note else lines))


def _block_text(block: Heading | Paragraph | Note | Table, number: str) -> str:
    if isinstance(block, Table):
        return _table(block, number)
    if isinstance(block, Heading):
        return f"{printable(block.text)}\n{'=' * _width(block.text)}"
    return _wrapped(f"(!) {block.text}" if isinstance(block, Note) and block.alert else block.text)


def report_text(report: Report) -> str:
    title = "\n".join(filter(None, [printable(report.title), case_line(report)]))
    kept = [(block, number) for block, number in numbered(report) if not isinstance(block, Chart)]
    blocks = (
        _block_text(block, number)
        for (block, number), (following, _) in zip(kept, [*kept[1:], (None, "")], strict=False)
        if not (isinstance(block, Heading) and isinstance(following, Heading))
    )
    return "\n\n".join(filter(None, [title, _wrapped(report.answer), *blocks])) + "\n"


def write(report: Report, paper: Paper) -> bytes:
    return report_text(report).encode()
