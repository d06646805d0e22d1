"""What every writer lays out the same way: numbering, alignment and running heads."""

import re
from collections import Counter
from collections.abc import Iterator

from baserate.report.blocks import Block, Cell, Number, Report, Table
from baserate.report.charts import Chart
from baserate.text import one_line, printable

_FIGURE_START = re.compile(r"(at most |at least |from )?[<>≤≥+−\[]?[\d.∞]")


def numbered(report: Report) -> Iterator[tuple[Block, str]]:
    """Each block with its "Table 2" or "Figure 1", or with "" if it is neither."""
    seen: Counter[str] = Counter()
    for block in report.blocks:
        kind = "Table" if isinstance(block, Table) else "Figure" if isinstance(block, Chart) else ""
        seen[kind] += 1
        yield block, kind and f"{kind} {seen[kind]}"


def cell_text(cell: Cell) -> str:
    return cell.text if isinstance(cell, Number) else printable(cell)


def figure_columns(table: Table) -> list[bool]:
    """Which columns hold figures, and so are set flush right. The first names the rows."""

    def is_figure(cell: Cell) -> bool:
        return isinstance(cell, Number) or cell in ("", "—") or bool(_FIGURE_START.match(cell))

    return [
        at > 0 and all(is_figure(row[at]) for row in table.rows) for at in range(len(table.columns))
    ]


def case_line(report: Report) -> str:
    """The case's label and date, which head every page."""
    return " · ".join(one_line(part) for part in (report.label, report.date) if part)


def running_head(report: Report) -> str:
    return case_line(report) or printable(report.title)
