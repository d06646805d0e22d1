"""One patient's scores from a small table, matched to tests by name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from baserate.errors import InputError
from baserate.files.grid import Grid
from baserate.norms.names import Named, NameFinder
from baserate.text import is_missing, is_number, listed, name_key

_SCORE_HEADING = re.compile(r"(scaled|standard|index|composite|t|z)?score|scaled|ss|value")
_MOST_ROWS = 1_000


@dataclass(frozen=True)
class NamedScores:
    """`unmatched` are the names that have a score but are not tests of the battery."""

    scores: dict[str, str]
    unmatched: tuple[str, ...]


def _is_score(text: str) -> bool:
    return is_number(re.sub(r"^[<>≤≥]=?|(%|st|nd|rd|th)$", "", text))


def _match(finder: NameFinder, name: str) -> int | None:
    """Also "Working Memory Index" and "Working Memory (WMI)"."""
    plain = re.sub(r"\s*\(.*\)\s*$", "", name)
    for form in (name, plain, re.sub(r"\s+index$", "", plain, flags=re.I), name[len(plain) :]):
        if form and (at := finder.get(form)) is not None:
            return at
    return None


def _rejoined(words: list[str], finder: NameFinder) -> list[str]:
    """A row that was split on spaces, with its name in one piece again."""
    known = (
        end
        for end in range(min(len(words), 8), 0, -1)
        if finder.get(" ".join(words[:end])) is not None
    )
    end = next(known, None) or next(
        (at for at, w in enumerate(words) if at and _is_score(w)), len(words)
    )
    return [" ".join(words[:end]), *words[end:]]


def _across(rows: list[list[str]], finder: NameFinder, name: str) -> list[list[str]] | None:
    """Names in one row and scores in the next, turned into a row for each test."""
    for at, row in enumerate(rows[:-1]):
        if sum(_match(finder, cell) is not None for cell in row) > 1 and not any(
            map(_is_score, row)
        ):
            filled = [below for below in rows[at + 1 :] if any(map(_is_score, below))]
            if len(filled) != 1 or len(filled[0]) > len(row):
                raise InputError(f"{name} needs one row of scores under the tests' names.")
            pairs = zip(row, filled[0], strict=False)
            return [
                [test, score] for test, score in pairs if name_key(test) not in ("id", "age", "")
            ]
    return None


def _score_column(rows: list[list[str]], matched: list[list[str]], name: str) -> int:
    columns = sorted(
        {at for row in matched for at, cell in enumerate(row) if at and _is_score(cell)}
    )
    if len(columns) > 1:
        above = rows[: rows.index(matched[0])]
        headed = [
            at
            for at in columns
            if any(_SCORE_HEADING.fullmatch(name_key("".join(r[at : at + 1]))) for r in above)
        ]
        if len(headed) != 1:
            places = listed(str(at + 1) for at in columns)
            raise InputError(
                f"{name} has numbers in columns {places}. Keep one, or head one “Score”."
            )
        return headed[0]
    return columns[0] if columns else 1


def named_scores(grid: Grid, tests: Sequence[Named]) -> NamedScores:
    if len(grid.rows) > _MOST_ROWS:
        raise InputError(f"{grid.name} is too long to be one patient's scores.")
    finder = NameFinder(tests)
    rows = [[cell.strip() for cell in row] for row in grid.rows]
    if not (turned := _across(rows, finder, grid.name)) and grid.spaced:
        rows = [_rejoined(row, finder) for row in rows]
    rows = turned or rows
    first = min(
        (at for row in rows for at, cell in enumerate(row) if _match(finder, cell) is not None),
        default=None,
    )
    if first is None:
        raise InputError(
            f"{grid.name} names none of the tests: {listed((t.name for t in tests), most=8)}."
        )
    to_the_left = not any(_is_score(cell) for row in rows for cell in row[first + 1 :])
    rows = [row[first::-1] if to_the_left and first else row[first:] for row in rows if row[first:]]
    matched = [row for row in rows if _match(finder, row[0]) is not None]
    column = _score_column(rows, matched, grid.name)
    scores: dict[str, str] = {}
    unmatched = []
    for row in rows:
        score = "".join(row[column : column + 1])
        if (at := _match(finder, row[0])) is None:
            unmatched += [row[0] or score] * _is_score(score)
        elif tests[at].name in scores:
            raise InputError(f"{grid.name} has two scores for {tests[at].name}.")
        else:
            scores[tests[at].name] = "" if is_missing(score) else score
    return NamedScores(scores, tuple(unmatched))
