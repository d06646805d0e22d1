"""How rare one score or difference is, in a large norm sample or in one of `norm_size` people.

Small samples follow Crawford and Howell (1998) and, for a difference between two standardised
scores, the Revised Standardized Difference Test of Crawford and Garthwaite (2005).
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from baserate.stats.contrasts import Floats


@dataclass(frozen=True)
class Spread:
    """The distribution of contrasts with these SDs. `pair_correlations` selects the RSDT."""

    sds: Floats
    norm_size: int | None = None
    pair_correlations: Floats | None = None

    def _variance_terms(self, n: int) -> tuple[Floats, Floats]:
        """(a, b) such that a value is t * sqrt(a + b t²), for Student's t on n - 1 df."""
        inflation, r = (n + 1) / n, self.pair_correlations
        if r is None:
            return inflation * self.sds**2, np.zeros_like(self.sds)
        unit = (1 - r**2) / (2 * (n - 1) ** 2)
        constant = 2 - 2 * r + 2 * (1 - r**2) / (n - 1) + (5 + r) * unit
        return inflation * constant, inflation * (1 + r) * unit

    def share_below(self, values: Floats) -> Floats:
        if self.norm_size is None:
            return ndtr(values / self.sds)
        a, b = self._variance_terms(self.norm_size)
        t = values * np.sqrt(2 / (a + np.sqrt(a**2 + 4 * b * values**2)))
        return stdtr(self.norm_size - 1, t)

    def quantile(self, share: float) -> Floats:
        if self.norm_size is None:
            return float(ndtri(share)) * self.sds
        a, b = self._variance_terms(self.norm_size)
        t = float(stdtrit(self.norm_size - 1, share))
        values: Floats = t * np.sqrt(a + b * t**2)
        return values
