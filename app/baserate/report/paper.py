"""Paper sizes, and which one a country uses."""

import locale
import os
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Paper:
    width_mm: float
    height_mm: float


A4 = Paper(210, 297)
LETTER = Paper(215.9, 279.4)
MARGIN_MM = 22

# The Unicode CLDR's list, by code and as Windows spells the largest.
_LETTER_COUNTRIES = re.compile(
    r"[_-](BZ|CA|CL|CO|CR|GT|MX|NI|PA|PH|PR|SV|US|VE|United States|Canada|Mexico)\b"
)


def paper_for(locale_name: str) -> Paper:
    return LETTER if _LETTER_COUNTRIES.search(locale_name) else A4


def local_paper() -> Paper:
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_PAPER", "LANG"))
    return paper_for(next(filter(None, names), locale.setlocale(locale.LC_CTYPE)))
