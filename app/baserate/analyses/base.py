"""The one way through: Draft -> Request -> Result -> Report."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from baserate.errors import InputError
from baserate.report.blocks import Block, Heading, Note, Paragraph, Report
from baserate.text import listed, quoted
from baserate.version import __version__


@dataclass(frozen=True, kw_only=True)
class Draft:
    """Input as typed, complete or not. It holds data, never a path, and a case file saves it whole.

    Every field has a default, so that the class called with no arguments is the empty form.
    """

    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}

    label: str = ""
    date: str = ""
    notes: str = ""


DraftT = TypeVar("DraftT", bound=Draft)
RequestT = TypeVar("RequestT")
ResultT = TypeVar("ResultT")


@dataclass(frozen=True)
class Findings:
    """What an analysis has to say. `method` is its method note, a short paragraph an item."""

    report: Report
    method: tuple[str, ...]


@dataclass(frozen=True)
class Outcome(Generic[ResultT]):
    result: ResultT
    report: Report
    warning: str = ""  # also in the report, for callers that show only the result


@dataclass(frozen=True)
class Analysis(Generic[DraftT, RequestT, ResultT]):
    """One question. Requests and Results are frozen dataclasses; a Request checks itself.

    A Result whose figures are estimates has an `error` field: their accuracy, in percentage points.
    """

    name: str
    draft_type: type[DraftT]
    parse: Callable[[DraftT], RequestT]
    compute: Callable[[RequestT], ResultT]
    describe: Callable[[RequestT, ResultT], Findings]
    prompt: str  # what the empty report tells the user to enter

    def run(self, draft: DraftT) -> Outcome[ResultT]:
        request = self.parse(draft)
        result = self.compute(request)
        return Outcome(result, _finish(self.describe(request, result), draft))


def _finish(findings: Findings, draft: Draft) -> Report:
    """Add what every report has: the case's label and date, the user's notes, the method note."""
    blocks: list[Block] = list(findings.report.blocks)
    if draft.notes.strip():
        blocks += [Heading("Notes"), Paragraph(draft.notes.strip())]
    blocks += [Heading("Method"), *map(Note, findings.method)]
    blocks.append(Note(f"Computed with Baserate {__version__}."))
    return replace(
        findings.report, blocks=tuple(blocks), label=draft.label.strip(), date=draft.date.strip()
    )


def check_choice(value: str, choices: Sequence[str], field: str) -> None:
    if value not in choices:
        raise InputError(f"{quoted(value)} is not a choice. Use {listed(choices, 'or')}.", field)


def as_plain_data(value: Any) -> Any:
    """A Result or Draft as the dicts, lists and numbers that JSON holds."""
    if is_dataclass(value):
        return {field.name: as_plain_data(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple | list):
        return [v if isinstance(v, str | int | float) else as_plain_data(v) for v in value]
    if isinstance(value, dict):
        return {key: as_plain_data(item) for key, item in value.items()}
    return value
