"""Group study, from Draft to Report."""

from baserate.analyses.base import Analysis
from baserate.analyses.study.draft import StudyDraft
from baserate.analyses.study.report import describe
from baserate.analyses.study.request import parse
from baserate.analyses.study.result import compute

ANALYSIS = Analysis(
    "study",
    StudyDraft,
    parse,
    compute,
    describe,
    prompt=(
        "Choose a battery and a rule, then enter how many of your sample met it or open a "
        "spreadsheet of their scores."
    ),
)
