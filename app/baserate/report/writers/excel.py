"""An Excel workbook, with numbers as unrounded numbers and text that is never a formula."""

import io
import math
import re
import textwrap
from functools import cache
from typing import Any

import xlsxwriter

from baserate.report.blocks import Number, Report, Sheet
from baserate.report.layout import running_head
from baserate.report.paper import LETTER, Paper
from baserate.report.writers.rows import Role, report_rows, sheet_rows
from baserate.text import printable

_FIRST_WIDTH, _WIDTH, _TEXT_COLUMNS = 30, 15, 6
_STYLES: dict[Role, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 13},
    "heading": {"bold": True},
    "text": {"text_wrap": True, "valign": "top"},
    "note": {"text_wrap": True, "valign": "top", "font_size": 9, "font_color": "#555555"},
    "header": {"top": 1, "bottom": 1, "text_wrap": True},
    "row": {"text_wrap": True, "valign": "top"},
    "marked": {"text_wrap": True, "valign": "top", "bold": True},
    "blank": {},
}


def _number_format(text: str) -> str:
    """The Excel format that shows a value as the report prints it."""
    if text[0] in "<>":
        return f'"{text}"'
    decimals = re.search(r"\.(\d+)", text)
    digits = ("0." + "0" * len(decimals[1]) if decimals else "0") + '"%"' * text.endswith("%")
    return f'"["{digits}"]"' if text[0] == "[" else digits


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    text = printable(text)
    if text.startswith("<r>") and text.endswith(
        "</r>"
    ):  # XlsxWriter passes this through as its own rich-text markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [style]))
    else:
        sheet.write_string(row, column, text, style)


def _write_report(book: Any, report: Report, paper: Paper) -> None:
    @cache
    def style(role: Role, right: bool = False, number_format: str = "General") -> Any:
        align = {"align": "right"} if right else {}
        return book.add_format(_STYLES[role] | align | {"num_format": number_format})

    sheet = book.add_worksheet("Report")
    sheet.set_column(0, 0, _FIRST_WIDTH)
    sheet.set_column(1, 12, _WIDTH)
    sheet.hide_gridlines(2)
    sheet.set_paper(1 if paper == LETTER else 9)
    sheet.fit_to_pages(1, 0)
    sheet.set_header("&L" + running_head(report)[:100].replace("&", "&&"))
    sheet.set_footer("&RPage &P of &N")
    letters = _FIRST_WIDTH + _WIDTH * _TEXT_COLUMNS
    for row, (role, cells) in enumerate(report_rows(report)):
        if role in ("text", "note"):
            # Merged cells do not grow to fit their text.
            lines = sum(math.ceil((len(p) + 1) / letters) for p in str(cells[0]).split("\n"))
            sheet.merge_range(row, 0, row, _TEXT_COLUMNS, "", style(role))
            sheet.set_row(row, min(409, (15 if role == "text" else 12) * lines + 3))
        elif role == "header":
            lines = max(len(textwrap.wrap(str(cell), _WIDTH - 1)) for cell in cells)
            sheet.set_row(row, 15 * lines + 2)
        for column, cell in enumerate(cells):
            if isinstance(cell, Number):
                sheet.write_number(
                    row, column, cell.value, style(role, True, _number_format(cell.text))
                )
            else:
                _write_text(sheet, row, column, cell, style(role, column > 0))


def _write_people(book: Any, people: Sheet) -> None:
    sheet, bold = book.add_worksheet(people.title), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for row, cells in enumerate(sheet_rows(people)):
        for column, cell in enumerate(cells):
            if row == 0:
                sheet.set_column(column, column, min(max(len(str(cell)) + 2, 10), 40))
            if isinstance(cell, str):
                if cell:
                    _write_text(sheet, row, column, cell, None if row else bold)
            elif cell is not None:
                sheet.write_number(row, column, cell)


def write(report: Report, paper: Paper) -> bytes:
    content = io.BytesIO()
    # In memory, or patient data would pass through temporary files.
    book = xlsxwriter.Workbook(content, {"in_memory": True})
    _write_report(book, report, paper)
    if report.sheet:
        _write_people(book, report.sheet)
    book.close()
    return content.getvalue()
