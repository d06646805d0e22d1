"""`baserate.predictive_value`."""

from baserate.analyses.predict.analysis import ANALYSIS
from baserate.analyses.predict.request import PredictDraft
from baserate.library.arguments import question, typed

TypedRate = float | str | None
Count = int | str | None


def make_draft(
    sensitivity: TypedRate = None,
    false_positive_rate: TypedRate = None,
    base_rate: TypedRate = None,
    *,
    specificity: TypedRate = None,
    positive_rate: TypedRate = None,
    true_positives: Count = None,
    false_negatives: Count = None,
    false_positives: Count = None,
    true_negatives: Count = None,
    rule: str = "",
) -> PredictDraft:
    """The probability of a condition after a positive and after a negative result.

    A rate is 0.6, "60%" or "60/100"; counts bring intervals. Give `base_rate`, or `positive_rate`
    to estimate it. The result's `base_rate`, `ppv` and `npv` are percentages. Bad input raises
    `InputError`.

    >>> round(predictive_value("60%", "10%", "5%").ppv)
    24
    """
    return PredictDraft(
        sensitivity=typed(sensitivity),
        false_positive_rate=typed(false_positive_rate),
        specificity=typed(specificity),
        base_rate=typed(base_rate),
        positive_rate=typed(positive_rate),
        true_positives=typed(true_positives),
        false_negatives=typed(false_negatives),
        false_positives=typed(false_positives),
        true_negatives=typed(true_negatives),
        rule=rule,
    )


predictive_value = question("predictive_value", make_draft, ANALYSIS)
