"""Small widgets with this app's defaults."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

Box = TypeVar("Box", bound=QBoxLayout)


def is_dark(widget: QWidget) -> bool:
    return widget.window().palette().color(QPalette.ColorRole.Window).lightness() < 128


def mnemonic_free(text: str) -> str:
    return text.replace("&", "&&")


def _filled(box: Box, items: tuple[QWidget | QLayout | None, ...]) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(6)
    for item in items:
        if item is None:
            box.addStretch()
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


def across(*items: QWidget | QLayout | None) -> QHBoxLayout:
    """None is a stretch."""
    return _filled(QHBoxLayout(), items)


def down(*items: QWidget | QLayout | None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items)


def child_widgets(parent: QWidget) -> list[QWidget]:
    """Never ask a layout for its items: PySide keeps their wrappers after Qt frees them."""
    return [c for c in parent.children() if isinstance(c, QWidget) and not c.isWindow()]


class Pile(QWidget):
    """Widgets that come and go, one under another. It takes no room while it has none."""

    def __init__(self, spacing: int = 3) -> None:
        super().__init__()
        self._column = down()
        self._column.setSpacing(spacing)
        self.setLayout(self._column)
        self._widgets: list[QWidget] = []
        self.hide()

    def add(self, widget: QWidget) -> None:
        self._widgets.append(widget)
        self._column.addWidget(widget)
        self.show()

    def remove(self, widget: QWidget) -> None:
        self._widgets.remove(widget)
        self._column.removeWidget(widget)
        widget.hide()
        widget.deleteLater()
        if not self._widgets:
            self.hide()

    def empty(self) -> None:
        while self._widgets:
            self.remove(self._widgets[-1])


def holding(layout: QLayout) -> QWidget:
    (widget := QWidget()).setLayout(layout)
    return widget


def button(text: str, clicked: Callable[[], Any], accessible_name: str = "") -> QPushButton:
    widget = QPushButton(text)
    widget.setAutoDefault(False)
    widget.setAccessibleName(accessible_name)
    widget.clicked.connect(lambda: clicked())
    return widget


class Label(QLabel):
    """Plain text, so that a name such as <b> stays as it is."""

    def __init__(self, text: str = "", *, wrap: bool = True) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)


def form_label(text: str, buddy: QWidget) -> Label:
    """Every form's labels are equally wide, so that its fields line up."""
    label = Label(text)
    label.setFixedWidth(label.fontMetrics().horizontalAdvance("Missing-value codes") + 6)
    label.setBuddy(buddy)
    return label


class Remark(Label):
    """A hint, or with `problem` an error. It takes no room while it has nothing to say."""

    def __init__(self, text: str = "", *, problem: bool = False, wrap: bool = True) -> None:
        super().__init__(text, wrap=wrap)
        self._colours = ("#b3261e", "#ff9d94") if problem else ("#5a5f66", "#b0b4b9")
        if not text:
            self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.PaletteChange):
            palette, colour = self.palette(), self._colours[is_dark(self)]
            if palette.color(QPalette.ColorRole.WindowText).name() != colour:
                palette.setColor(QPalette.ColorRole.WindowText, colour)
                self.setPalette(palette)
        return super().event(event)


class Entry(QLineEdit):
    """Enter moves on. A pasted table is handed over whole, where something listens for one."""

    table_pasted = Signal(str)

    def __init__(
        self, accessible_name: str, placeholder: str = "", *, takes_tables: bool = False
    ) -> None:
        super().__init__()
        self.setAccessibleName(accessible_name)
        self.setPlaceholderText(placeholder)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self._takes_tables = takes_tables

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._takes_tables and event.matches(QKeySequence.StandardKey.Paste):
            text = QGuiApplication.clipboard().text()
            if len(text.split()) > 1:
                self.table_pasted.emit(text)
                return
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.focusNextChild()
        else:
            super().keyPressEvent(event)


class Chooser(QComboBox):
    """Scrolling the form past it never changes its value."""

    about_to_open = Signal()

    def __init__(self, accessible_name: str) -> None:
        super().__init__()
        self.setAccessibleName(accessible_name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.setMaxVisibleItems(20)

    def showPopup(self) -> None:
        self.about_to_open.emit()
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Counter(QSpinBox):
    def __init__(self, accessible_name: str, lowest: int, highest: int) -> None:
        super().__init__()
        self.setAccessibleName(accessible_name)
        self.setRange(lowest, highest)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
