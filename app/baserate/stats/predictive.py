"""Bayes' theorem for a test result, and intervals that carry the uncertainty of counted rates."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from baserate.stats.contrasts import Floats
from baserate.stats.measurement_error import Z_95
from baserate.stats.proportions import clopper_pearson

Value = TypeVar("Value", float, Floats)
Interval = tuple[float, float]

_DRAWS = 400_000


@dataclass(frozen=True)
class Rate:
    """A proportion, with the number of people that it was counted in where that is known."""

    value: float
    total: int | None = None

    @property
    def count(self) -> int:
        return round(self.value * (self.total or 0))

    def complement(self) -> "Rate":
        return Rate(1 - self.value, self.total)

    def interval(self) -> Interval | None:
        return clopper_pearson(self.count, self.total) if self.total else None

    def draws(self, stream: int) -> Floats:
        """Seeded draws from Jeffreys' posterior. Different streams are independent."""
        if not self.total:
            return np.full(_DRAWS, self.value)
        rng = np.random.default_rng([2007, stream])
        return rng.beta(self.count + 0.5, self.total - self.count + 0.5, _DRAWS)


def posterior(base_rate: Value, if_present: Value, if_absent: Value) -> Value:
    """The probability of the condition after a result with these two likelihoods."""
    return base_rate * if_present / (base_rate * if_present + (1 - base_rate) * if_absent)


def corrected_base_rate(positive_rate: Value, sensitivity: Value, false_positives: Value) -> Value:
    """The base rate behind a share of positive results (Rogan and Gladen, 1978)."""
    return (positive_rate - false_positives) / (sensitivity - false_positives)


def central_interval(draws: Floats) -> Interval:
    lower, upper = np.quantile(draws, [0.025, 0.975])
    return float(lower), float(upper)


def likelihood_ratio_interval(if_present: Rate, if_absent: Rate) -> Interval | None:
    """The log method (Simel, Samsa and Matchar, 1991), or Jeffreys' where a count is 0 or all."""
    rates = (if_present, if_absent)
    if not any(rate.total for rate in rates) or any(r.value == 0 and not r.total for r in rates):
        return None
    if any(rate.value == 0 for rate in rates) or all(r.value == 1 or not r.total for r in rates):
        return central_interval(if_present.draws(0) / if_absent.draws(1))
    variance = sum(1 / rate.count - 1 / rate.total for rate in rates if rate.total)
    ratio, factor = if_present.value / if_absent.value, float(np.exp(Z_95 * np.sqrt(variance)))
    return ratio / factor, ratio * factor


def corrected_base_rate_interval(
    positive: Rate, sensitivity: Rate, false_positives: Rate
) -> Interval | None:
    """Lang and Reiczigel (2014); or, where the accuracy is taken as known, the exact interval."""

    def shrunk(rate: Rate, added: float) -> tuple[float, float]:
        if not rate.total:
            return rate.value, 0.0
        value = (rate.count + added / 2) / (rate.total + added)
        return value, value * (1 - value) / (rate.total + added)

    if not (sensitivity.total or false_positives.total):
        if not (exact := positive.interval()):
            return None
        low, high = (
            corrected_base_rate(e, sensitivity.value, false_positives.value) for e in exact
        )
        return max(low, 0.0), min(high, 1.0)
    share, share_variance = shrunk(positive, Z_95**2)
    (hits, hits_variance), (alarms, alarms_variance) = (
        shrunk(sensitivity, 2),
        shrunk(false_positives, 2),
    )
    if hits <= alarms:
        return 0.0, 1.0
    rate = corrected_base_rate(share, hits, alarms)
    centre = rate + 2 * Z_95**2 * (rate * hits_variance - (1 - rate) * alarms_variance)
    variance = share_variance + rate**2 * hits_variance + (1 - rate) ** 2 * alarms_variance
    margin = Z_95 * variance**0.5 / (hits - alarms)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)
