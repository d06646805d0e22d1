"""The engine: the percentage of people with j or more abnormal contrasts, with its error."""

from dataclasses import dataclass

import numpy as np

from baserate.progress import report_progress
from baserate.stats.cache import cached
from baserate.stats.contrasts import Contrasts, Floats, principal_root
from baserate.stats.count_moments import count_variance, single_chances
from baserate.stats.equal_correlations import shares_if_equal
from baserate.stats.estimators import Estimator, radial_estimator, sweep_estimator
from baserate.stats.points import MOST_LATTICE_POINTS
from baserate.stats.simulation import Simulation, simulate

STANDARD_ERRORS_STATED = 4

_FEWEST_REPLICATES = 32
_MOST_POINTS = 1 << 26
_CELLS_BETWEEN_PROGRESS = 1 << 21
_MOST_REPLICATE_CELLS = 1 << 19
_OUT_OF_REACH = 7.0  # standard deviations
_TABLE_ERROR = 5e-6  # what tables and single precision can add


@dataclass(frozen=True)
class CountRates:
    """`percent[j - 1]` have j or more. Every figure is within `error` points of the exact one."""

    percent: tuple[float, ...]
    error: float


@cached
def count_rates(
    contrasts: Contrasts,
    simulation: Simulation | None = None,
    *,
    survey: bool = False,
    finer: int = 1,
) -> CountRates:
    """Base rates by randomised numerical integration, or by direct `simulation`.

    A `survey` of many rules settles for the accuracy of a million simulated cases. For a
    reference value, `finer` divides the error and uses other points. The same input always gives
    the same output.

    >>> from baserate.stats.contrasts import Contrasts
    >>> independent = Contrasts(np.eye(2), np.zeros(2), np.eye(2), np.zeros(2), two_sided=False)
    >>> [round(p, 2) for p in count_rates(independent).percent]
    [75.0, 25.0]
    """
    if not len(contrasts.cutoffs):
        return CountRates((), 0.0)
    shares, standard_error = (
        simulate(contrasts, simulation)
        if simulation
        else _integrate(contrasts, _Goal.choose(contrasts, survey).finer(finer))
    )
    error = STANDARD_ERRORS_STATED * standard_error + _TABLE_ERROR
    return CountRates(tuple((100 * shares).tolist()), 100 * error)


def _standardised(contrasts: Contrasts) -> tuple[Floats, Floats]:
    """Unit-length loadings on as few axes as possible, and cut-offs in standard deviations."""
    loadings = contrasts.weights @ np.linalg.cholesky(contrasts.covariance)
    sds = np.linalg.norm(loadings, axis=1)
    means = contrasts.weights @ contrasts.mean
    if contrasts.two_sided and means.any():
        raise ValueError("Two-sided contrasts must have a mean of zero.")
    cutoffs = (contrasts.cutoffs - means) / sds
    reachable = (-cutoffs if contrasts.two_sided else cutoffs) > -_OUT_OF_REACH
    loadings = (loadings / sds[:, None])[reachable]
    axes = principal_root(loadings.T @ loadings)
    loadings = loadings @ (axes / np.linalg.norm(axes, axis=0))
    return loadings, np.minimum(cutoffs[reachable], _OUT_OF_REACH)


def _integrate(contrasts: Contrasts, goal: "_Goal") -> tuple[Floats, float]:
    loadings, cutoffs = _standardised(contrasts)
    chances = single_chances(cutoffs, contrasts.two_sided)
    shares = np.zeros(len(contrasts.cutoffs))
    if len(cutoffs) < 2:
        shares[: len(cutoffs)] = chances
        return shares, 0.0
    if (
        not contrasts.two_sided
        and (exact := shares_if_equal(loadings @ loadings.T, cutoffs)) is not None
    ):
        shares[: len(cutoffs)] = exact.clip(0, 1)
        return shares, 0.0
    moments = [float(chances.sum())]
    if (variance := count_variance(loadings, cutoffs, contrasts.two_sided)) is not None:
        moments.append(variance + moments[0] ** 2)
    if contrasts.two_sided:
        estimator = radial_estimator(loadings, cutoffs)
    else:
        estimator = sweep_estimator(loadings @ loadings.T, cutoffs)
    estimate, errors = _refine(estimator, len(cutoffs), np.array(moments), goal)
    shares[: len(cutoffs)] = np.minimum.accumulate(estimate.clip(0, 1))
    return shares, float(errors.max())


@dataclass(frozen=True)
class _Goal:
    """Standard errors to reach. A million simulated cases have up to 5e-4."""

    largest: float
    rare: float  # the smallest that is asked, however rare the count
    first_size: int = 512
    seed: int = 2007

    @staticmethod
    def choose(contrasts: Contrasts, survey: bool) -> "_Goal":
        if len(contrasts.mean) <= 5:
            return _Goal(1.8e-5, 1e-5, first_size=2048)
        if survey:
            return _Goal(4e-4, 4e-5)
        # Each family gets about the same share of the time, so the cheaper ones come out finer.
        count = len(contrasts.cutoffs)
        if contrasts.two_sided:
            size = 8192 if 12 < count <= 24 else 2048 if count < 300 else 512
            return _Goal(2.5e-4 if count > 30 else 2e-4 if count > 15 else 1.4e-4, 3e-5, size)
        return _Goal(1.8e-4 if count > 16 else 1e-4, 2e-5, first_size=2048)

    def finer(self, times: int) -> "_Goal":
        return _Goal(
            self.largest / times, self.rare / times, self.first_size, self.seed + times - 1
        )

    def shortfall(self, shares: Floats, errors: Floats) -> float:
        """How many times the work so far is needed. Rare counts get finer figures."""
        of_million_cases = np.sqrt(np.abs(shares) / 1e6)
        return float((errors / of_million_cases.clip(self.rare, self.largest)).max() ** 2)


def _refine(
    estimator: Estimator, contrasts: int, moments: Floats, goal: _Goal
) -> tuple[Floats, Floats]:
    """Add replicates until the goal is met, and start again with larger ones if it is far off."""
    rng = np.random.default_rng(goal.seed)
    largest_size = min(MOST_LATTICE_POINTS, 1 << (_MOST_REPLICATE_CELLS // contrasts).bit_length())
    size = min(goal.first_size, largest_size)
    batches: list[Floats] = []
    done, wanted, expected = 0, _FEWEST_REPLICATES, np.inf
    while True:
        while done < wanted:
            report_progress(min(1.0, done * size / expected))
            count = min(wanted - done, max(1, _CELLS_BETWEEN_PROGRESS // (size * contrasts)))
            batches.append(estimator(count, size, rng))
            done += count
        shares, errors = _controlled_mean(np.concatenate(batches), moments)
        shortfall = goal.shortfall(shares, errors)
        if shortfall <= 1 or done * size >= _MOST_POINTS:
            return shares, errors
        expected = done * size * shortfall * 1.15
        if shortfall > 5 and size < largest_size:
            size = min(largest_size, size << round(0.8 * np.log2(shortfall)))
            batches, done, wanted = [], 0, _FEWEST_REPLICATES
        else:
            wanted = int(done * np.clip(0.9 * shortfall, 1.1, 2))


def _controlled_mean(replicates: Floats, moments: Floats) -> tuple[Floats, Floats]:
    """The replicates' mean and its standard error, with the count's moments as control variates.

    P(1 or more), P(2 or more), ... add up to E[N], and with weights 1, 3, 5, ... to E[N²]. A
    regression on how far each replicate misses those removes the error that goes with the miss.
    """
    count, contrasts = replicates.shape
    weights = np.stack([np.ones(contrasts), 2.0 * np.arange(contrasts) + 1])[: len(moments)]
    design = np.column_stack([np.ones(count), (replicates @ weights.T - moments) / moments])
    solver = np.linalg.pinv(design, rtol=1e-7)
    coefficients = solver @ replicates
    residuals = replicates - design @ coefficients
    variances = np.einsum("ij,ij->j", residuals, residuals) / (count - design.shape[1])
    return coefficients[0], np.sqrt(variances * (solver[0] @ solver[0]))
