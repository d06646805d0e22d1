"""A table of people as it was typed: named columns of text."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baserate.errors import InputError
from baserate.text import is_missing, listed, name_key, number_text, parse_number, quoted

MAX_ROWS = 100_000

# Never a score, even where nobody declared them as codes for a missing value.
USUAL_MISSING_CODES = (999, 9999, 99999, -99, -999, -9999)


@dataclass(frozen=True)
class Problem:
    """Something wrong in a table. `column` is "" when it is about a whole row."""

    row: int
    column: str
    message: str


@dataclass(frozen=True)
class Table:
    """Columns of equal length. `row_numbers` are the file's own, for messages about cells."""

    names: tuple[str, ...]
    columns: tuple[tuple[str, ...], ...]
    row_numbers: tuple[int, ...]
    source: str = ""  # the file's name without its folder
    decimal: str = ""  # the decimal mark, where the file shows which it uses
    skipped_rows: tuple[int, ...] = ()  # notes and totals below the data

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

    def find(self, name: str, field: str = "") -> int:
        """The column with this name, whatever its case or punctuation."""
        exact = [at for at, own in enumerate(self.names) if own == name]
        found = exact or [
            at for at, own in enumerate(self.names) if name_key(own) == name_key(name)
        ]
        if len(found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns named {quoted(name)}.", field)
        if not found:
            names = listed(self.names, most=30)
            raise InputError(f"{self.source} has no column {quoted(name)}. It has {names}.", field)
        return found[0]

    def carried(self, column: int) -> list[str | float]:
        """A column for export: as typed, and as numbers only where they would show the same."""

        def same_as_number(text: str) -> str | float:
            plain = (
                len(text) < 12 and text.isascii() and text.lstrip("-").replace(".", "", 1).isdigit()
            )
            if not plain or text.startswith("--") or number_text(float(text)) != text:
                return text
            return float(text) if "." in text else int(text)

        converted = {text: same_as_number(text) for text in set(self.columns[column])}
        return [converted[text] for text in self.columns[column]]
