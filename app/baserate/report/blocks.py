"""What a report is made of. All text is plain: a writer escapes it, and never interprets it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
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

    @staticmethod
    def of_columns(
        title: str,
        columns: Mapping[str, Sequence[Cell]],
        note: str = "",
        marked: Iterable[bool] = (),
    ) -> "Table":
        rows = tuple(zip(*columns.values(), strict=True))
        bold = frozenset(at for at, is_marked in enumerate(marked) if is_marked)
        return Table(title, tuple(columns), rows, note.strip(), bold)


Block = Heading | Paragraph | Note | Table | Chart


@dataclass(frozen=True)
class Sheet:
    """A row for each person: too long to print, so made only when a spreadsheet is written."""

    title: str
    named_columns: Callable[[], Iterable[tuple[str, Sequence[str | float | None]]]]


@dataclass(frozen=True)
class Report:
    """`answer` opens the report: a sentence or two that could be pasted into a letter."""

    title: str
    answer: str
    blocks: tuple[Block, ...]
    label: str = ""
    date: str = ""
    sheet: Sheet | None = None
