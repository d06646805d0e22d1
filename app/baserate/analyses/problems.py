"""How a report lists what is wrong in a spreadsheet of people."""

from collections.abc import Iterable

from baserate.report.blocks import Block, Note, Number
from baserate.report.blocks import Table as TableBlock
from baserate.table import Problem, Table
from baserate.text import counted, listed

_MOST_LISTED = 60


def problem_blocks(problems: tuple[Problem, ...], table: Table) -> list[Block]:
    blocks: list[Block] = []
    if problems:
        rows = tuple(
            (Number(p.row, str(p.row)), p.column or "Whole row", p.message)
            for p in problems[:_MOST_LISTED]
        )
        note = "Rows are numbered as in the file."
        if len(problems) > _MOST_LISTED:
            note += f" The first {_MOST_LISTED} are shown; the row for each person has them all."
        title = f"{counted(len(problems), 'problem')} in {table.source or 'the table'}"
        blocks.append(TableBlock(title, ("Row", "Column", "Problem"), rows, note))
    if table.skipped_rows:
        rows_read = listed(map(str, table.skipped_rows), most=10)
        blocks.append(Note(f"Read as notes or totals, and not as people: row {rows_read}."))
    return blocks


def problems_by_row(problems: Iterable[Problem], table: Table) -> list[str]:
    """For each row of the table, its problems in one cell."""
    found: dict[int, list[str]] = {}
    for problem in problems:
        where = f"{problem.column}: " if problem.column else ""
        found.setdefault(problem.row, []).append(where + problem.message)
    return [" ".join(found[row]) if row in found else "" for row in table.row_numbers]
