"""Callers' arguments as a Draft holds them, and a public function from a maker of Drafts."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from baserate.analyses.base import Analysis, DraftT
from baserate.text import number_text

if TYPE_CHECKING:
    from baserate.table import Table

P = ParamSpec("P")
ResultT = TypeVar("ResultT")

# A file, or columns by name.
TableSource = str | os.PathLike[str] | Mapping[str, Sequence[Any]]


def typed(value: object) -> str:
    """A number, text or None as it would be typed."""
    if value is None or value != value:  # NaN is missing, as in a data frame
        return ""
    return number_text(value) if isinstance(value, float) else str(value)


def typed_list(values: str | float | Iterable[object] | None) -> str:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return " ".join(map(typed, values))
    return typed(values)


def typed_by_name(values: Mapping[str, object] | None) -> dict[str, str]:
    return {str(name): typed(value) for name, value in (values or {}).items()}


def table_from(source: TableSource, sheet: str | None = None) -> "Table":
    from baserate.files.people import read_table
    from baserate.table import Table

    if isinstance(source, str | os.PathLike):
        return read_table(Path(source), sheet)
    columns = tuple(tuple(map(typed, source[name])) for name in source)
    rows = tuple(range(1, len(columns[0]) + 1)) if columns else ()
    return Table(tuple(map(str, source)), columns, rows, "the table", ".")


def question(
    name: str, make_draft: Callable[P, DraftT], analysis: Analysis[DraftT, Any, ResultT]
) -> Callable[P, ResultT]:
    """A function with the arguments and documentation of `make_draft` that returns the Result."""

    def answer(*args: P.args, **kwargs: P.kwargs) -> ResultT:
        return analysis.compute(analysis.parse(make_draft(*args, **kwargs)))

    answer.__name__ = answer.__qualname__ = name
    answer.__doc__, answer.__module__ = make_draft.__doc__, make_draft.__module__
    result_type = inspect.signature(analysis.compute).return_annotation
    signature = inspect.signature(make_draft).replace(return_annotation=result_type)
    vars(answer)["__signature__"] = signature
    return answer
