"""Many roots at once. `scipy.optimize` would double the time that the command line takes."""

from collections.abc import Callable

import numpy as np

from baserate.stats.contrasts import Floats


def solve_increasing(
    function: Callable[[Floats], Floats], low: float | Floats, high: float | Floats
) -> Floats:
    """Bisect for where each element of `function` crosses 0, or the end that it is nearest at."""
    start, width = np.asarray(low, float), np.asarray(high, float) - low
    for _ in range(40):
        width = width / 2
        start = np.where(function(start + width) < 0, start + width, start)
    roots: Floats = start + width / 2
    return roots
