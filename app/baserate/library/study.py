"""`baserate.group_study`."""

from collections.abc import Mapping, Sequence
from typing import Unpack

from baserate.analyses.study.analysis import ANALYSIS
from baserate.analyses.study.draft import StudyDraft
from baserate.errors import InputError
from baserate.library.arguments import TableSource, question, table_from, typed, typed_list
from baserate.library.batteries import BatteryOptions, BatterySource, with_setup


def make_draft(
    battery: BatterySource = None,
    criterion: str | float = "5",
    *,
    at_least: int | str | None = None,
    impaired: str | tuple[int, int] | None = None,
    scores: TableSource | None = None,
    scores_sheet: str | None = None,
    controls_sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    missing: str | Sequence[float] | None = None,
    group_column: str = "",
    controls: str = "",
    controls_file: TableSource | None = None,
    test_columns: Sequence[str] = (),
    clinical_reference: bool = False,
    plan: bool = False,
    limit: float | str = 5,
    **options: Unpack[BatteryOptions],
) -> StudyDraft:
    """Whether more of a sample have `at_least` low scores than chance gives.

    The sample is `impaired`, such as (48, 120), or `scores`: a file, or columns by name. Norms come
    from `battery`, or from your own controls: those labelled `controls` in `group_column`, or
    those in `controls_file`. The result has `base_rate`, `impaired`, `n` and `p_value`. Bad input
    raises `InputError`.

    Crawford, Garthwaite and Gault (2007), Neuropsychology, 21, 419-430.

    >>> study = group_study(16, "1sd", correlation=0.5, at_least=3, impaired=(48, 120))
    >>> round(study.base_rate, 1), round(study.p_value, 3)
    (34.5, 0.121)
    """
    if impaired is not None and scores is not None:
        raise InputError("Give the count of impaired people or their scores, not both.", "impaired")
    if controls_file is not None and (group_column or controls):
        raise InputError("Controls are in a group column or a second file, not both.", "reference")
    norms = (
        "file" if controls_file is not None else "group" if group_column or controls else "battery"
    )
    derived = norms != "battery"
    if not derived and (test_columns or clinical_reference):
        raise InputError(
            "Say where the reference group is: a group column, or a second file.", "norms"
        )
    sheet = options.get("sheet")
    draft = StudyDraft(
        at_least=typed(at_least),
        sample="scores" if scores is not None else "none" if impaired is None else "counts",
        impaired="/".join(map(typed, impaired)) if isinstance(impaired, tuple) else typed(impaired),
        people=None if scores is None else table_from(scores, scores_sheet or sheet),
        columns=dict(columns or {}),
        missing_codes=typed_list(missing),
        norms=norms,
        group_column=group_column,
        reference_label=typed(controls),
        reference=None
        if controls_file is None
        else table_from(controls_file, controls_sheet or sheet),
        clinical_reference=clinical_reference,
        test_columns=tuple(test_columns),
        # With derived norms these two are about the derived battery.
        higher_is_worse=tuple(options.pop("higher_is_worse", ())) if derived else (),
        repair_derived=derived and options.pop("repair", False),
        plan=plan,
        limit=typed(limit),
    )
    return with_setup(draft, battery, criterion, options)


group_study = question("group_study", make_draft, ANALYSIS)
