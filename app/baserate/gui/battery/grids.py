"""The grids in which tests and correlations are typed."""

import re

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QComboBox,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from baserate.gui.battery.models import (
    METRIC_CHOICES,
    BatteryModel,
    BatteryState,
    Index,
    MatrixModel,
    TestsModel,
)
from baserate.gui.importing import clipboard_text
from baserate.gui.widgets import Entry, Label
from baserate.norms.battery import MOST_TESTS

Hint = QAbstractItemDelegate.EndEditHint


class _CellEntry(Entry):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        text = clipboard_text() if event.matches(QKeySequence.StandardKey.Paste) else ""
        if _is_table(text):
            self.table_pasted.emit(text)
        elif event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # the grid moves on
            super().keyPressEvent(event)


def _is_table(text: str) -> bool:
    return any(mark in text.strip() for mark in "\t\n")


class _Delegate(QStyledItemDelegate):
    """Commits every keystroke, so that the report follows the typing."""

    def __init__(self, grid: "_Grid") -> None:
        super().__init__(grid)
        self._grid = grid

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        model = self._grid.cells
        description = model.description(index.row(), index.column())
        if isinstance(model, TestsModel) and index.column() == model.METRIC:
            chooser = QComboBox(parent)
            chooser.setAccessibleName(description)
            chooser.addItems(list(METRIC_CHOICES.values()))
            chooser.activated.connect(lambda: self.commitData.emit(chooser))
            return chooser
        entry = _CellEntry(description)
        entry.setParent(parent)
        entry.textEdited.connect(lambda: self.commitData.emit(entry))
        entry.table_pasted.connect(self._grid.paste_over_editor, Qt.ConnectionType.QueuedConnection)
        return entry


class _Grid(QTableView):
    """Typing fills a cell, and Enter or Tab goes on to the next. Esc and then Tab leaves."""

    def __init__(self, cells: BatteryModel, accessible_name: str) -> None:
        super().__init__()
        self.cells = cells
        self.setModel(cells)
        self.setAccessibleName(accessible_name)
        self.setItemDelegate(_Delegate(self))
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setEditTriggers(self.editTriggers() | QAbstractItemView.EditTrigger.SelectedClicked)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        cells.state.changed.connect(self._follow)

    def _follow(self) -> None:
        """An open cell must not write its old text into a battery that has been replaced."""
        current = self.currentIndex()
        editor = self.indexWidget(current)
        if isinstance(editor, Entry) and editor.text() != current.data():
            editor.setText(current.data())
        self.viewport().update()

    def letters(self, count: int) -> int:
        return self.fontMetrics().horizontalAdvance("0" * count)

    def following(self, row: int, column: int, *, by_tab: bool) -> QModelIndex:
        raise NotImplementedError

    def paste(self, text: str) -> None:
        raise NotImplementedError

    def paste_over_editor(self, text: str) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            super().closeEditor(editor, Hint.NoHint)
        self.paste(text)

    def fill_from_current(self, text: str) -> None:
        top, left = max(self.currentIndex().row(), 0), max(self.currentIndex().column(), 0)
        lines = text.strip("\r\n").splitlines()[: MOST_TESTS - top]
        self.cells.state.resize(max(self.cells.rowCount(), top + len(lines), 2))
        for row, line in enumerate(lines, top):
            for column, cell in zip(
                range(left, self.cells.columnCount()), line.split("\t"), strict=False
            ):
                if self.cells.is_editable(row, column):
                    self.cells.setData(self.cells.index(row, column), cell.strip())

    def _move_on(self, *, by_tab: bool) -> bool:
        current = self.currentIndex()
        following = self.following(current.row(), current.column(), by_tab=by_tab)
        if following.isValid():
            self.setCurrentIndex(following)
        return following.isValid()

    def closeEditor(self, editor: QWidget, hint: Hint) -> None:
        moving = hint in (Hint.EditNextItem, Hint.SubmitModelCache)
        super().closeEditor(editor, Hint.NoHint if moving else hint)
        by_tab = hint == Hint.EditNextItem
        if moving and self._move_on(by_tab=by_tab) and by_tab:
            self.edit(self.currentIndex())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste(clipboard_text())
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self.state() != QAbstractItemView.State.EditingState:
                self._move_on(by_tab=False)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            if current.flags() & Qt.ItemFlag.ItemIsEditable:
                self.cells.setData(current, "")
        else:
            super().keyPressEvent(event)


class MatrixGrid(_Grid):
    matrix_pasted = Signal(str)

    def __init__(self, state: BatteryState) -> None:
        super().__init__(MatrixModel(state), "Correlations")
        self.caption = Label(" ", wrap=False)  # names the cell, whose headings may be out of view
        self.caption.setMinimumWidth(1)
        self.selectionModel().currentChanged.connect(self._name_cell)
        self.horizontalHeader().setDefaultSectionSize(self.letters(7))
        self._size_columns()
        state.reshaped.connect(self._size_columns)

    def _name_cell(self, index: QModelIndex) -> None:
        is_cell = index.isValid() and self.cells.is_editable(index.row(), index.column())
        self.caption.setText(
            self.cells.description(index.row(), index.column()) if is_cell else " "
        )

    def _size_columns(self) -> None:
        self.caption.setText(" ")
        self.setColumnWidth(0, self.letters(16))

    def following(self, row: int, column: int, *, by_tab: bool) -> QModelIndex:
        if column == 0 and not by_tab:  # down the names, and then to the first correlation
            return self.cells.index(*((row + 1, 0) if row + 1 < self.cells.rowCount() else (1, 1)))
        if column < row:
            return self.cells.index(row, column + 1)
        return self.cells.index(row + 1, 1 if column else 0)

    def paste(self, text: str) -> None:
        has_values = re.search(r"[\t;]|[.,]\d|\d\s+-?\d", text.strip().replace("\n", "|"))
        if len(text.split()) == 1 or (self.currentIndex().column() <= 0 and not has_values):
            self.fill_from_current(text)
        else:
            self.matrix_pasted.emit(text)


class TestsGrid(_Grid):
    def __init__(self, state: BatteryState) -> None:
        super().__init__(TestsModel(state), "Tests")
        self._size_columns()
        state.reshaped.connect(self._size_columns)

    def _size_columns(self) -> None:
        for column, letters in enumerate((24, 15, 8, 8, 22, 11, 13, 21)):
            self.setColumnWidth(column, self.letters(letters))

    def following(self, row: int, column: int, *, by_tab: bool) -> QModelIndex:
        if not by_tab:
            return self.cells.index(row + 1, column)
        onwards = (
            c for c in range(column + 1, TestsModel.FIRST_TICK) if self.cells.is_editable(row, c)
        )
        return self.cells.index(*next(((row, c) for c in onwards), (row + 1, 0)))

    def paste(self, text: str) -> None:
        self.fill_from_current(text)
