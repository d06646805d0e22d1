"""From item answers to subscale scores, for one person or for many. NaN is a blank."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from baserate.norms.scale import Scale, Subscale
from baserate.stats.contrasts import Floats


@dataclass(frozen=True)
class Scored:
    """By subscale name, a value for each person. `raw` is NaN where it cannot be scored."""

    raw: dict[str, Floats]
    prorated: dict[str, NDArray[np.bool_]]


def with_totals(scale: Scale, raw: dict[str, Floats]) -> dict[str, Floats]:
    """Adds each total whose parts are all there, and keeps the scale's order."""
    scores: dict[str, Floats] = {}
    for subscale in scale.subscales:
        if subscale.parts and all(part in scores for part in subscale.parts):
            total = np.sum([scores[part] for part in subscale.parts], axis=0)
            scores[subscale.name] = np.where(np.isnan(total), raw.get(subscale.name, np.nan), total)
        elif subscale.name in raw:
            scores[subscale.name] = raw[subscale.name]
    return scores


def score_items(scale: Scale, answers: Floats) -> Scored:
    """One blank in a subscale is prorated and rounded half up. With more it is not scored."""
    raw, prorated = {}, {}
    for subscale in scale.subscales:
        if subscale.items:
            own = answers[:, np.array(subscale.items) - 1]
            items, answered = own.shape[1], (~np.isnan(own)).sum(axis=1)
            scaled = np.floor(np.nansum(own, axis=1) * items / np.maximum(answered, 1) + 0.5)
            raw[subscale.name] = np.where(answered >= max(items - 1, 1), scaled, np.nan)
            prorated[subscale.name] = (answered == items - 1) & (answered > 0)
    raw = with_totals(scale, raw)
    for subscale in scale.subscales:
        if subscale.parts:
            any_part = np.any([prorated[part] for part in subscale.parts], axis=0)
            prorated[subscale.name] = any_part & ~np.isnan(raw[subscale.name])
    return Scored(raw, prorated)


def alert_text(scale: Scale, answer: float) -> str:
    """What to say about the scale's risk item; nothing only if it has the lowest answer."""
    if scale.alert_item is None or scale.answer_range is None or answer == scale.answer_range[0]:
        return ""
    state = "was not answered" if np.isnan(answer) else f"was answered {answer:g}"
    return f"Item {scale.alert_item} ({scale.alert_topic}) {state}."


def answer_problem(scale: Scale, answer: float) -> str:
    low, high = scale.answer_range or (0, 0)
    if answer % 1 == 0 and low <= answer <= high:
        return ""
    return f"{answer:g} is not a possible answer: {scale.name} items are scored {low} to {high}."


def sum_problem(scale: Scale, subscale: Subscale, typed: float, doubled: bool) -> str:
    if typed % 1:
        return f"{typed:g} is not a whole number, as a {subscale.title} score must be."
    if scale.open_ended:
        too_low = typed < 0 <= subscale.lowest or abs(typed) > 1e9
        return f"{typed:g} is far outside these norms." if too_low else ""
    factor = 2 if doubled else 1
    low, high = factor * subscale.lowest, factor * subscale.highest
    if not low <= typed <= high:
        hint = " Was it doubled?" if scale.often_doubled and not doubled and typed > high else ""
        return f"{typed:g} is impossible: {subscale.title} runs from {low} to {high}.{hint}"
    return f"{typed:g} is odd, so it cannot be a doubled sum." if typed % factor else ""
