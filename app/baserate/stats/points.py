"""Evenly spread points, randomised so that each set is an independent, unbiased replicate.

These take the place of `scipy.stats.qmc`, whose import takes longer than most analyses.
"""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from baserate.stats.contrasts import Singles

MOST_LATTICE_POINTS = 1 << 16

# Good for every power of two (Hickernell, Hong, L'Ecuyer and Lemieux, 2000).
_KOROBOV_MULTIPLIER = 17797


@cache
def _normal_levels() -> Singles:
    """Normal quantiles going up and then down again, since lattices suit periodic functions."""
    levels = ndtri((np.arange(MOST_LATTICE_POINTS) + 0.5) / MOST_LATTICE_POINTS)
    levels /= levels.std()
    return np.concatenate([levels[::2], levels[::-2]]).astype(np.float32)


@lru_cache(maxsize=4)
def _lattice(size: int, dimensions: int) -> NDArray[np.uint16]:
    steps = np.array([pow(_KOROBOV_MULTIPLIER, d, size) for d in range(dimensions)], np.uint16)
    positions = np.arange(0, MOST_LATTICE_POINTS, MOST_LATTICE_POINTS // size).astype(np.uint16)
    return steps[:, None] * positions


def normal_points(sets: int, size: int, dimensions: int, rng: np.random.Generator) -> Singles:
    """Standard normal points on shifted lattices: (sets, size, dimensions), size a power of 2."""
    shifts = rng.integers(MOST_LATTICE_POINTS, size=(sets, dimensions, 1), dtype=np.uint16)
    # 16-bit sums wrap round, which is the lattice's modulus.
    return _normal_levels().take(_lattice(size, dimensions) + shifts).transpose(0, 2, 1)


def rotations(count: int, dimensions: int, rng: np.random.Generator) -> Singles:
    """Uniformly random orthogonal matrices (Mezzadri, 2007)."""
    q, r = np.linalg.qr(rng.standard_normal((count, dimensions, dimensions)))
    uniform: Singles = (q * np.sign(np.diagonal(r, axis1=1, axis2=2))[:, None, :]).astype("f4")
    return uniform


@lru_cache(maxsize=4)
def directions(size: int, dimensions: int) -> Singles:
    """About `size` well-spread unit vectors, where opposite directions count as the same."""
    step = np.arange(size) + 0.5
    share = step / size
    if dimensions == 2:
        columns = [np.cos(np.pi * share), np.sin(np.pi * share)]
    elif dimensions == 3:  # a Fibonacci spiral on a hemisphere
        angle, radius = np.pi * (np.sqrt(5) - 1) * step, np.sqrt(1 - share**2)
        columns = [radius * np.cos(angle), radius * np.sin(angle), share]
    elif dimensions == 4:  # a super-Fibonacci spiral (Alexa, 2022)
        first, second = 2 * np.pi * step / np.sqrt(2), np.pi * step / 1.533751168755204
        inner, outer = np.sqrt(share), np.sqrt(1 - share)
        columns = [inner * np.cos(first), inner * np.sin(first)]
        columns += [outer * np.cos(second), outer * np.sin(second)]
    else:  # whole sets of axes, each of which integrates every quadratic exactly
        frames = rotations(-(-size // dimensions), dimensions, np.random.default_rng(0))
        return frames.reshape(-1, dimensions)
    return np.stack(columns, axis=1).astype(np.float32)
