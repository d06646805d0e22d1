"""What one cell of a printed matrix holds."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from baserate.norms.battery_draft import UNPUBLISHED
from baserate.text import is_missing, is_number, one_line, parse_number

_MARKS = r"(?:[\s*†‡§⁎∗ᵃᵇᶜᵈ]|(?<=\d\d)[a-d](?![a-z])|(?<=\d)\s?n\.?s\.?)*"
_VALUE = re.compile(
    rf"(?P<open>[(\[])?(?P<number>[-+−–‐‑‒—]?\s?[\d.,·]*\d(?:e[-+]?\d+)?){_MARKS}(?(open)[)\]])"
    rf"{_MARKS}(?P<aside>\s*[(\[][^()\[\]]*[)\]])?",
    re.IGNORECASE,
)
_DASH = re.compile(r"[-–—−‐‑‒―_]{1,4}|\(-+\)|\.{2,3}|…")


class Kind(Enum):
    BLANK = auto()
    DASH = auto()
    NUMBER = auto()
    UNPUBLISHED = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Cell:
    kind: Kind
    text: str
    row: int
    column: int
    value: float = 0.0
    digits: int = 0  # of a number written without a decimal mark
    bracketed: bool = False

    @property
    def place(self) -> str:
        return f"row {self.row}, column {self.column}"

    @property
    def is_entry(self) -> bool:
        return self.kind not in (Kind.BLANK, Kind.TEXT)

    @property
    def marks_diagonal(self) -> bool:
        unit = self.kind is Kind.NUMBER and (self.value == 1 or (self.digits and self.value == 100))
        return bool(unit) or self.bracketed or self.kind is Kind.DASH


def read_cell(typed: str, row: int, column: int) -> Cell:
    text = one_line(typed)
    if _DASH.fullmatch(text):
        return Cell(Kind.DASH, text, row, column)
    if is_missing(text) or text == "<NA>":
        return Cell(Kind.BLANK, text, row, column)
    if text == UNPUBLISHED:
        return Cell(Kind.UNPUBLISHED, text, row, column)
    match = _VALUE.fullmatch(text) if len(text) < 50 else None
    number = match["number"].replace(" ", "").replace("·", ".").replace(",", ".") if match else ""
    if not match or not is_number(number) or re.search(r"e[-+]?\d{3}", number, re.IGNORECASE):
        return Cell(Kind.TEXT, text, row, column)
    digits = sum(map(str.isdigit, number)) if re.fullmatch(r"[^\d.]?\d+", number) else 0
    return Cell(Kind.NUMBER, text, row, column, parse_number(number), digits, bool(match["open"]))
