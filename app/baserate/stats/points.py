"""Evenly spread points, randomised so that each set is an independent, unbiased replicate.

These take the place of `scipy.stats.qmc`, whose import takes longer than most analyses.
"""

from collections.abc import Iterator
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


def normal_points(
    size: int, dimensions: int, block: int, rng: np.random.Generator
) -> Iterator[Singles]:
    """One shifted lattice of standard normal points, as columns, `block` at a time.

    `size` and `block` are powers of 2. Each block is overwritten by the next.
    """
    shifts = rng.integers(MOST_LATTICE_POINTS, size=(dimensions, 1), dtype=np.uint16)
    points = np.empty((dimensions, min(size, block)), np.float32)
    for start in range(0, size, block):
        # 16-bit sums wrap round, which is the lattice's modulus.
        levels = _lattice(size, dimensions)[:, start : start + block] + shifts
        for first in range(0, dimensions, 4):  # a few rows, so that the index stays small
            rows = slice(first, first + 4)
            _normal_levels().take(levels[rows], mode="clip", out=points[rows])
        yield points


def rotations(count: int, dimensions: int, rng: np.random.Generator) -> Singles:
    """Uniformly random orthogonal matrices (Mezzadri, 2007)."""
    q, r = np.linalg.qr(rng.standard_normal((count, dimensions, dimensions)))
    uniform: Singles = (q * np.sign(np.diagonal(r, axis1=1, axis2=2))[:, None, :]).astype("f4")
    return uniform


@lru_cache(maxsize=4)
def directions(size: int, dimensions: int) -> Singles:
    """About `size` well-spread unit vectors, as columns. Opposite directions count as one."""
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
        return np.ascontiguousarray(frames.reshape(-1, dimensions).T)
    return np.stack(columns).astype(np.float32)
