"""The score labels of the AACN consensus (Guilmette et al., 2020)."""

from bisect import bisect_right

from baserate.norms.metric import Metric

_LABELS = (
    "Exceptionally low",
    "Below average",
    "Low average",
    "Average",
    "High average",
    "Above average",
    "Exceptionally high",
)
_INDEX_STARTS = (70, 80, 90, 110, 120, 130)
_PERCENTILE_STARTS = (2, 9, 25, 75, 91, 98)


def score_label(score: float, metric: Metric, higher_is_worse: bool = False) -> str:
    """The label of the performance, so a slow time is low. Percentiles are banded as they are."""
    if metric.key == "percentile":
        rank = 100 - score if higher_is_worse else score
        return _LABELS[bisect_right(_PERCENTILE_STARTS, round(rank, 9))]
    index = 100 + (-15 if higher_is_worse else 15) * metric.to_z(score)
    return _LABELS[bisect_right(_INDEX_STARTS, round(index, 9))]
