"""A battery: its tests, and a correlation matrix that is known to be possible."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from baserate.norms.metric import METRICS, Metric
from baserate.stats.contrasts import Floats
from baserate.stats.correlations import almost_fully_predicted, is_possible

MOST_TESTS = 100


@dataclass(frozen=True)
class Measure:
    """One test. Without a stated metric it is a continuous z score, and takes no patient's score.

    `higher_is_worse` is about the score as it is entered. `correlations_reversed` is about the
    score as it was when its correlations were computed.
    """

    name: str
    title: str = ""
    stated_metric: Metric | None = None
    domain: str = ""
    reliability: float | None = None
    higher_is_worse: bool = False
    correlations_reversed: bool = False

    @property
    def metric(self) -> Metric:
        return self.stated_metric or METRICS["z"]

    @property
    def direction(self) -> int:
        return -1 if self.higher_is_worse else 1

    def to_z(self, score: float) -> float:
        """Standardised so that higher is better."""
        return self.direction * self.metric.to_z(score)

    def from_z(self, z: float) -> float:
        return self.metric.from_z(self.direction * z)


@dataclass(frozen=True, eq=False)
class Battery:
    """Made by `parse_battery`. `matrix` is for scores turned so that higher is better."""

    name: str
    measures: tuple[Measure, ...]
    matrix: Floats
    assumed: NDArray[np.bool_]  # the correlations that nobody published
    assumed_value: float = 0.0
    span: tuple[float, float] = (0.2, 0.6)
    source: str = ""
    status: str = ""
    repair: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(measure.name for measure in self.measures)

    @property
    def assumed_pairs(self) -> int:
        return int(self.assumed.sum()) // 2

    @property
    def all_assumed(self) -> bool:
        return self.assumed_pairs == math.comb(len(self.measures), 2)

    def as_published(self) -> Floats:
        signs = published_signs(self.measures)
        published: Floats = self.matrix * np.outer(signs, signs)
        return published

    def subset(self, tests: Sequence[int]) -> "Battery":
        block = np.ix_(tests, tests)
        measures = tuple(self.measures[test] for test in tests)
        return replace(
            self, measures=measures, matrix=self.matrix[block], assumed=self.assumed[block]
        )

    def assuming(self, value: float) -> "Battery":
        return replace(self, matrix=np.where(self.assumed, value, self.matrix), assumed_value=value)

    def possible_assumptions(self, low: float, high: float) -> list[float]:
        """The values from `low` to `high`, by hundredths, that leave the matrix possible."""
        hundredths = range(round(low * 100), round(high * 100) + 1)
        return [h / 100 for h in hundredths if is_possible(self.assuming(h / 100).matrix)]

    @cached_property
    def plausible_versions(self) -> tuple["Battery", ...]:
        """This battery under up to five assumptions across its span, if anything is assumed."""
        values = self.possible_assumptions(*self.span) if self.assumed.any() else []
        picked = {values[round(step * (len(values) - 1) / 4)] for step in range(5) if values}
        return tuple(self.assuming(value) for value in sorted(picked))

    def redundant_tests(self) -> tuple[str, ...]:
        """Those that the others almost fully predict. After a repair that is always so."""
        if self.repair or self.all_assumed:
            return ()
        return tuple(self.names[test] for test in almost_fully_predicted(self.matrix))

    def contrary_tests(self) -> tuple[str, ...]:
        """Those whose published correlations are mostly negative, as if turned the wrong way."""
        published = ~self.assumed & ~np.eye(len(self.names), dtype=bool)
        mostly = 2 * (published & (self.matrix < 0)).sum(axis=1) > published.sum(axis=1)
        return tuple(name for name, flagged in zip(self.names, mostly, strict=True) if flagged)


def published_signs(measures: Sequence[Measure]) -> Floats:
    return np.array([-1.0 if measure.correlations_reversed else 1.0 for measure in measures])
