"""From a grid to a battery draft, with every doubt raised and none settled by a guess."""

from dataclasses import dataclass
from pathlib import Path

from baserate.errors import InputError
from baserate.files.grid import Grid, read_grid
from baserate.files.matrix.body import Placed, find_body
from baserate.files.matrix.by_headings import by_headings
from baserate.files.matrix.by_shape import by_shape
from baserate.files.matrix.cells import Cell, Kind
from baserate.norms.battery_draft import (
    HALVES_TOLERANCE,
    UNPUBLISHED,
    BatteryDraft,
    MeasureDraft,
    check_test_count,
    numbered_name,
)
from baserate.text import number_text, quoted


@dataclass(frozen=True)
class ReadMatrix:
    """`remarks` tell the user how the source was interpreted."""

    battery: BatteryDraft
    remarks: tuple[str, ...]
    named: bool


def _divisor(placed: Placed) -> int:
    """100 or 1,000 where every correlation is printed without its decimal point."""
    cells = [c for (a, b), c in placed.cells.items() if a != b and c.kind is Kind.NUMBER]
    if not all(cell.digits for cell in cells) or all(abs(cell.value) <= 1 for cell in cells):
        return 1
    return 1000 if 2 * sum(cell.digits == 3 for cell in cells) > len(cells) else 100


def _reliability(cell: Cell | None, name: str, divisor: int) -> str:
    if cell is None or cell.kind in (Kind.DASH, Kind.BLANK, Kind.UNPUBLISHED):
        return ""
    value = cell.value / divisor if cell.digits and cell.value != 1 else cell.value
    if cell.kind is Kind.TEXT or not 0 < value <= 1 + HALVES_TOLERANCE:
        raise InputError(
            f"The diagonal has {quoted(cell.text)} for {name} at {cell.place}, which is neither 1 "
            "nor a reliability. This must be a matrix of correlations, not covariances or scores."
        )
    return number_text(round(value, 12)) if value < 1 - HALVES_TOLERANCE else ""


def _correlation(cells: list[Cell], pair: str, divisor: int) -> str:
    given = [cell for cell in cells if cell.kind not in (Kind.BLANK, Kind.DASH)]
    for cell in given:
        if cell.kind is Kind.TEXT or cell.bracketed:
            raise InputError(f"{quoted(cell.text)} at {cell.place} is not a correlation ({pair}).")
        if abs(cell.value / divisor) > 1:
            raise InputError(
                f"The correlation of {pair} is {cell.text} at {cell.place}. "
                "It must lie between −1 and 1."
            )
    numbers = [cell for cell in given if cell.kind is Kind.NUMBER]
    if len(numbers) == 2 and abs(numbers[0].value - numbers[1].value) > HALVES_TOLERANCE:
        raise InputError(
            f"The two halves of the matrix differ for {pair}: {numbers[0].text} at "
            f"{numbers[0].place}, but {numbers[1].text} at {numbers[1].place}. If they are for "
            "different groups, or one holds p values, keep only the half that you want."
        )
    if numbers:
        return number_text(round(numbers[0].value / divisor, 15))
    if given:
        return UNPUBLISHED
    where = f" at {cells[0].place}" if cells else ""
    raise InputError(f"The correlation of {pair} is missing{where}. Put ? if it is unpublished.")


def _check_not_p_values(placed: Placed) -> None:
    """A table of p values has zeros on its diagonal, or none, beside values such as .000."""
    cells = [c for (a, b), c in placed.cells.items() if a != b and c.kind is Kind.NUMBER]
    has_diagonal = any(a == b and cell.kind is Kind.NUMBER for (a, b), cell in placed.cells.items())
    tiny = sum(0 <= cell.value < 0.002 and not cell.digits for cell in cells)
    if not has_diagonal and 2 * tiny > len(cells) and all(cell.value >= 0 for cell in cells):
        raise InputError(
            "Most values are near .000, as in a table of p values. If they really are "
            "correlations, add a diagonal of 1s."
        )


def matrix_from_grid(grid: Grid) -> ReadMatrix:
    body = find_body(grid)
    placed = (None if grid.spaced else by_headings(body)) or by_shape(body, grid.spaced)
    check_test_count(len(placed.names))
    _check_not_p_values(placed)
    names = [name or numbered_name(at) for at, name in enumerate(placed.names)]
    divisor, cells = _divisor(placed), placed.cells
    reliabilities = [
        _reliability(cells.get((at, at)), name, divisor) for at, name in enumerate(names)
    ]
    correlations = tuple(
        tuple(
            _correlation(
                [cells[place] for place in ((row, column), (column, row)) if place in cells],
                f"{names[column]} with {names[row]}",
                divisor,
            )
            for column in range(row)
        )
        for row in range(1, len(names))
    )
    remarks = {
        f"Decimal points were left out, so every value was divided by {divisor:,}.": divisor > 1,
        "The diagonal was read as reliabilities.": any(reliabilities),
        "Tests without a name were numbered.": not all(placed.names),
    }
    tests = tuple(
        MeasureDraft(name=n, reliability=r) for n, r in zip(names, reliabilities, strict=True)
    )
    return ReadMatrix(
        BatteryDraft(tests=tests, correlations=correlations),
        tuple(remark for remark, holds in remarks.items() if holds),
        named=any(placed.names),
    )


def read_matrix(path: Path, sheet: str | None = None) -> ReadMatrix:
    return matrix_from_grid(read_grid(path, sheet))
