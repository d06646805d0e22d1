"""Two estimators of P(j or more abnormal) that integrate one dimension exactly.

Along a line through a sampled point each contrast turns abnormal at one place. Sorting those
places gives the stretch of the line with j or more abnormal, for every j at once, and a table
gives its probability.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from scipy.special import chdtrc, ndtr

from baserate.stats.contrasts import Floats, Singles, principal_root
from baserate.stats.points import directions, normal_points, rotations

# (replicates, points in each, generator) -> a row of probabilities for each replicate
Estimator = Callable[[int, int, np.random.Generator], Singles]

_TABLE_STEPS = 1 << 13
_NORMAL_SPAN = 7.0


def _mean_sorted_lookup(places: Singles, table: Singles) -> Singles:
    """Average `table` at the largest place of each point, at the second largest, and so on."""
    steps = places.astype(np.int32)
    steps.sort()
    weights = np.full(steps.shape[1], 1 / steps.shape[1], np.float32)
    means: Singles = weights @ table.take(steps, mode="clip")
    return means[:, ::-1]


@cache
def _normal_table() -> Singles:
    places = ((np.arange(_TABLE_STEPS) + 0.5) / _TABLE_STEPS * 2 - 1) * _NORMAL_SPAN
    return np.asarray(ndtr(places), np.float32)


def _general_factor(correlations: Floats) -> Floats:
    """Loadings, all positive, of a standard normal factor that the scores share.

    Positive loadings make the count fall steadily along the factor, whatever the correlations.
    """
    totals = correlations.sum(axis=1)
    if totals.min() > 0.2 * totals.mean() > 0:
        on_sum: Floats = totals / np.sqrt(totals.sum())
        return on_sum
    shapes = np.stack([np.ones(len(totals)), np.maximum(totals, 0.2 * np.abs(totals).mean())])
    lengths = np.einsum("ij,ji->i", shapes, np.linalg.solve(correlations, shapes.T))
    candidates = shapes / np.sqrt(lengths)[:, None]
    strongest: Floats = candidates[candidates.mean(axis=1).argmax()]
    return strongest


def sweep_estimator(correlations: Floats, cutoffs: Floats) -> Estimator:
    """For standardised scores below `cutoffs`: sample all but a general factor, and sweep that."""
    factor = _general_factor(correlations)
    residual = principal_root(correlations - np.outer(factor, factor))
    steps_per_unit = _TABLE_STEPS / (2 * _NORMAL_SPAN)
    slopes = (residual.T / factor * steps_per_unit).astype(np.float32)
    offsets = ((cutoffs / factor + _NORMAL_SPAN) * steps_per_unit).astype(np.float32)

    def estimate(replicates: int, size: int, rng: np.random.Generator) -> Singles:
        places = normal_points(replicates, size, len(slopes), rng) @ slopes
        places += offsets
        return _mean_sorted_lookup(places, _normal_table())

    return estimate


@lru_cache(maxsize=32)
def _radius_table(dimensions: int, reach: float) -> Singles:
    """The chance that a contrast of each size at radius 1 exceeds 1 at a random radius."""
    sizes = (np.arange(_TABLE_STEPS) + 0.5) / _TABLE_STEPS * reach
    return chdtrc(dimensions, sizes**-2).astype(np.float32)


def radial_estimator(loadings: Floats, cutoffs: Floats) -> Estimator:
    """For contrasts of mean 0 beyond ±`cutoffs`: sample directions, and integrate the radius.

    `loadings` has a unit-length row for each contrast, on independent standard normal axes.
    """
    dimensions = loadings.shape[1]
    reach = float(np.ceil(4 / cutoffs.min()) / 4)
    table = _radius_table(dimensions, reach)
    slopes = np.ascontiguousarray(loadings.T / cutoffs * (_TABLE_STEPS / reach), np.float32)

    def estimate(replicates: int, size: int, rng: np.random.Generator) -> Singles:
        sizes = directions(size, dimensions) @ (rotations(replicates, dimensions, rng) @ slopes)
        return _mean_sorted_lookup(np.abs(sizes, out=sizes), table)

    return estimate
