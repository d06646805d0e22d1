"""Patient profile, from Draft to Report."""

from baserate.analyses.base import Analysis
from baserate.analyses.profile.report import describe
from baserate.analyses.profile.request import ProfileDraft, parse
from baserate.analyses.profile.result import compute

ANALYSIS = Analysis(
    "profile",
    ProfileDraft,
    parse,
    compute,
    describe,
    prompt=(
        "Choose a battery and type the patient's scores. Leave a test blank if it was not given."
    ),
)
