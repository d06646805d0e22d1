"""The scores in a spreadsheet of people: which column is which test, and which cells are bad."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baserate.errors import InputError
from baserate.norms.metric import Metric
from baserate.norms.names import Named, NameFinder
from baserate.progress import report_progress
from baserate.stats.contrasts import Floats
from baserate.table import USUAL_MISSING_CODES, Problem, Table
from baserate.text import listed, quoted


@dataclass(frozen=True)
class Scores:
    """`values` has a row for each of the table's `rows` and a column a test; NaN is missing."""

    table: Table
    rows: NDArray[np.intp]
    columns: tuple[int | None, ...]
    values: Floats
    problems: tuple[Problem, ...]

    def of(self, chosen: NDArray[np.bool_]) -> "Scores":
        numbers = {self.table.row_numbers[row] for row in self.rows[chosen].tolist()}
        problems = tuple(problem for problem in self.problems if problem.row in numbers)
        return Scores(self.table, self.rows[chosen], self.columns, self.values[chosen], problems)


def columns_by_name(table: Table, tests: Sequence[Named]) -> list[list[int]]:
    """For each test, the columns that bear its name."""
    finder = NameFinder(tests)
    owners = [finder.get(name) for name in table.names]
    return [[at for at, owner in enumerate(owners) if owner == test] for test in range(len(tests))]


def match_columns(
    table: Table, tests: Sequence[Named], chosen: Mapping[str, str]
) -> list[int | None]:
    """By name, except where the user has `chosen` a test's column or none."""
    finder, found = NameFinder(tests), columns_by_name(table, tests)
    for test, column in chosen.items():
        found[finder.find(test, "columns")] = [table.find(column, "columns")] if column else []
    for named, columns in zip(tests, found, strict=True):
        if len(columns) > 1:
            raise InputError(
                f"{table.source} has {len(columns)} columns for {named.name}.", "columns"
            )
    used = [columns[0] for columns in found if columns]
    if not used:
        raise InputError(
            f"No column of {table.source} is named for a test. The tests are "
            f"{listed((test.name for test in tests), most=8)}; the columns are "
            f"{listed(table.names, most=12)}.",
            "columns",
        )
    if twice := [column for column in used if used.count(column) > 1]:
        raise InputError(
            f"The column {quoted(table.names[twice[0]])} is used for two tests.", "columns"
        )
    return [columns[0] if columns else None for columns in found]


def read_scores(
    table: Table, columns: Sequence[int | None], metrics: Sequence[Metric], codes: tuple[float, ...]
) -> Scores:
    values = np.full((len(table.row_numbers), len(columns)), np.nan)
    problems = []
    for test, (column, metric) in enumerate(zip(columns, metrics, strict=True)):
        report_progress(test / len(columns))
        if column is None:
            continue
        typed, reasons = table.numbers(column, codes)
        coded = np.isin(typed, USUAL_MISSING_CODES)
        impossible = coded | (typed < metric.lowest) | (typed > metric.highest)
        for at in np.flatnonzero(impossible).tolist():
            why = (
                "looks like a code for a missing value"
                if coded[at]
                else f"is impossible: {metric.allowed()}"
            )
            reasons[at] = f"{typed[at]:g} {why}."
        values[:, test] = np.where(impossible, np.nan, typed)
        problems += [
            Problem(table.row_numbers[at], table.names[column], why) for at, why in reasons.items()
        ]
    problems.sort(key=lambda problem: problem.row)
    return Scores(table, np.arange(len(values)), tuple(columns), values, tuple(problems))
