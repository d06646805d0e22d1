"""A battery as typed, which is also how built-in and saved batteries are stored."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from baserate.errors import InputError
from baserate.norms.battery import MOST_TESTS
from baserate.norms.names import NameFinder, exact_key
from baserate.text import number_text

UNPUBLISHED = "?"
HALVES_TOLERANCE = 5e-7


@dataclass(frozen=True, kw_only=True)
class MeasureDraft:
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}

    name: str = ""
    title: str = ""
    metric: str = ""
    mean: str = ""
    sd: str = ""
    domain: str = ""
    reliability: str = ""
    higher_is_worse: bool = False
    correlations_reversed: bool = False


@dataclass(frozen=True, kw_only=True)
class BatteryDraft:
    """`correlations` is the lower triangle without its diagonal, from the second test's row.

    A cell holding "?" is unpublished, and takes the `assumed` value. `status` says in a few words
    how far the correlations can be trusted, and goes wherever figures from them are shown.
    """

    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid"}

    name: str = ""
    source: str = ""
    status: str = ""
    tests: tuple[MeasureDraft, ...] = ()
    correlations: tuple[tuple[str, ...], ...] = ()
    norm_size: str = ""  # of a small sample that all these norms come from
    assumed: str = "0.4"
    span_low: str = "0.2"
    span_high: str = "0.6"
    repair: bool = False

    def __post_init__(self) -> None:
        check_test_count(len(self.tests), fewest=0)
        if [len(row) for row in self.correlations] != list(range(1, len(self.tests))):
            raise InputError("The correlations do not form a triangle for the tests.", "battery")

    @property
    def has_unpublished(self) -> bool:
        return any(cell.strip() == UNPUBLISHED for row in self.correlations for cell in row)

    @property
    def all_unpublished(self) -> bool:
        return {cell.strip() for row in self.correlations for cell in row} == {UNPUBLISHED}

    @property
    def is_blank(self) -> bool:
        """Whether no test has been named and no correlation typed."""
        numbered = all(test.name == numbered_name(at) for at, test in enumerate(self.tests))
        return numbered and not any(map(any, self.correlations))

    def cell(self, first: int, second: int) -> str:
        return self.correlations[max(first, second) - 1][min(first, second)]

    def select(self, tests: Sequence[int]) -> "BatteryDraft":
        """These tests alone, in this order."""
        rows = tuple(tuple(self.cell(a, b) for b in tests[:at]) for at, a in enumerate(tests) if at)
        return replace(self, tests=tuple(self.tests[test] for test in tests), correlations=rows)

    def without(self, name: str) -> "BatteryDraft":
        gone = NameFinder(self.tests).find(name, "battery")
        return self.select([test for test in range(len(self.tests)) if test != gone])

    def resized(self, count: int, filler: str = "") -> "BatteryDraft":
        """Cut to `count` tests, or extended with numbered ones whose correlations are `filler`."""
        check_test_count(count)
        added = range(len(self.tests), count)
        metrics = {test.metric for test in self.tests} - {"raw"}
        metric = metrics.pop() if len(metrics) == 1 else ""
        tests = self.tests + tuple(
            MeasureDraft(name=numbered_name(n), metric=metric) for n in added
        )
        rows = self.correlations + tuple((filler,) * n for n in added if n)
        return replace(self, tests=tests[:count], correlations=rows[: count - 1])

    def with_tests(self, name: str | None = None, /, **changes: Any) -> "BatteryDraft":
        """Change one test, or every test."""
        chosen = None if name is None else NameFinder(self.tests).find(name, "battery")
        tests = (
            replace(t, **changes) if chosen in (at, None) else t for at, t in enumerate(self.tests)
        )
        return replace(self, tests=tuple(tests))

    def edited(self) -> "BatteryDraft":
        """After a change to its correlations, neither its old source nor a repair still holds."""
        if not self.status or self.status == _EDITED:
            return replace(self, repair=False)
        source = f"Entered by the user, starting from {self.name}."
        return replace(
            self, name=f"{self.name} (edited)", source=source, status=_EDITED, repair=False
        )

    def combined_with(self, other: "BatteryDraft") -> "BatteryDraft":
        """Both batteries, with the correlations between them unpublished."""
        if not self.tests:
            return other
        parts = (self, other)
        uses = Counter(exact_key(test.name) for part in parts for test in part.tests)
        tests = tuple(
            replace(test, name=f"{part.name} {test.name}")
            if uses[exact_key(test.name)] > 1
            else test
            for part in parts
            for test in part.tests
        )
        statuses = (p.status or ("" if p.all_unpublished else "entered by the user") for p in parts)
        between = (UNPUBLISHED,) * len(self.tests)
        added = tuple(between + row for row in ((), *other.correlations)[: len(other.tests)])
        return replace(
            self,
            name=" + ".join(part.name for part in parts if part.name),
            source=" ".join(f"{part.name}: {part.source}" for part in parts if part.source),
            status="; ".join(dict.fromkeys(filter(None, statuses))) * any(p.status for p in parts),
            tests=tests,
            correlations=self.correlations + added,
            norm_size="",
            repair=False,
        )


_EDITED = "edited by the user"


def numbered_name(position: int) -> str:
    """The name of a test that nobody has named."""
    return f"Test {position + 1}"


def check_test_count(count: int, fewest: int = 2) -> None:
    if not fewest <= count <= MOST_TESTS:
        raise InputError(f"A battery needs 2 to {MOST_TESTS} tests, not {count:,}.", "battery")


def equally_correlated(tests: int, correlation: str) -> BatteryDraft:
    return BatteryDraft(assumed=correlation).resized(tests, UNPUBLISHED)


def from_matrix(matrix: Sequence[Sequence[float]], names: Sequence[str] = ()) -> BatteryDraft:
    """From a square matrix, or a lower triangle with its diagonal. NaN is a missing value."""
    try:
        check_test_count(len(matrix))
        rows = [[float(value) for value in row] for row in matrix]
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("The matrix must be rows of numbers.", "battery") from None
    names = list(names) or [numbered_name(n) for n in range(len(rows))]
    lengths = [len(row) for row in rows]
    if lengths not in ([len(names)] * len(names), list(range(1, len(names) + 1))):
        raise InputError(
            "The matrix must be square, or a lower triangle with its diagonal, "
            "with a row for each test.",
            "battery",
        )
    for at, row in enumerate(rows):
        if not abs(row[at] - 1) <= HALVES_TOLERANCE:
            raise InputError(
                f"The diagonal must be 1, but is {row[at]:g} for {names[at]}.", "battery"
            )
        for other in range(at + 1, len(row)):
            if abs(row[other] - rows[other][at]) > HALVES_TOLERANCE:
                raise InputError(
                    f"The two halves differ for {names[at]} and {names[other]}: "
                    f"{row[other]:g} above the diagonal and {rows[other][at]:g} below it.",
                    "battery",
                )
    return BatteryDraft(
        tests=tuple(MeasureDraft(name=str(name)) for name in names),
        correlations=tuple(
            tuple("" if math.isnan(value) else number_text(value) for value in row[:at])
            for at, row in enumerate(rows)
            if at
        ),
    )
