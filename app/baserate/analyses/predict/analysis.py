"""Predictive value, from Draft to Report."""

from baserate.analyses.base import Analysis
from baserate.analyses.predict.report import describe
from baserate.analyses.predict.request import PredictDraft, parse
from baserate.analyses.predict.result import compute

ANALYSIS = Analysis(
    "predict",
    PredictDraft,
    parse,
    compute,
    describe,
    prompt=(
        "Enter the test's sensitivity and false-positive rate, and how common the condition is"
        " among the people you assess."
    ),
)
