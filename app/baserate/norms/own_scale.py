"""A scale from the user's own norms: a frequency table, or a column of raw scores."""

import numpy as np

from baserate.errors import InputError, Offer
from baserate.norms.scale import MOST_PEOPLE, MOST_SCORES, Norm, Scale, Subscale
from baserate.stats.contrasts import Floats
from baserate.table import USUAL_MISSING_CODES, Table
from baserate.text import listed, name_key, quoted

_RAW = ("raw", "rawscore", "score", "value")
_COUNT = ("count", "counts", "n", "freq", "frequency", "people")


def _column_named(table: Table, names: tuple[str, ...]) -> int | None:
    return next((at for at, name in enumerate(table.names) if name_key(name) in names), None)


def needs_column_choice(table: Table) -> bool:
    return len(table.names) > 1 and _column_named(table, _RAW) is None


def _whole_numbers(table: Table, column: int, codes: tuple[float, ...], *, counts: bool) -> Floats:
    values, reasons = table.numbers(column, () if counts else codes)
    usable = (values % 1 == 0) & (np.abs(values) <= MOST_PEOPLE)
    usable &= values >= 0 if counts else ~np.isin(values, USUAL_MISSING_CODES)
    wrong = sorted([*reasons, *np.flatnonzero(~usable & ~np.isnan(values)).tolist()])
    if wrong:
        what = "a number of people" if counts else "a whole-number score"
        raise InputError(
            f"{quoted(table.columns[column][wrong[0]])} in row {table.row_numbers[wrong[0]]}, "
            f"column {table.names[column]} of {table.source} is not {what}.",
            "scale",
        )
    return values


def scale_from_table(
    table: Table, name: str, column: str = "", missing_codes: tuple[float, ...] = ()
) -> Scale:
    """`column` names the raw scores where the table has other columns too."""
    if not column and needs_column_choice(table):
        raise InputError(
            f"{table.source} needs columns named raw and count, or one column of raw scores. "
            f"It has {listed(table.names, most=12)}.",
            "scale",
            offers=(Offer("To say which holds the scores", "norms-column", table.names[-1]),),
        )
    raw_at = table.find(column, "scale") if column else _column_named(table, _RAW) or 0
    scores = _whole_numbers(table, raw_at, missing_codes, counts=False)
    count_at = _column_named(table, _COUNT)
    counts = np.ones(len(scores))
    if count_at is not None and count_at != raw_at:
        counts = _whole_numbers(table, count_at, (), counts=True)
        _check_frequencies(table, scores, counts)
    kept = ~np.isnan(scores) & (counts > 0)
    scores, counts = scores[kept], counts[kept]
    if len(scores) < 2 or not 0 < np.ptp(scores) < MOST_SCORES:
        raise InputError(
            f"The scores in {table.source} must vary, and span under {MOST_SCORES:,} points.",
            "scale",
        )
    lowest, highest, people = int(scores.min()), int(scores.max()), int(counts.sum())
    weights = np.bincount((scores - lowest).astype(int), counts)
    mean = float(np.average(scores, weights=counts))
    middle = np.searchsorted(weights.cumsum(), [(people + 1) // 2, people // 2 + 1])
    norm = Norm(
        basis="counted",
        weights=tuple(weights.tolist()),
        size=people,
        people=people,
        mean=mean,
        median=lowest + float(middle.mean()),
        sd=float(np.sqrt(counts @ (scores - mean) ** 2 / (people - 1))),
        observed_range=(lowest, highest),
    )
    return Scale(
        name=name,
        source=f"The user's own norms, from {table.source}.",
        sample="the norm sample",
        subscales=(
            Subscale(name="score", title="Score", lowest=lowest, highest=highest, norms=(norm,)),
        ),
        open_ended=True,
    )


def _check_frequencies(table: Table, scores: Floats, counts: Floats) -> None:
    seen: set[float] = set()
    for row, score, count in zip(table.row_numbers, scores, counts, strict=True):
        if np.isnan(count) and not np.isnan(score):
            raise InputError(
                f"Row {row} of {table.source} has no count. Put 0 for nobody.", "scale"
            )
        if np.isnan(score) and count > 0:
            raise InputError(f"Row {row} of {table.source} has a count but no score.", "scale")
        if score in seen:
            raise InputError(
                f"Row {row} of {table.source} repeats the score {score:g}. "
                "Keep one group's frequencies, with each score once.",
                "scale",
            )
        seen.add(score)
