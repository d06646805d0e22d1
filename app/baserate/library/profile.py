"""`baserate.profile`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from baserate.analyses.profile.analysis import ANALYSIS
from baserate.analyses.profile.request import ProfileDraft
from baserate.errors import InputError
from baserate.files.grid import read_grid
from baserate.files.named_scores import named_scores
from baserate.library.arguments import question, typed, typed_by_name, typed_list
from baserate.library.batteries import BatteryOptions, BatterySource, with_setup
from baserate.text import listed, quoted


def make_draft(
    battery: BatterySource,
    scores: Mapping[str, float | str | None] | str | os.PathLike[str],
    criterion: str | float = "5",
    *,
    ability: float | str | None = None,
    ability_correlation: float | str | Sequence[float] | None = None,
    differences: str = "deviation",
    all_pairs: bool = False,
    labels: bool = True,
    **options: Unpack[BatteryOptions],
) -> ProfileDraft:
    """How unusual a patient's low scores and differences are.

    `scores` are by test, as numbers or bounds such as "<1", or are in a file. A test without one
    is left out. The result's `low`, `pairwise` and `deviation` each have a `count`, the
    `base_rate` of that many or more, and `items`. Bad input raises `InputError`.

    Crawford, Garthwaite and Gault (2007), Neuropsychology, 21, 419-430.

    >>> patient = profile("wais-iii", {"VC": 118, "PO": 106, "WM": 78, "PS": 68})
    >>> patient.low.count, round(patient.low.base_rate, 1)
    (1, 13.2)
    """
    draft = ProfileDraft(
        ability=typed(ability),
        ability_correlation=typed_list(ability_correlation),
        differences=differences,
        all_pairs=all_pairs,
        labels=labels,
    )
    draft = with_setup(draft, battery, criterion, options)
    if not isinstance(scores, str | os.PathLike):
        return replace(draft, scores=typed_by_name(scores))
    found = named_scores(read_grid(Path(scores), options.get("sheet")), draft.battery.tests)
    if found.unmatched:
        raise InputError(
            f"This battery has no test named {listed(map(quoted, found.unmatched), 'or', most=8)}."
        )
    return replace(draft, scores=found.scores)


profile = question("profile", make_draft, ANALYSIS)
