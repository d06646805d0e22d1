"""So many people out of so many, as typed."""

import re

from baserate.errors import InputError
from baserate.stats.predictive import Rate
from baserate.text import parse_whole_number

_MOST_PEOPLE = 1_000_000_000


def counted_rate(count: int, total: int, field: str) -> Rate:
    if not 0 <= count <= total or not 0 < total <= _MOST_PEOPLE:
        raise InputError(f"{count:,} of {total:,} is not a possible count of people.", field)
    return Rate(count / total, total)


def parse_count_of(text: str, field: str, what: str) -> Rate | None:
    """ "48/120" or "48 of 120", or None if the text has another form."""
    parts = re.split(r"/|\bout of\b|\bof\b", text, flags=re.IGNORECASE)
    if len(parts) != 2:
        return None
    count, total = (parse_whole_number(part, field, what=what) for part in parts)
    return counted_rate(count, total, field)
