"""`baserate.base_rates`."""

from typing import Unpack

from baserate.analyses.rates.analysis import ANALYSIS
from baserate.analyses.rates.request import RatesDraft
from baserate.library.arguments import question
from baserate.library.batteries import BatteryOptions, BatterySource, with_setup


def make_draft(
    matrix: BatterySource,
    criterion: str | float = "5",
    *,
    compare_criteria: bool = False,
    all_pairs: bool = False,
    **options: Unpack[BatteryOptions],
) -> RatesDraft:
    """The percentage of healthy people with j or more low scores or large differences.

    `matrix` is a correlation matrix, a battery's name, a file, or a number of tests together with
    `correlation`. `criterion` is a percentile, or SDs such as "1.5sd". The result's `low`,
    `pairwise` and `deviation` start at one or more. Bad input raises `InputError`.

    Crawford, Garthwaite and Gault (2007), Neuropsychology, 21, 419-430.

    >>> rates = base_rates([[1, 0.6, 0.5], [0.6, 1, 0.4], [0.5, 0.4, 1]])
    >>> [round(percent, 1) for percent in rates.low]
    [11.8, 2.7, 0.5]
    """
    draft = RatesDraft(compare_criteria=compare_criteria, all_pairs=all_pairs)
    return with_setup(draft, matrix, criterion, options)


base_rates = question("base_rates", make_draft, ANALYSIS)
