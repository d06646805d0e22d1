"""A table of people as it was typed: named columns of text."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baserate.errors import InputError
from baserate.text import is_missing, parse_number

MAX_ROWS = 100_000


@dataclass(frozen=True)
class Table:
    """Columns of equal length. `row_numbers` are the file's own, for messages about cells."""

    names: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    row_numbers: tuple[int, ...]
    source: str = ""  # the file's name without its folder
    decimal: str = ""  # the decimal mark, where the file shows which it uses

    def __post_init__(self) -> None:
        lengths = {len(column) for column in self.columns}
        if len(self.names) != len(self.columns) or lengths - {len(self.row_numbers)}:
            raise InputError("Every column of a table needs a name and a cell for each row.")
        if len(self.row_numbers) > MAX_ROWS:
            raise InputError(f"A table can have at most {MAX_ROWS:,} rows.")

    def numbers(
        self, column: int, missing_codes: Collection[float] = ()
    ) -> tuple[NDArray[np.float64], dict[int, str]]:
        """A column's values, NaN where missing or unreadable, and why by index for the latter."""
        cells = self.columns[column]
        values: dict[str, float] = {}
        reasons: dict[str, str] = {}
        for text in set(cells):  # scores repeat, so each distinct text is parsed once
            try:
                value = np.nan if is_missing(text) else parse_number(text, decimal=self.decimal)
            except InputError as error:
                value, reasons[text] = np.nan, error.message
            values[text] = np.nan if value in missing_codes else value
        unreadable = {i: reasons[t] for i, t in enumerate(cells) if t in reasons} if reasons else {}
        return np.fromiter(map(values.__getitem__, cells), float, len(cells)), unreadable
