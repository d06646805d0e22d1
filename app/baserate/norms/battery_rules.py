"""Every rule that a battery must meet, from a BatteryDraft to a Battery."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from baserate.errors import IncompleteInputError, InputError, Offer
from baserate.norms.battery import Battery, Measure, published_signs
from baserate.norms.battery_draft import (
    UNPUBLISHED,
    BatteryDraft,
    MeasureDraft,
    check_test_count,
)
from baserate.norms.metric import Metric, find_metric
from baserate.norms.names import exact_key
from baserate.stats.correlations import (
    NEARLY_SINGULAR,
    is_possible,
    nearest_possible,
    smallest_eigenvalue,
    tests_in_conflict,
)
from baserate.text import capitalised, listed, parse_number, parse_optional_number, quoted


@lru_cache(maxsize=16)
def parse_battery(draft: BatteryDraft) -> Battery:
    if not draft.tests:
        raise IncompleteInputError("Choose a battery, or enter its correlations.", "battery")
    check_test_count(len(draft.tests))
    measures = parse_measures(draft.tests)
    published = _published(draft, [measure.name for measure in measures])
    signs = published_signs(measures)
    battery = Battery(
        name=draft.name.strip(),
        measures=measures,
        matrix=published * np.outer(signs, signs),
        assumed=np.isnan(published),
        source=draft.source.strip(),
        status=draft.status.strip(),
    )
    if battery.assumed.any():
        value = _correlation(draft.assumed, "the assumed correlation", "battery.assumed")
        battery = replace(battery.assuming(value), span=_span(draft))
    return battery if is_possible(battery.matrix) else _repair_or_refuse(battery, draft.repair)


def parse_measures(tests: tuple[MeasureDraft, ...]) -> tuple[Measure, ...]:
    seen: set[str] = set()
    for position, test in enumerate(tests):
        field = f"battery.tests.{position}.name"
        if not test.name.strip():
            raise IncompleteInputError(f"Give test {position + 1} a name.", field)
        if exact_key(test.name) in seen:
            raise InputError(f"Two tests are named {quoted(test.name)}.", field)
        seen.add(exact_key(test.name))
    return tuple(_measure(test, f"battery.tests.{at}") for at, test in enumerate(tests))


def _measure(test: MeasureDraft, field: str) -> Measure:
    name, what = " ".join(test.name.split()), f"the reliability of {test.name}"
    reliability = parse_optional_number(test.reliability, f"{field}.reliability", what=what)
    if reliability is not None and not 0 < reliability < 1:
        raise InputError(
            f"The reliability of {name} must lie between 0 and 1.", f"{field}.reliability"
        )
    return Measure(
        name=name,
        title=test.title.strip(),
        stated_metric=_metric(test, field),
        domain=test.domain.strip(),
        reliability=reliability,
        higher_is_worse=test.higher_is_worse,
        correlations_reversed=test.correlations_reversed,
    )


def _metric(test: MeasureDraft, field: str) -> Metric | None:
    metric = find_metric(test.metric, f"{field}.metric") if test.metric.strip() else None
    if metric is None or metric.key != "raw":
        return metric
    mean = parse_number(test.mean, f"{field}.mean", what=f"the healthy mean of {test.name}")
    sd = parse_number(test.sd, f"{field}.sd", what=f"the healthy SD of {test.name}")
    if not 1e-9 <= sd <= 1e9 or abs(mean) > 1e9:
        raise InputError(
            f"The SD of {test.name} must be above 0, and it and the mean under a billion.",
            f"{field}.sd",
        )
    return replace(metric, mean=mean, sd=sd)


def _correlation(text: str, what: str, field: str) -> float:
    value = parse_number(text, field, what=what)
    if abs(value) > 1:
        raise InputError(f"{capitalised(what)} is {value:g}. It must lie between −1 and 1.", field)
    if abs(value) == 1:
        raise InputError(
            f"{capitalised(what)} is {value:g}, which makes the tests one and the same. "
            "Correct it, or leave one test out.",
            field,
        )
    return value


def _published(draft: BatteryDraft, names: list[str]) -> np.ndarray:
    """The matrix as typed, with NaN for what is unpublished."""
    matrix = np.eye(len(names))
    missing: IncompleteInputError | None = None
    for row, cells in enumerate(draft.correlations, start=1):
        for column, text in enumerate(cells):
            what = f"the correlation of {names[column]} with {names[row]}"
            field = f"battery.correlations.{row}.{column}"
            try:
                value = np.nan if text.strip() == UNPUBLISHED else _correlation(text, what, field)
                matrix[row, column] = matrix[column, row] = value
            except IncompleteInputError as error:  # a mistake further on matters more
                missing = missing or error
    if missing:
        raise missing
    return matrix


def _span(draft: BatteryDraft) -> tuple[float, float]:
    low = _correlation(draft.span_low, "the lowest plausible correlation", "battery.span_low")
    high = _correlation(draft.span_high, "the highest plausible correlation", "battery.span_high")
    if low > high:
        raise InputError("Give the lower plausible correlation first.", "battery.span_low")
    return low, high


def _repair_or_refuse(battery: Battery, repair: bool) -> Battery:
    if battery.assumed.any() and (possible := battery.possible_assumptions(-0.99, 0.99)):
        raise InputError(
            f"An assumed correlation of {battery.assumed_value:g} is impossible for these tests. "
            f"Choose one from {possible[0]:g} to {possible[-1]:g}.",
            "battery.assumed",
        )
    repaired = replace(battery, matrix=nearest_possible(battery.matrix))
    before, after = battery.as_published(), repaired.as_published()
    row, column = np.unravel_index(np.abs(after - before).argmax(), before.shape)
    change = (
        f"{abs(after[row, column] - before[row, column]):.3f}, for {battery.names[row]} with "
        f"{battery.names[column]} ({before[row, column]:.3f} to {after[row, column]:.3f})"
    ).replace("0.000, for", "under 0.001, for")
    if repair:
        note = (
            "The correlations as entered were impossible, and at the user's request the nearest "
            f"possible ones were used. The largest change was {change}."
        )
        return replace(repaired, repair=note)
    conflict = tests_in_conflict(battery.matrix)
    message = (
        f"The correlations among {listed((battery.names[t] for t in sorted(conflict)), most=12)} "
        "are impossible together. Check them for a typing error or a wrong sign. "
        f"The largest change in the nearest possible matrix is {change}."
    )
    offers = [Offer("Use the nearest possible matrix", "repair")]
    if smallest_eigenvalue(battery.matrix) > -NEARLY_SINGULAR:
        composite = battery.names[conflict[0]]
        message += f" The others almost fully predict {composite}, as subtests do their Index."
        offers.append(leave_out_offer(composite))
    raise InputError(message, "battery", offers=tuple(offers))


def leave_out_offer(name: str) -> Offer:
    return Offer(f"Leave out {name}", "leave-out", name)
