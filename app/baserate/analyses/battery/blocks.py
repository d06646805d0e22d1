"""The parts of a report that the three questions about a battery share."""

import math

from baserate.analyses.battery.result import BatteryResult
from baserate.analyses.battery.setup import SMALL_NORM_SAMPLE, Setup
from baserate.analyses.battery.wording import difference_phrase, low_phrase
from baserate.norms.battery import Battery
from baserate.report.blocks import Block, Note
from baserate.report.numbers import coefficient, trimmed
from baserate.text import counted, listed

NEGLIGIBLE = 0.01  # percent


def rows_worth_showing(rates: tuple[float, ...], at_least: int = 1) -> int:
    """How many j to show: up to the first negligible rate, unless few others would be cut."""
    shown = max(sum(rate >= NEGLIGIBLE for rate in rates) + 1, at_least)
    return len(rates) if len(rates) <= max(shown, 6) else shown


def spread_counts(last: int, most: int) -> list[int]:
    """Counts from 1 to `last`: all of them, or about `most` with the first few in full."""
    if last <= most:
        return list(range(1, last + 1))
    step = next(s for s in (2, 5, 10, 20, 25, 50, 100, 200, 500, 1000) if last / s <= most - 3)
    return sorted({1, 2, 3, *range(step, last + 1, step)})


def titled(question: str, result: BatteryResult) -> str:
    return f"{question}: {result.battery}" if result.battery else question


def basis_note(battery: Battery) -> str:
    """Goes under every table and chart of base rates, so that an estimate is never shown bare."""
    parts = [battery.status] if battery.status else []
    if battery.assumed.any():
        extent = "" if battery.all_assumed else "partly "
        parts.append(f"{extent}assumed ({coefficient(battery.assumed_value)})")
    if battery.repair:
        parts.append("repaired")
    return f"Correlations: {'; '.join(parts)}." if parts else ""


def span_words(battery: Battery) -> str:
    """ "assumed correlations of .20 to .60", as far as they are possible."""
    values = [version.assumed_value for version in battery.plausible_versions]
    return f"assumed correlations of {coefficient(values[0])} to {coefficient(values[-1])}"


def battery_alerts(result: BatteryResult) -> list[Block]:
    alerts = [result.repair] if result.repair else []
    if result.redundant_tests:
        alerts.append(
            f"The other tests almost fully predict {listed(result.redundant_tests, most=6)}, as "
            "subtests do their Index. One weakness is then counted twice: consider leaving it out."
        )
    if result.contrary_tests:
        alerts.append(
            f"Check the direction of {listed(result.contrary_tests, most=6)}: most correlations "
            "with the other tests are negative. If they were computed on scores where higher is "
            "worse, such as times or errors, mark them so in the battery."
        )
    return [Note(alert, alert=True) for alert in alerts]


def method_notes(setup: Setup, result: BatteryResult, *, differences: bool = True) -> list[str]:
    criterion = (
        f"Criterion. A score is abnormally low when it is {low_phrase(setup)}: {result.rule}."
    )
    if differences:
        criterion += f" A difference is abnormal when {difference_phrase(setup)}."
    return [
        f"{criterion} {_granularity(setup, result, differences)}",
        _norms_note(setup),
        f"Accuracy. {_computation(setup)} Base rates are within "
        f"{trimmed(math.ceil(result.error * 1000) / 1000, 3)} percentage points of the model's "
        "exact values. The model assumes normally distributed scores and a large, healthy norm "
        "sample"
        + (
            "."
            if setup.norm_size
            else f"; take care if it had {SMALL_NORM_SAMPLE} people or fewer."
        ),
    ]


def _granularity(setup: Setup, result: BatteryResult, differences: bool) -> str:
    whole = result.whole_number_tests
    if not whole:
        return "Base rates treat scores as continuous."
    if len(whole) == len(result.tests):
        note = "Base rates allow for scores being whole numbers."
    else:
        note = (
            f"Base rates allow for whole-number scores on {listed(whole, most=5)}, "
            "and treat the rest as continuous."
        )
    if differences:
        note += " For differences that allowance is approximate, to about 1 percentage point"
        capped = any(m.metric.key in ("stanine", "sten") for m in setup.battery.measures)
        note += ", or several for stanines and stens, whose range is narrow." if capped else "."
    return note


def _norms_note(setup: Setup) -> str:
    battery = setup.battery
    pairs = battery.assumed_pairs
    source = battery.source or (
        "" if battery.all_assumed else "Correlations as entered by the user."
    )
    sentences = [source]
    if pairs:
        sentences.append(
            f"{counted(pairs, 'correlation')} that nobody published "
            f"{'is' if pairs == 1 else 'are'} assumed to be {coefficient(battery.assumed_value)}."
        )
    if worse := [measure.name for measure in battery.measures if measure.higher_is_worse]:
        sentences.append(f"Higher is worse on {listed(worse, most=12)}, so “low” there means high.")
    return " ".join(filter(None, ["Norms.", *sentences]))


def _computation(setup: Setup) -> str:
    model = "Crawford, Garthwaite and Gault (2007)"
    if simulation := setup.simulation:
        return (
            f"Direct simulation of {simulation.cases:,} cases with seed {simulation.seed}, "
            f"as in {model}."
        )
    return f"Numerical integration of the multivariate normal model of {model}."


def interval_note(norm_size: int) -> str:
    return (
        f"Norm sample of {norm_size:,}. Each 95% interval is for the percentage of healthy people "
        "whom this sample's cut-offs would flag. Intervals for differences, and for rates below "
        "1%, are approximate."
    )
