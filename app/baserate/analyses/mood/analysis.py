"""Mood scales, from Draft to Report."""

from baserate.analyses.base import Analysis
from baserate.analyses.mood.report import describe
from baserate.analyses.mood.request import MoodDraft, parse
from baserate.analyses.mood.result import compute

ANALYSIS = Analysis(
    "mood",
    MoodDraft,
    parse,
    compute,
    describe,
    prompt=(
        "Choose a scale and type the patient's scores or item answers, or open a spreadsheet "
        "of people."
    ),
)
