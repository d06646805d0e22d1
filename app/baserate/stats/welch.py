"""Comparing two means from their summaries."""

from scipy.special import stdtr

from baserate.stats.proportions import SMALLEST_P


def welch_test(
    first: tuple[float, float, int], second: tuple[float, float, int]
) -> tuple[float, float]:
    """t and its two-sided p for two groups given as (mean, SD, size) (Welch, 1947)."""
    variances = [sd**2 / size for _, sd, size in (first, second)]
    t = (first[0] - second[0]) / sum(variances) ** 0.5
    df = sum(variances) ** 2 / (
        variances[0] ** 2 / (first[2] - 1) + variances[1] ** 2 / (second[2] - 1)
    )
    return float(t), max(float(2 * stdtr(df, -abs(t))), SMALLEST_P)
