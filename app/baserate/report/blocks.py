"""What a report is made of. All text is plain: a writer escapes it, and never interprets it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from baserate.report.charts import Chart


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """Line breaks in the text are kept."""

    text: str


@dataclass(frozen=True)
class Note:
    """Small print, or with `alert` something that the reader must not miss."""

    text: str
    alert: bool = False


@dataclass(frozen=True)
class Number:
    """A figure as it is printed, with the unrounded value that a spreadsheet gets."""

    value: float
    text: str


Cell = str | Number


@dataclass(frozen=True)
class Table:
    """An APA-style table. Writers number the tables and right-align columns of figures."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell, ...], ...]
    note: str = ""
    marked_rows: frozenset[int] = frozenset()  # printed in bold


Block = Heading | Paragraph | Note | Table | Chart


@dataclass(frozen=True)
class Sheet:
    """A row for each person: too long to print, so made only when a spreadsheet is written."""

    title: str
    columns: tuple[str, ...]
    rows: Callable[[], Iterable[Sequence[str | float | None]]]


@dataclass(frozen=True)
class Report:
    """`answer` opens the report: a sentence or two that could be pasted into a letter."""

    title: str
    answer: str
    blocks: tuple[Block, ...]
    label: str = ""
    date: str = ""
    sheet: Sheet | None = None
