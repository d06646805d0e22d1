"""A report as rows of cells, for the spreadsheet formats."""

from collections.abc import Iterator, Sequence
from typing import Literal

from baserate.progress import report_progress
from baserate.report.blocks import Cell, Heading, Note, Report, Sheet, Table
from baserate.report.charts import Chart
from baserate.report.layout import case_line, numbered

Role = Literal["title", "heading", "text", "note", "header", "row", "marked", "blank"]


def report_rows(report: Report) -> Iterator[tuple[Role, Sequence[Cell]]]:
    yield "title", [report.title]
    if case_line(report):
        yield "text", [case_line(report)]
    yield "text", [report.answer]
    for block, number in numbered(report):
        if isinstance(block, Table):
            yield "blank", []
            yield "heading", [f"{number}. {block.title}"]
            yield "header", block.columns
            for at, row in enumerate(block.rows):
                yield "marked" if at in block.marked_rows else "row", row
            if block.note.strip():
                yield "note", [f"Note. {block.note.strip()}"]
        elif isinstance(block, Heading):
            yield "blank", []
            yield "title", [block.text]
        elif not isinstance(block, Chart):
            yield "note" if isinstance(block, Note) and not block.alert else "text", [block.text]


def sheet_rows(sheet: Sheet) -> Iterator[Sequence[str | float | None]]:
    """The header, and then each person."""
    names, columns = zip(*sheet.named_columns(), strict=True)
    yield names
    for done, row in enumerate(zip(*columns, strict=True)):
        if done % 500 == 0:
            report_progress(done / len(columns[0]))
        yield row
