"""The input of Group study, as typed."""

from dataclasses import dataclass, field

from baserate.analyses.battery.setup import SetupDraft
from baserate.table import Table

SAMPLES = ("counts", "scores", "none")
NORMS = ("battery", "group", "file")


@dataclass(frozen=True, kw_only=True)
class StudyDraft(SetupDraft):
    """`sample` says whether `impaired` or `people` is tested, or neither.

    `norms` says whether the battery is used, or one is derived from the reference people: the
    rows of `people` with `reference_label` in `group_column`, or the table `reference`.
    """

    at_least: str = ""
    sample: str = "counts"
    impaired: str = ""
    people: Table | None = None
    columns: dict[str, str] = field(default_factory=dict)  # by test; "" for one not given
    missing_codes: str = ""
    norms: str = "battery"
    group_column: str = ""
    reference_label: str = ""
    reference: Table | None = None
    clinical_reference: bool = False
    test_columns: tuple[str, ...] = ()
    higher_is_worse: tuple[str, ...] = ()
    repair_derived: bool = False
    plan: bool = False
    limit: str = "5"
