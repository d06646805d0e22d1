"""Standardised scores among people who share one value of a predictor, such as earlier ability."""

import numpy as np

from baserate.stats.contrasts import Floats


def given_predictor(
    correlations: Floats, with_predictor: Floats, predictor_z: float
) -> tuple[Floats, Floats]:
    """The conditional mean and covariance of a multivariate normal distribution."""
    return with_predictor * predictor_z, correlations - np.outer(with_predictor, with_predictor)
