"""Every score's percentile rank and interval, worked out once so that a person costs a look-up."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from baserate.norms.scale import Basis, Norm, Subscale
from baserate.report.numbers import fixed
from baserate.stats.contrasts import Floats
from baserate.stats.percentile_rank import (
    IntervalMethod,
    mid_ranks,
    model_allowance,
    rank_intervals,
)


@dataclass(frozen=True)
class RankTable:
    """Rows of rank, lower and upper limit, from one score below `lowest` to one above the top."""

    lowest: int
    rows: Floats

    def look_up(self, raw: Floats) -> Floats:
        """A row for each score, NaN for a NaN. Scores beyond the norms share the outer rows."""
        positions = np.clip(np.nan_to_num(raw) - self.lowest + 1, 0, len(self.rows) - 1)
        return np.where(np.isnan(raw)[:, None], np.nan, self.rows[positions.astype(int)])

    def row(self, raw: float) -> tuple[float, float, float]:
        rank, lower, upper = self.look_up(np.array([raw], float))[0].tolist()
        return rank, lower, upper


def _rows(weights: tuple[float, ...], norm: Norm, method: IntervalMethod, level: float) -> Floats:
    tied = np.array([0, *weights, 0]) * (norm.size / sum(weights))
    below = np.minimum(tied.cumsum() - tied, norm.size - tied).clip(0)
    ranks = mid_ranks(below, tied, norm.size).round(9)
    lower, upper = rank_intervals(below, tied, norm.size, method, level)
    allowance = model_allowance(ranks) if norm.basis == "modelled" else 0
    lower, upper = np.minimum(lower - allowance, ranks), np.maximum(upper + allowance, ranks)
    return np.column_stack([ranks, lower, upper]).clip(0, 100)


@lru_cache(maxsize=64)
def rank_table(subscale: Subscale, group: str, method: IntervalMethod, level: float) -> RankTable:
    norm = subscale.norm(group)
    rows = _rows(norm.weights, norm, method, level)
    if norm.other_reading:
        other = _rows(norm.other_reading, norm, method, level)
        rows[:, 1], rows[:, 2] = np.minimum(rows, other)[:, 1], np.maximum(rows, other)[:, 2]
    return RankTable(subscale.lowest, rows)


def rank_text(rank: float, basis: Basis) -> str:
    """Whole numbers, and one decimal from 99 up as in the paper; a model cannot support that."""
    if rank < 0.5:
        return "<1"
    if basis == "modelled":
        return ">99" if rank >= 99.5 else fixed(rank, 0)
    return ">99.9" if rank >= 99.95 else fixed(rank, 1 if rank >= 99 else 0)


def interval_text(rank: float, lower: float, upper: float, basis: Basis) -> str:
    if basis == "modelled":
        return f"{fixed(min(lower, 99), 0)} to {fixed(max(upper, 1), 0)}"
    decimals = 1 if rank >= 99 else 0
    limits = fixed(min(lower, 99.9), decimals), fixed(max(upper, 1), decimals)
    return " to ".join(limit.replace("100.0", "100") for limit in limits)
