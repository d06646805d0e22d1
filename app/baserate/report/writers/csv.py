"""CSV: the report's tables, or the row for each person where there is one."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from baserate.report.blocks import Number, Report
from baserate.report.paper import Paper
from baserate.report.writers.rows import report_rows, sheet_rows
from baserate.text import printable

_FORMULA = re.compile(r"\s*[=+\-@](?!\d*[.,]?\d*$)")


@lru_cache(maxsize=4096)
def inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe is first."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) else text


def write(report: Report, paper: Paper) -> bytes:
    rows: Iterable[Sequence[str | float | None]]
    if report.sheet:
        rows = sheet_rows(report.sheet)
    else:
        rows = (
            [cell.value if isinstance(cell, Number) else cell for cell in cells]
            for _, cells in report_rows(report)
        )
    content = io.StringIO()
    csv.writer(content).writerows([inert(c) if type(c) is str else c for c in row] for row in rows)
    inert.cache_clear()
    # Excel reads UTF-8 only after a byte order mark.
    return content.getvalue().encode("utf-8-sig")
