"""Battery base rates, from Draft to Report."""

from baserate.analyses.base import Analysis
from baserate.analyses.rates.report import describe
from baserate.analyses.rates.request import RatesDraft, parse
from baserate.analyses.rates.result import compute

ANALYSIS = Analysis(
    "rates",
    RatesDraft,
    parse,
    compute,
    describe,
    prompt=(
        "Choose a battery, or enter the correlations between your tests, to see how many "
        "healthy people show low scores and large differences."
    ),
)
