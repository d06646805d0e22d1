import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from baserate import InputError, predictive_value
from baserate.report.charts import IconArray
from expected.r_packages import (
    KNOWN_ACCURACY,
    LANG_REICZIGEL,
    POST_TEST,
    PREDICTIVE_VALUES,
    TWO_BY_TWO,
)
from helpers import report_of, words_of


def test_the_guides_examples():
    assert predictive_value("60%", "10%", "5%").ppv == pytest.approx(24)
    assert round(predictive_value(0.6, "10/100", "70 %").ppv) == 93
    clinic = predictive_value("80%", "25%", positive_rate="60%")
    assert (round(clinic.base_rate, 1), round(clinic.ppv)) == (63.6, 85)


@pytest.mark.parametrize("case", PREDICTIVE_VALUES)
def test_values_match_riskyr(case):
    base_rate, sensitivity, specificity, *expected = case
    result = predictive_value(f"{100 * sensitivity}%", None, base_rate, specificity=specificity)
    assert [
        result.ppv / 100,
        result.npv / 100,
        result.lr_positive,
        result.lr_negative,
    ] == pytest.approx(expected)
    assert not result.intervals


@pytest.mark.parametrize("case", TWO_BY_TWO)
def test_a_cohorts_table_matches_epir(case):
    cells = dict(
        zip(
            ("true_positives", "false_negatives", "false_positives", "true_negatives"),
            case[0],
            strict=True,
        )
    )
    intervals = predictive_value(base_rate="table", **cells).intervals
    names = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")
    for name, expected in zip(names, case[1:], strict=True):
        if None not in expected:
            assert np.array(intervals[name]) / (
                1 if name.startswith("lr") else 100
            ) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("positive", "tested", "sensitivity", "specificity", "expected"), KNOWN_ACCURACY
)
def test_known_accuracy_matches_epir_or_is_refused(
    positive, tested, sensitivity, specificity, expected
):
    options = {"specificity": specificity, "positive_rate": f"{positive}/{tested}"}
    if 0 < expected[0] < 1:
        result = predictive_value(sensitivity, **options)
        assert [result.base_rate, *result.intervals["base_rate"]] == pytest.approx(
            100 * np.array(expected)
        )
    else:
        with pytest.raises(InputError, match="does not fit this clinic"):
            predictive_value(sensitivity, **options)


@pytest.mark.parametrize(
    ("positive", "sensitivity", "specificity", "estimate", "limits"), LANG_REICZIGEL
)
def test_lang_reiczigel_matches_asht(positive, sensitivity, specificity, estimate, limits):
    result = predictive_value(sensitivity, specificity=specificity, positive_rate=positive)
    assert [result.base_rate, *result.intervals["base_rate"]] == pytest.approx(
        100 * np.array([estimate, *limits])
    )
    assert result.intervals["ppv"][0] < result.ppv < result.intervals["ppv"][1]


@pytest.mark.parametrize(("sensitivity", "alarms", "base_rate", "positive", "negative"), POST_TEST)
def test_post_test_intervals_match_bootcomb(sensitivity, alarms, base_rate, positive, negative):
    intervals = predictive_value(sensitivity, alarms, base_rate).intervals
    found = np.array([*intervals["ppv"], *intervals["after_negative"]]) / 100
    assert found[: 2 + len(negative)] == pytest.approx(positive + negative, abs=0.002)


@pytest.mark.parametrize("rate", ["1", "5", 60, "101%", "-0.1", "7/5", "3/0", "1.5/3", "often"])
def test_doubtful_rates_are_refused(rate):
    with pytest.raises(InputError) as caught:
        predictive_value(rate, "10%", "5%")
    assert caught.value.field == "sensitivity"


@pytest.mark.parametrize(
    ("alarms", "positive", "words"),
    [
        ("25%", "25%", "does not fit"),
        ("25%", "80%", "does not fit"),
        ("80%", "80%", "no better than chance"),
    ],
)
def test_a_base_rate_is_never_clipped_into_a_certainty(alarms, positive, words):
    with pytest.raises(InputError, match=words):
        predictive_value("80%", alarms, positive_rate=positive)


def test_the_report_echoes_the_rates_and_counts_people():
    words = words_of("predict", "0.6", "10/100", "5%", rule="2 or more of 10 scores")
    assert "Sensitivity 0.6 60.0%" in words
    assert "Of 1,000 people you assess, 50 will have the condition, and 30 of them" in words
    assert "optimistic" in words


RATES = st.builds(
    lambda count, rest: f"{count}/{count + rest}", st.integers(0, 4), st.integers(0, 4)
) | st.sampled_from(["0%", "100%", "0.001%", "50%"])


@given(RATES, RATES, RATES, st.sampled_from(["base_rate", "positive_rate"]))
def test_any_rates_give_a_coherent_report_or_a_message(sensitivity, alarms, share, which):
    try:
        report = report_of("predict", sensitivity, alarms, **{which: share})
    except InputError:
        return
    result = predictive_value(sensitivity, alarms, **{which: share})
    assert all(
        np.isfinite(limits).all() and limits[0] <= limits[1] for limits in result.intervals.values()
    )
    assert 0 < result.base_rate < 100
    icons = next(block for block in report.blocks if isinstance(block, IconArray))
    assert sum(group.count for group in icons.groups) == 1000
