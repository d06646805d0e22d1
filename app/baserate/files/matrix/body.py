"""Finding the matrix in a grid: its header and rows, without titles, notes and statistics."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from baserate.errors import InputError
from baserate.files.grid import Grid
from baserate.files.matrix.cells import Cell, Kind, read_cell
from baserate.norms.battery import MOST_TESTS
from baserate.text import name_key

_STATISTIC = re.compile(
    r"m|mw|means?|mittelwert|moyenne|media|average|sds?|sx|se|s(tan)?d(ard)?dev(iations?)?|stdev|"
    r"écarttype|n|ns|valid\w*n|samplesize|df|p|pvalues?|probability|sig(nificance)?(\dtailed)?|"
    r"signifikanz\w*|(cronbachs?)?(alpha|α)|reliability|rxx|omega|ω|skew(ness)?|kurtosis|"
    r"min(imum)?|max(imum)?|range|median|mdn|variance|covariance|sumofsquares\w*|"
    r"(upper|lower)?9\dci(upper|lower)?"
)
_COEFFICIENT = re.compile(
    r"pearsons?(correlation|r)|correlationcoefficient|spearmans?rho|korrelationnachpearson|"
    r"pearsonkorrelation|korrelationskoeffizient|corrélationdepearson|correlacióndepearson|correlation"
)
_OTHER_TABLE = re.compile(r"p|n\d*|pvalues?\w*|probability\w*|sig\w*|samplesize|covariances?\w*")
_PROSE = re.compile(r"(table|tabelle|tableau|tabla|notes?|source|page)\b|[*†‡#]", re.IGNORECASE)
_NUMBERING = re.compile(r"\(?(\d{1,3})[.):]?|\[,?(\d{1,3}),?\]")
_NUMBERED_NAME = re.compile(r"\(?(\d{1,3})(?:[.):]\s*|\s+)(?=[^\W\d])(.+)")
_MOST_ROWS = 8 * MOST_TESTS
_MOST_COLUMNS = 3 * MOST_TESTS


@dataclass
class Row:
    """`cells` follow the name. `position` is the number that the source gave the test."""

    number: int
    name: str = ""
    position: int | None = None
    cells: list[Cell] = field(default_factory=list)
    statistic: str = ""

    @property
    def entries(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.kind is not Kind.BLANK]


@dataclass
class Body:
    header: list[Cell]
    rows: list[Row]


def is_statistic(text: str) -> bool:
    return bool(_STATISTIC.fullmatch(name_key(text)))


def numbering(text: str) -> int | None:
    """3 for "3", "3.", "(3)" or R's "[,3]"."""
    match = _NUMBERING.fullmatch(text)
    return int(match[1] or match[2]) if match else None


def split_numbered(name: str) -> tuple[int | None, str]:
    """(2, "Naming") for "2. Naming"."""
    if match := _NUMBERED_NAME.fullmatch(name):
        return int(match[1]), match[2]
    position = numbering(name)
    return position, name if position is None else ""


def _is_header(cells: list[Cell], spaced: bool) -> bool:
    """Names, or the columns' numbers in order, and no other figure."""
    filled = [cell for cell in cells if cell.text]
    numbers = [number for cell in filled if (number := numbering(cell.text)) is not None]
    others = [cell for cell in filled if numbering(cell.text) is None]
    if any(cell.kind is Kind.NUMBER or _looks_mistyped(cell) for cell in others):
        return False
    in_order = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    if in_order and numbers[0] in (1, 2):
        return True
    if any(cell.kind is Kind.DASH for cell in others) and not spaced:
        return (
            len(others) > 3 and sum(cell.kind is Kind.DASH for cell in others) == 1 and not numbers
        )
    words = sum(cell.kind is Kind.TEXT for cell in others)
    if spaced:  # a name such as "Block Design" or "Trial 1" is several cells
        ends_in_entry = filled[-1].is_entry and sum(cell.is_entry for cell in filled) == 1
        return words > 1 and not ends_in_entry and words >= len(numbers)
    return not numbers and (words > 1 or (words == 1 and not cells[0].text and len(cells) == 2))


def _split_row(cells: list[Cell], number: int, spaced: bool) -> Row:
    """Everything up to the first figure is the row's label."""
    row, start = Row(number), next(at for at, cell in enumerate(cells) if cell.text)
    following = cells[start + 1] if start + 1 < len(cells) else None
    position = numbering(cells[start].text)
    before_name = following and following.kind is Kind.TEXT and following.text[0].isalpha()
    if position is not None and (before_name or cells[start].kind is Kind.TEXT):
        row.position, start = position, start + 1
    elif cells[start].kind is not Kind.TEXT or _looks_mistyped(cells[start]):
        start = 0
    end = start
    while end < len(cells) and cells[end].kind is Kind.TEXT and not _looks_mistyped(cells[end]):
        end += 1
    words = [cell.text for cell in cells[start:end]]
    label = [" ".join(words)] if spaced and words else words
    label = [part for part in label if not _COEFFICIENT.fullmatch(name_key(part))]
    if spaced and label:
        label = [re.sub(r"\s*(Pearson Correlation|Correlation Coefficient)$", "", label[0])]
    if label and is_statistic(label[-1]) and row.position is None:
        row.statistic = label[-1]
    if label:
        position, row.name = split_numbered(label[-1])
        row.position = row.position if position is None else position
    row.cells = cells[end:]
    return row


def _looks_mistyped(cell: Cell) -> bool:
    """Such as ".4x", "O.62" or "<.001": meant as a figure, and so no part of a name."""
    return bool(re.match(r"[<>=]?\s?[-+−–(]?[0Oo]?[.,]+[\dOol]|[<>]", cell.text))


def _is_prose(cells: list[Cell], row: Row, spaced: bool) -> bool:
    filled = [cell for cell in cells if cell.text]
    if _PROSE.match(filled[0].text) and (spaced or len(filled) < 3 or not filled[-1].is_entry):
        return True
    entries = row.entries
    figures = sum(cell.is_entry for cell in entries)
    words = sum(cell.kind is Kind.TEXT and not _looks_mistyped(cell) for cell in entries)
    is_year = figures == 1 and any(cell.digits > 3 for cell in entries)
    return bool(row.name) and (is_year or "=" in row.name or (spaced and words >= max(figures, 1)))


def _is_aside(row: Row) -> bool:
    """An unnamed line of bracketed p values or intervals under a line of correlations."""
    entries = row.entries
    return not row.name and all(cell.text[0] in "([<" or cell.text[-1] in ")]" for cell in entries)


def find_body(grid: Grid) -> Body:
    if len(grid.rows) > _MOST_ROWS or any(
        "".join(row[_MOST_COLUMNS:]).strip() for row in grid.rows
    ):
        raise InputError(f"{grid.name} is too large for a matrix of at most {MOST_TESTS} tests.")
    bodies = [Body([], [])]
    for number, typed in zip(grid.numbers, grid.rows, strict=True):
        cells = [read_cell(text, number, at + 1) for at, text in enumerate(typed[:_MOST_COLUMNS])]
        if grid.spaced:
            cells = [cell for cell in cells if cell.text]
        if not any(cell.text for cell in cells):
            continue
        body, key = bodies[-1], name_key("".join(typed))
        has_figures = any(row.entries for row in body.rows)
        if _OTHER_TABLE.fullmatch(key) and has_figures and len(typed) < 12 and not _in_spss(body):
            break  # R goes on to print p values and sample sizes
        row = _split_row(cells, number, grid.spaced)
        first = next(cell.text for cell in cells if cell.text)
        named_in_header = bool(row.name) and not row.entries and _within(row.name, body.header)
        if _is_header(cells, grid.spaced) and not named_in_header and not _PROSE.match(first):
            if has_figures and grid.spaced and not row.entries:
                body.rows.append(row)
            elif has_figures:
                bodies.append(Body(cells, []))
            else:
                bodies[-1] = Body(cells, [])
        elif not _is_prose(cells, row, grid.spaced) and not (
            _is_aside(row) and body.rows and body.rows[-1].name
        ):
            body.rows.append(row)
    found = [_without_statistics(body) for body in bodies]
    found = [body for body in found if any(row.entries for row in body.rows)]
    if not found:
        raise InputError(f"{grid.name} has no correlations in it.")
    if len(found) > 1:
        raise InputError(
            f"{grid.name} has a second table from row {found[1].header[0].row}. "
            "Keep one matrix, in one piece."
        )
    return found[0]


def _in_spss(body: Body) -> bool:
    return any(row.statistic for row in body.rows)


def _within(name: str, header: list[Cell]) -> bool:
    return name_key(name) in name_key("".join(cell.text for cell in header))


def _without_statistics(body: Body) -> Body:
    """A test may be called N or P, but then it names exactly one row and one column."""
    headings = {name_key(cell.text) for cell in body.header}
    uses = Counter(name_key(row.statistic) for row in body.rows)

    def is_test(row: Row) -> bool:
        key = name_key(row.statistic)
        return not key or (
            key in headings and uses[key] == 1 and len(key) <= 2 and key not in ("m", "sd")
        )

    return replace(body, rows=[row for row in body.rows if is_test(row)])
