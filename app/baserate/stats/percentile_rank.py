"""Mid-rank percentile ranks, with intervals that allow for ties (Crawford et al., 2009)."""

from typing import Literal, get_args

import numpy as np
from scipy.special import betainc, betaln

from baserate.stats.contrasts import Floats
from baserate.stats.roots import solve_increasing

IntervalMethod = Literal["bayes", "classical", "mid-p"]
INTERVAL_METHODS: tuple[IntervalMethod, ...] = get_args(IntervalMethod)

LARGEST_ALLOWANCE = 5.0  # chosen by build_scripts/mood_norms/check.py


def mid_ranks(below: Floats, tied: Floats, total: float) -> Floats:
    return 100 * (below + tied / 2) / total


def _mixture_cdf(p: Floats, first: Floats, tied: Floats, total: float) -> Floats:
    """The mean of Beta(a, total + 1 - a) distribution functions, a = first, ..., first + tied.

    The sum telescopes, so the cost does not grow with the number of ties.
    """

    def cdf_and_sum_onwards(start: Floats) -> tuple[Floats, Floats]:
        a, b = np.maximum(start, 1e-12), np.maximum(total + 1 - start, 1e-12)
        cdf = np.asarray(betainc(a, b, p), float)
        density_term = np.exp(a * np.log(p) + b * np.log1p(-p) - betaln(a, b))
        return cdf, (total * p - start + 1) * cdf + density_term

    _, from_first = cdf_and_sum_onwards(first)
    last, from_last = cdf_and_sum_onwards(first + tied)
    return (from_first - from_last + last) / (tied + 1)


def rank_intervals(
    below: Floats, tied: Floats, total: float, method: IntervalMethod = "bayes", level: float = 95
) -> tuple[Floats, Floats]:
    """Lower and upper limits for the percentile rank of each score.

    >>> lower, upper = rank_intervals(np.array([85.0]), np.array([10.0]), 100)
    >>> round(float(lower[0]), 2), round(float(upper[0]), 2)
    (80.36, 96.74)
    """
    tail = (1 - level / 100) / 2

    def limit(target: float, shifts: tuple[float, ...]) -> Floats:
        def excess(p: Floats) -> Floats:
            cdfs = [_mixture_cdf(p, below + shift, tied, total) for shift in shifts]
            mean: Floats = np.mean(cdfs, axis=0)
            return mean - target

        return (100 * solve_increasing(excess, np.zeros_like(below), 1.0)).round(9)

    # P(x or more of N) is Beta(x, N - x + 1), P(more than x) is shifted by 1, Jeffreys' by a half.
    shifts: dict[str, tuple[tuple[float, ...], tuple[float, ...]]] = {
        "bayes": ((0.5,), (0.5,)),
        "classical": ((0,), (1,)),
        "mid-p": ((0, 1), (0, 1)),
    }
    return limit(tail, shifts[method][0]), limit(1 - tail, shifts[method][1])


def model_allowance(ranks: Floats, largest: float = LARGEST_ALLOWANCE) -> Floats:
    """Points added to each side of a modelled rank's interval: `largest` at the median."""
    share = ranks / 100
    allowance: Floats = largest * np.sqrt(4 * share * (1 - share))
    return allowance
