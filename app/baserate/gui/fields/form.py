"""A form is a list of fields, each bound by name to one attribute of a Draft."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFormLayout, QToolButton, QWidget

from baserate.analyses.base import DraftT
from baserate.errors import IncompleteInputError, InputError, Offer
from baserate.files.grid import Grid
from baserate.gui.busy import Busy
from baserate.gui.fields.basic import Field, NotesField, TextField
from baserate.gui.fields.shelf import OWN_EXTENSION, ShelfField
from baserate.gui.importing import Importer
from baserate.gui.widgets import (
    Label,
    Pile,
    Remark,
    button,
    child_widgets,
    down,
    form_label,
    mnemonic_free,
)
from baserate.gui.worker import Worker

F = TypeVar("F", bound=Field)


class Section(QWidget):
    """Rows under a heading. A `folded` one keeps rarely used options out of the way."""

    def __init__(self, title: str, *, folded: bool) -> None:
        super().__init__()
        self.body = QWidget()
        self.body.setLayout(rows := QFormLayout())
        self.rows = rows
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)
        rows.setVerticalSpacing(5)
        self._toggle: QToolButton | None = None
        heading: QWidget = Label(title)
        if folded:
            heading = self._toggle = QToolButton(autoRaise=True)
            self._toggle.setText(title)
            self._toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            self._toggle.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self._toggle.clicked.connect(lambda: self.set_open(self.body.isHidden()))
        font = heading.font()
        font.setBold(True)
        heading.setFont(font)
        self.setLayout(down(heading, self.body))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        if self._toggle:
            self._toggle.setArrowType(
                Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow
            )
            self._toggle.setAccessibleDescription("Open" if is_open else "Folded")
            self.body.setVisible(is_open)


@dataclass(frozen=True)
class _Row:
    field: Field
    section: Section
    holder: QWidget
    problem: Remark
    offers: Pile


def _tab_stops(parent: QWidget) -> Iterator[QWidget]:
    """In the order of the form, which is not the order in which its rows were made."""
    for widget in child_widgets(parent):
        yield from (
            [widget] if widget.focusPolicy() & Qt.FocusPolicy.TabFocus else _tab_stops(widget)
        )


class Form(QWidget, Generic[DraftT]):
    edited = Signal()
    hand_over = Signal(str, object)  # to another page: its name, and changes to its Draft

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.worker = worker
        self.importer = Importer(self, reading := Busy(worker, "Reading"))
        self.shelf: ShelfField[Any] | None = None  # its battery or scale
        self._rows: dict[str, _Row] = {}
        self._sections: list[Section] = []
        self._tab_order: list[QWidget] = []
        self._loaded, self._loading = self.blank(), False
        self._column = down(reading)
        self._column.setContentsMargins(14, 12, 14, 12)
        self._column.setSpacing(12)
        self.setLayout(self._column)
        self.build()
        self.section("Case label, date and notes", folded=True)
        self.add("label", TextField("Case label"))
        self.add("date", TextField("Date"))
        self.add("notes", NotesField("Notes"))
        self._column.addStretch()

    def blank(self) -> DraftT:
        raise NotImplementedError

    def build(self) -> None:
        """Add the sections and their fields."""
        raise NotImplementedError

    def adapt(self) -> None:
        """Show the fields, and fill the lists, that the current values call for."""

    def show_result(self, result: Any) -> None:
        """Update anything that acts on the result, which is None while there is none."""

    def accept_offer(self, offer: Offer) -> None:
        raise NotImplementedError

    def read_table(self, grid: Grid) -> Callable[[], None]:
        """Interpret an imported table, off the window's thread, and return what uses it."""
        raise InputError("This page does not read tables.")

    def import_table(self, source: Path | str) -> None:
        if self.shelf and isinstance(source, Path) and source.suffix.lower() == OWN_EXTENSION:
            self.shelf.open_exported(source)
        else:
            self.importer.read(source, self.read_table, lambda use: use())

    def section(self, title: str, *, folded: bool = False) -> Section:
        self._sections.append(section := Section(title, folded=folded))
        self._column.addWidget(section)
        return section

    def add(self, name: str, field: F) -> F:
        section, holder = self._sections[-1], QWidget()
        problem, offers = Remark(problem=True), Pile()
        holder.setLayout(layout := down(field, problem, offers))
        layout.setSpacing(3)
        if field.caption:
            section.rows.addRow(form_label(field.caption, field.first_input), holder)
        else:
            section.rows.addRow(holder)
        self._rows[name] = _Row(field, section, holder, problem, offers)
        field.changed.connect(self._changed)
        return field

    def add_widget(self, widget: QWidget) -> None:
        self._sections[-1].rows.addRow(widget)

    def field(self, name: str) -> Field:
        return self._rows[name].field

    def value(self, name: str) -> Any:
        return self.field(name).value()

    def show_rows(self, visible: bool, *names: str) -> None:
        for row in (self._rows[name] for name in names):
            if row.holder.isHidden() == bool(visible) or not self.isVisible():
                row.section.rows.setRowVisible(row.holder, bool(visible))

    def draft(self) -> DraftT:
        return replace(
            self._loaded, **{name: row.field.value() for name, row in self._rows.items()}
        )

    def load(self, draft: DraftT) -> None:
        self.importer.cancel()
        self._loaded, blank = draft, self.blank()
        self._set({name: getattr(draft, name) for name in self._rows})
        for section in self._sections:
            names = (name for name, row in self._rows.items() if row.section is section)
            section.set_open(any(getattr(draft, name) != getattr(blank, name) for name in names))
        self.show_errors(None)

    def change(self, **values: Any) -> None:
        """Set several fields as one edit."""
        self._set(values)
        self.edited.emit()

    def _set(self, values: dict[str, Any]) -> None:
        self._loading = True
        try:
            # Fields whose choices depend on others are set again once those are in place.
            for _ in range(3 if values else 1):
                for name, value in values.items():
                    self.field(name).set_value(value)
                self.adapt()
        finally:
            self._loading = False
        self._order_tabs()

    def _changed(self) -> None:
        if not self._loading:
            self.change()

    def show_errors(self, first: InputError | None) -> None:
        for row in self._rows.values():
            row.problem.say("")
            row.field.clear_problems()
            row.offers.empty()
        for error in (first, *first.others) if first else ():
            name, _, path = error.field.partition(".")
            if name in self._rows and not isinstance(error, IncompleteInputError):
                row = self._rows[name]
                row.section.set_open(True)
                if not row.field.show_problem(path, error.message):
                    row.problem.say(error.message)
                self.show_offers(name, error.offers)

    def show_offers(self, name: str, offers: tuple[Offer, ...]) -> None:
        for offer in offers:
            if offer.option in ("repair", "leave-out"):
                accept = partial(self.accept_offer, offer)
                self._rows[name].offers.add(button(mnemonic_free(offer.label), accept))
                self._order_tabs()

    def receive(self, changes: dict[str, Any]) -> None:
        """Take what another page hands over."""
        self.change(**changes)

    def first_stop(self) -> QWidget:
        """Where the keyboard starts."""
        return next(widget for widget in _tab_stops(self) if widget.isVisibleTo(self))

    def _order_tabs(self) -> None:
        widgets = list(_tab_stops(self))
        if widgets != self._tab_order:
            self._tab_order = widgets
            for first, second in pairwise(widgets):
                QWidget.setTabOrder(first, second)
