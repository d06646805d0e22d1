"""Whether a correlation matrix is possible, where it is not, and the nearest one that is."""

import numpy as np

from baserate.progress import report_progress
from baserate.stats.contrasts import Floats

_SMALLEST_EIGENVALUE = 1e-9
_REPAIRED_EIGENVALUE = 1e-6

# Rounding correlations to two decimals can move an eigenvalue about this far.
NEARLY_SINGULAR = 0.02
ALMOST_FULLY_PREDICTED = 0.95


def is_possible(matrix: Floats) -> bool:
    try:
        np.linalg.cholesky(matrix - _SMALLEST_EIGENVALUE * np.eye(len(matrix)))
    except np.linalg.LinAlgError:
        return False
    return True


def smallest_eigenvalue(matrix: Floats) -> float:
    return float(np.linalg.eigvalsh(matrix)[0])


def tests_in_conflict(matrix: Floats) -> list[int]:
    """Tests that are impossible together, but possible without any one; the most involved first."""
    involvement = np.abs(np.linalg.eigh(matrix)[1][:, 0])
    tests: list[int] = np.argsort(-involvement, kind="stable").tolist()
    for test in tests[::-1]:
        rest = [other for other in tests if other != test]
        if not is_possible(matrix[np.ix_(rest, rest)]):
            tests = rest
    return tests


def almost_fully_predicted(matrix: Floats) -> list[int]:
    """Tests whose variance the others nearly all explain, each judged without those before it."""
    left, found = list(range(len(matrix))), []
    while len(left) > 1:
        explained = 1 - 1 / np.diag(np.linalg.inv(matrix[np.ix_(left, left)]))
        if explained.max() < ALMOST_FULLY_PREDICTED:
            break
        found.append(left.pop(int(explained.argmax())))
    return found


def _floor_eigenvalues(matrix: Floats, floor: float) -> Floats:
    values, vectors = np.linalg.eigh(matrix)
    floored: Floats = (vectors * np.maximum(values, floor)) @ vectors.T
    return floored


def nearest_possible(matrix: Floats) -> Floats:
    """The nearest correlation matrix in least squares, by Higham's alternating projections."""
    current, correction = matrix.copy(), np.zeros_like(matrix)
    for step in range(300):
        report_progress(step / 300)
        shifted = current - correction
        projected = _floor_eigenvalues(shifted, 0.0)
        correction = projected - shifted
        current = projected.copy()
        np.fill_diagonal(current, 1.0)
        if np.abs(current - projected).max() < 1e-8:
            break
    current = _floor_eigenvalues(current, _REPAIRED_EIGENVALUE)
    sds = np.sqrt(np.diag(current))
    repaired: Floats = (current + current.T) / 2 / np.outer(sds, sds)
    np.fill_diagonal(repaired, 1.0)
    return repaired


def pairwise_correlations(scores: Floats, fewest_pairs: int) -> Floats:
    """Pearson's r from the rows that have both scores (NaN is missing); NaN where too few do."""
    present = (~np.isnan(scores)).astype(float)
    centred = np.nan_to_num(scores - np.nanmean(scores, axis=0))
    pairs, sums, squares = present.T @ present, centred.T @ present, (centred**2).T @ present
    spread = pairs * squares - sums**2
    with np.errstate(invalid="ignore", divide="ignore"):
        r = (pairs * (centred.T @ centred) - sums * sums.T) / np.sqrt(spread * spread.T)
    return np.where((pairs >= fewest_pairs) & np.isfinite(r), r, np.nan)
