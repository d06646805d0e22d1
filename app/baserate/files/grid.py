"""The one table reader: a file or pasted text becomes rows of cells, exactly as typed."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from baserate.errors import InputError
from baserate.files.delimited import split_text
from baserate.files.limits import MAX_FILE_BYTES, check_size
from baserate.progress import report_progress

WORKBOOK_EXTENSIONS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_EXTENSIONS = (".csv", ".tsv", ".txt", *WORKBOOK_EXTENSIONS)

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank, with their numbers in the source.

    `separator` is "" for a workbook. With " ", a cell's place says nothing of its column.
    """

    rows: list[Sequence[str]]
    numbers: list[int]
    name: str = ""
    separator: str = ""

    @property
    def spaced(self) -> bool:
        return self.separator == " "


def _collect(rows: Iterable[Sequence[str]], expected: int, name: str, separator: str) -> Grid:
    grid, widest = Grid([], [], name, separator), 0
    for number, row in enumerate(rows, start=1):
        if number % 1000 == 0:
            report_progress(min(1.0, number / expected))
            check_size(name, len(grid.rows), widest)
        if "".join(row).strip():
            # Tuples of text drop out of garbage collection, which would otherwise stall on them.
            grid.rows.append(tuple(row))
            grid.numbers.append(number)
            widest = max(widest, len(row))
    check_size(name, len(grid.rows), widest)
    if not grid.rows:
        raise InputError(f"{name} is empty.")
    return grid


def grid_from_text(text: str, name: str = "The pasted text") -> Grid:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{name} is larger than {MAX_FILE_BYTES // 10**6} MB.")
    rows, lines, separator = split_text(text, name)
    return _collect(rows, lines, name, separator)


def read_grid(path: Path, sheet: str | None = None) -> Grid:
    """Read CSV, TSV, text, xlsx, xls or ods, told apart by content and not by name."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Could not open {path.name or path}: {error.strerror}.") from error
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"{path.name} is larger than {MAX_FILE_BYTES // 10**6} MB.")
    if content.startswith(_WORKBOOK_STARTS):
        from baserate.files.workbook import workbook_rows

        return _collect(*workbook_rows(content, path.name, sheet), path.name, "")
    from charset_normalizer import from_bytes

    # Valid Unicode is meant as such, however odd a table of typeset symbols looks as prose.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    text = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if text is None or 4 * str(text).count("\x00") > len(str(text)):
        raise InputError(f"{path.name} is not text or a workbook. Save it as CSV (UTF-8) or xlsx.")
    return grid_from_text(str(text), path.name)
