"""From a grid to a table of people: find the header, and set aside titles and notes."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from baserate.errors import InputError
from baserate.files.grid import Grid, read_grid
from baserate.progress import report_progress, stage
from baserate.table import MAX_ROWS, Table
from baserate.text import is_missing, is_number, name_key

_LOOKED_AT = 200
_SUMMARY_WORDS = {"total", "totals", "grandtotal", "sum", "mean", "average", "median"}
_NOTE_START = re.compile(r"(notes?|source)\b|[*†`]|#(?!\d)", re.IGNORECASE)


def _filled(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _could_head(row: Sequence[str]) -> bool:
    numbers = [cell for cell in _filled(row) if is_number(cell)]
    return not numbers or (
        len(numbers) > 4 and numbers == [str(n + 1) for n in range(len(numbers))]
    )


def _header_position(grid: Grid) -> int | None:
    """The widest row of names before the data; the last such where a title is just as wide."""
    rows = grid.rows[:_LOOKED_AT]
    with_numbers = Counter(len(_filled(row)) for row in rows if not _could_head(row))
    usual = with_numbers.most_common(1)[0][0] if with_numbers else 1
    best: int | None = None
    for at, row in enumerate(rows):
        width = len(_filled(row))
        if not _could_head(row):
            if best is not None and len(_filled(rows[best])) >= usual - 1 and width >= usual - 1:
                break
        elif best is None or _is_better_header(grid, at, best, usual):
            best = at
    if best is not None and not _could_head(rows[0]) and (best > 20 or best + 1 == len(grid.rows)):
        return None  # a note below numbers that have no header
    return best


def _is_better_header(grid: Grid, at: int, earlier: int, usual: int) -> bool:
    row, earlier_width = _filled(grid.rows[at]), len(_filled(grid.rows[earlier]))
    if grid.spaced and earlier_width > usual + 1:  # the words of a title
        return True
    set_apart = grid.numbers[at] > grid.numbers[at - 1] + 1 or len(row) <= 3
    words = sum(not is_missing(cell) for cell in row)
    return len(row) > earlier_width or (
        len(row) == earlier_width and set_apart and 2 * words > len(row)
    )


def _is_note(row: Sequence[str], above: Sequence[str], spaced: bool) -> bool:
    first, *rest = _filled(row)
    # SD may be somebody's initials, unless it follows a row of means.
    if name_key(_filled(above)[0] if name_key(first) == "sd" else first) in _SUMMARY_WORDS:
        return True
    if _NOTE_START.match(first) and (spaced or not any(map(is_number, rest))):
        return True
    if spaced:
        return len(rest) >= 2 and 2 * sum(is_number(c) or is_missing(c) for c in rest) < len(rest)
    return len(first.split()) >= 3 and not any(map(is_number, rest))


def _decimal_mark(grid: Grid) -> str:
    """Known only where some number could not be a grouped thousand."""
    if not grid.separator:
        return "."
    sample = "\n".join("\n".join(row) for row in grid.rows[:2000])
    marks = {
        mark
        for mark in ".,"
        if re.search(
            rf"^ *[-−]?(0?[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}})) *$", sample, re.MULTILINE
        )
    }
    return marks.pop() if len(marks) == 1 else "," if grid.separator == ";" and not marks else ""


def table_from_grid(grid: Grid) -> Table:
    header_at = _header_position(grid)
    start, end = 0 if header_at is None else header_at + 1, len(grid.rows)
    while end > start and _is_note(grid.rows[end - 1], grid.rows[end - 2], grid.spaced):
        end -= 1
    rows, numbers = grid.rows[start:end], grid.numbers[start:end]
    if not rows:
        raise InputError(f"{grid.name} has no rows of data.")
    if len(rows) > MAX_ROWS:
        raise InputError(f"{grid.name} has more than {MAX_ROWS:,} rows.")
    names = [] if header_at is None else [cell.strip() for cell in grid.rows[header_at]]
    if header_at is None:
        names = [""] * max(map(len, rows))
    elif all(len(row) == len(names) + 1 and row[-1].strip() for row in rows) and (
        grid.separator != "," and rows[0][0].strip()
    ):
        names = ["", *names]  # R leaves its row names without a heading
    width = len(names)
    for at, row in enumerate(rows):
        if len(row) != width:
            rows[at] = _fitted(row, width, numbers[at], grid)
    columns = []
    for at, name in enumerate(names):
        report_progress(at / width)
        column = tuple([row[at] for row in rows])
        if name or "".join(column).strip():
            columns.append((name or f"Column {at + 1}", column))
    return Table(
        names=tuple(name for name, _ in columns),
        columns=tuple(column for _, column in columns),
        row_numbers=tuple(numbers),
        source=grid.name,
        decimal=_decimal_mark(grid),
        skipped_rows=tuple(grid.numbers[end:]),
    )


def _fitted(row: Sequence[str], width: int, number: int, grid: Grid) -> Sequence[str]:
    if _filled(row[width:]) or grid.spaced:
        cause = {
            ",": " A decimal comma, or a comma in a name, may have split a cell.",
            " ": " Spaces separate this file's cells, so it is unclear which column is which.",
        }.get(grid.separator, "")
        raise InputError(
            f"Row {number} of {grid.name} has {len(row)} cells, but the header has {width}.{cause}"
        )
    return (*row[:width], *[""] * (width - len(row)))


def read_table(path: Path, sheet: str | None = None) -> Table:
    with stage(0, 0.7):
        grid = read_grid(path, sheet)
    with stage(0.7, 1):
        return table_from_grid(grid)
