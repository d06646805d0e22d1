"""How unusual a whole profile is (Huba, 1985; Huizenga et al., 2007, for small norm samples)."""

import numpy as np
from scipy.special import chdtrc, fdtrc

from baserate.stats.contrasts import Floats


def mahalanobis(
    departures: Floats, covariance: Floats, norm_size: int | None = None
) -> tuple[float, float]:
    """The squared distance from the mean, and the share of people who are further from it."""
    squared = max(0.0, float(departures @ np.linalg.solve(covariance, departures)))
    tests, n = len(departures), norm_size
    if n is None:
        return squared, float(chdtrc(tests, squared))
    hotelling = squared * n / (n + 1)
    return squared, float(fdtrc(tests, n - tests, hotelling * (n - tests) / ((n - 1) * tests)))
