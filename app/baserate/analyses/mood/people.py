"""Scoring a spreadsheet of people, from item answers or from sums."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from baserate.analyses.mood.request import FROM_COLUMN, SEXES, MoodRequest, doubling_question
from baserate.analyses.mood.scoring import (
    Scored,
    alert_text,
    answer_problem,
    score_items,
    sum_problem,
    with_totals,
)
from baserate.errors import InputError
from baserate.norms.names import NameFinder
from baserate.norms.scale import Scale
from baserate.progress import report_progress
from baserate.stats.contrasts import Floats
from baserate.table import USUAL_MISSING_CODES, Problem, Table
from baserate.text import listed, name_key, quoted

_ITEM_NAME = re.compile(r"(.*?)0*(\d{1,2})([a-z]?)")
_PLAIN_PREFIXES = ("", "q", "i", "item", "question")
_ONLY_SCORE_NAMES = ("score", "raw", "rawscore", "total", "sum")


@dataclass(frozen=True)
class ScoredPeople:
    """`groups` has each row's norm group, or "" where it is unknown."""

    scored: Scored
    groups: NDArray[np.str_]
    columns: tuple[str, ...]
    from_items: bool
    alerts: list[str]
    problems: list[Problem]


def _item_columns(table: Table, scale: Scale) -> list[int] | None:
    """The columns that share a name and are numbered from 1 to the scale's last item."""
    runs: dict[tuple[str, str], dict[int, int]] = defaultdict(dict)
    own = name_key(scale.name)
    for at, name in enumerate(table.names):
        key = name_key(name)
        if key.startswith(own) and key[len(own) :] and re.search(r"\d\D+\d", name):
            key = own.rstrip("0123456789") + "item" + key[len(own) :]  # as in PHQ9_1
        if match := _ITEM_NAME.fullmatch(key):
            runs[match[1], match[3]][int(match[2])] = at
    wanted = set(range(1, scale.item_count + 1))
    stem = own.rstrip("0123456789")
    complete = [key for key, run in runs.items() if wanted and set(run) >= wanted]
    named = [key for key in complete if stem in key[0]] or [
        key for key in complete if key[0] in _PLAIN_PREFIXES or set(runs[key]) == wanted
    ]
    if not named:
        # Otherwise an item such as "phq9" could pass for the total.
        for (prefix, _), run in runs.items():
            if (
                wanted
                and len(wanted & set(run)) > 2
                and (stem in prefix or prefix in _PLAIN_PREFIXES)
            ):
                absent = listed(map(str, sorted(wanted - set(run))), most=8)
                raise InputError(f"{table.source} has no column for item {absent}.", "people")
        return None
    examples = [quoted(table.names[runs[key][1]]) for key in named]
    if len(named) > 1:
        raise InputError(
            f"{table.source} has several sets of items, starting at {listed(examples)}. Keep one.",
            "people",
        )
    run = runs[named[0]]
    if max(run) > scale.item_count + (
        scale.alert_item is not None
    ):  # the PHQ-9 has a tenth question
        raise InputError(
            f"The items from {examples[0]} run to {max(run)}, but the {scale.name} has "
            f"{scale.item_count}. Is this the right scale?",
            "people",
        )
    return [run[item] for item in sorted(wanted)]


def _sum_columns(table: Table, scale: Scale) -> dict[str, int]:
    finder, own = NameFinder(scale.subscales), name_key(scale.name)
    found: dict[str, int] = {}
    for at, name in enumerate(table.names):
        key = name_key(name).removeprefix(own).removeprefix(own.rstrip("0123456789"))
        key = key.removesuffix("score").removesuffix("sum") or key
        only = len(scale.subscales) == 1 and (
            key in ("", *_ONLY_SCORE_NAMES) or len(table.names) == 1
        )
        if (position := 0 if only else finder.get(key)) is not None:
            subscale = scale.subscales[position]
            if subscale.name in found:
                both = listed(quoted(table.names[column]) for column in (found[subscale.name], at))
                raise InputError(f"Both {both} could be {subscale.title}. Keep one.", "people")
            found[subscale.name] = at
    if not found:
        sums = listed((subscale.name for subscale in scale.subscales), "or")
        items = f", or items numbered 1 to {scale.item_count}" if scale.item_count else ""
        raise InputError(
            f"{table.source} needs columns named {sums}{items}. It has "
            f"{listed(table.names, most=12)}.",
            "people",
        )
    return found


class _Reader:
    """Reads columns, and notes each cell that cannot be used."""

    def __init__(self, table: Table, missing_codes: tuple[float, ...]) -> None:
        self.table, self._codes = table, missing_codes
        self.problems: list[Problem] = []

    def note(self, index: int, column: str, message: str) -> None:
        self.problems.append(Problem(self.table.row_numbers[index], column, message))

    def read(
        self, column: int, problem_with: Callable[[float], str]
    ) -> tuple[Floats, NDArray[np.bool_]]:
        """The values as typed, and which are refused."""
        values, reasons = self.table.numbers(column, self._codes)
        wrong = {
            value: reason
            for value in np.unique(values[~np.isnan(values)]).tolist()
            if (reason := problem_with(value))
            or (reason := "A code for a missing value." * (value in USUAL_MISSING_CODES))
        }
        reasons |= {
            at: wrong[values[at]] for at in np.flatnonzero(np.isin(values, list(wrong))).tolist()
        }
        for index, reason in reasons.items():
            self.note(index, self.table.names[column], reason)
        return values, np.isin(np.arange(len(values)), list(reasons))


def _check_coding(answers: Floats, scale: Scale, source: str) -> None:
    """Rows that happen to stay in range would otherwise be scored wrongly, without a word."""
    low, high = scale.answer_range or (0, 0)
    for shift, unused, beyond in ((1, low, high + 1), (-1, high, low - 1)):
        outside = np.count_nonzero(answers == beyond)
        if outside > 10 * np.count_nonzero(answers == unused):
            raise InputError(
                f"The answers in {source} seem to be coded {low + shift} to {high + shift}, but "
                f"{scale.name} items are scored {low} to {high}. Recode them, or declare "
                f"{beyond} as a code for a missing value.",
                "people",
            )


def _from_items(reader: _Reader, columns: list[int], scale: Scale) -> tuple[Scored, list[str]]:
    read = []
    for done, column in enumerate(columns):
        report_progress(done / len(columns))
        read.append(reader.read(column, partial(answer_problem, scale)))
    answers, refused = (np.column_stack(part) for part in zip(*read, strict=True))
    _check_coding(answers, scale, reader.table.source)
    spoiled = np.asarray(refused.any(axis=1))
    scored = score_items(scale, np.where(spoiled[:, None], np.nan, answers))
    for subscale in scale.subscales:
        if subscale.items:
            for index in np.flatnonzero(np.isnan(scored.raw[subscale.name]) & ~spoiled).tolist():
                reader.note(
                    index, "", f"{subscale.title} is not scored: more than one item is blank."
                )
    alerts = [""] * len(answers)
    if scale.alert_item:
        risk = np.nan_to_num(answers[:, scale.alert_item - 1], nan=np.inf).tolist()
        words = {
            value: alert_text(scale, np.nan if value == np.inf else value) for value in set(risk)
        }
        alerts = [words[value] for value in risk]
    return scored, alerts


def _from_sums(reader: _Reader, columns: dict[str, int], request: MoodRequest) -> Scored:
    scale, doubled = request.scale, request.doubled
    if doubled is None:
        raise doubling_question(scale)
    typed, spoiled = {}, np.zeros(len(reader.table.row_numbers), bool)
    for subscale in scale.subscales:
        if subscale.name in columns:
            check = partial(sum_problem, scale, subscale, doubled=doubled)
            values, refused = reader.read(columns[subscale.name], check)
            typed[subscale.name] = np.where(refused, np.nan, values / (2 if doubled else 1))
            spoiled |= refused
    raw = with_totals(scale, typed)
    for name, values in typed.items():
        for index in np.flatnonzero(np.abs(raw[name] - values) > 0).tolist():
            column = reader.table.names[columns[name]]
            reader.note(index, column, "Not the sum of its parts, which was used instead.")
    for index in np.flatnonzero(np.isnan(list(raw.values())).all(axis=0) & ~spoiled).tolist():
        reader.note(index, "", "No score.")
    return Scored(raw, {name: np.zeros(len(values), bool) for name, values in raw.items()})


def _groups(reader: _Reader, request: MoodRequest) -> NDArray[np.str_]:
    table = reader.table
    if request.group != FROM_COLUMN:
        return np.full(len(table.row_numbers), request.group)
    column = next(
        (at for at, n in enumerate(table.names) if name_key(n) in ("sex", "gender")), None
    )
    if column is None:
        raise InputError(
            f"{table.source} has no column named sex. Add one, or give everyone's sex.", "sex"
        )
    groups = np.array([SEXES.get(text.strip().casefold(), "") for text in table.columns[column]])
    for index in np.flatnonzero(groups == "").tolist():
        reader.note(
            index, table.names[column], "No rank: write the sex as female or male, or F or M."
        )
    return groups


def score_people(request: MoodRequest, table: Table) -> ScoredPeople:
    reader, scale = _Reader(table, request.missing_codes), request.scale
    if items := _item_columns(table, scale):
        columns, (scored, alerts) = items, _from_items(reader, items, scale)
    else:
        sums = _sum_columns(table, scale)
        columns, scored, alerts = list(sums.values()), _from_sums(reader, sums, request), []
    groups = _groups(reader, request)
    problems = sorted(reader.problems, key=lambda problem: problem.row)
    names = tuple(table.names[column] for column in columns)
    return ScoredPeople(scored, groups, names, bool(items), alerts, problems)
