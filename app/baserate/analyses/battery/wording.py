"""The criterion and its cut-offs in words, in each test's own units."""

from dataclasses import dataclass

from baserate.analyses.battery.families import build_family, last_low_score
from baserate.analyses.battery.setup import Setup
from baserate.norms.battery import Measure
from baserate.norms.criterion import Criterion
from baserate.report.numbers import fixed, ordinal, trimmed
from baserate.text import listed


@dataclass(frozen=True)
class FamilyWords:
    heading: str
    noun: str  # after a count: "2 abnormal pairwise differences"


WORDS = {
    "low": FamilyWords("Low scores", "abnormally low score"),
    "pairwise": FamilyWords("Pairwise differences", "abnormal pairwise difference"),
    "deviation": FamilyWords("Deviations from own mean", "abnormal deviation"),
}


def criterion_percent(criterion: Criterion) -> str:
    return f"{trimmed(criterion.percent, 2 if criterion.sds and criterion.sds < 3 else 10)}%"


def criterion_name(criterion: Criterion) -> str:
    """For a row of a table: "5%" or "1 SD (15.87%)"."""
    share = criterion_percent(criterion)
    return f"{trimmed(criterion.sds, 4)} SD ({share})" if criterion.sds else share


def low_phrase(setup: Setup) -> str:
    """ "below the 5th percentile" or "more than 1 SD below the mean"."""
    criterion = setup.criterion
    if criterion.sds:
        distance = f"{trimmed(criterion.sds, 4)} SD"
        amount = f"{distance} or more" if setup.inclusive else f"more than {distance}"
        return f"{amount} below the mean"
    relation = "at or below" if setup.inclusive else "below"
    return f"{relation} the {ordinal(criterion.percent)} percentile"


def difference_phrase(setup: Setup) -> str:
    return (
        f"fewer than {criterion_percent(setup.criterion)} of healthy people have a larger one, "
        "in either direction"
    )


def cutoff_words(setup: Setup, measure: Measure, critical: float) -> str:
    """ "75 or lower", "above 46.45"."""
    further = "higher" if measure.higher_is_worse else "lower"
    if setup.has_whole_scores(measure):
        last = last_low_score(measure, critical, setup.inclusive)
        return "never low" if last is None else f"{fixed(last, 0)} or {further}"
    decimals = 3 if measure.metric.sd <= 1 else 2
    cutoff = trimmed(measure.from_z(critical), decimals)
    if setup.inclusive:
        return f"{cutoff} or {further}"
    return f"{'above' if measure.higher_is_worse else 'below'} {cutoff}"


def low_rule(setup: Setup) -> str:
    """ "Index 75 or lower": a rule for each metric in the battery, and for each raw score."""
    critical = float(build_family("low", setup).critical[0])
    rules = []
    for measure in setup.battery.measures:
        words = cutoff_words(setup, measure, critical)
        if measure.metric.key == "raw":
            rules.append(f"{measure.name} {words}")
        elif measure.higher_is_worse or measure.name in setup.fractional:
            rules.append(f"{measure.metric.title} {words} on {measure.name}")
        else:
            rules.append(f"{measure.metric.title} {words}")
    return listed(dict.fromkeys(rules), "or", most=12)


def counting_rule(setup: Setup, at_least: int) -> str:
    """ "3 or more of 16 scores more than 1 SD below the mean"."""
    return f"{at_least} or more of {len(setup.battery.names)} scores {low_phrase(setup)}"
