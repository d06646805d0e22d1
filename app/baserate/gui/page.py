"""One question: its form on the left, and on the right the report for exactly that input."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QFrame, QScrollArea, QSplitter, QStackedWidget, QWidget

from baserate.analyses.base import Analysis, Draft, Outcome
from baserate.errors import IncompleteInputError, InputError
from baserate.files.cases import Case, example_names, read_example, recompute
from baserate.gui.busy import Busy
from baserate.gui.fields.form import Form
from baserate.gui.report_view import ReportView
from baserate.gui.widgets import Label, across, button, down
from baserate.gui.worker import Worker

_FORM_WIDTH = 460
_STILL_TYPING_MILLISECONDS = 500
_HOLD_PAINT_MILLISECONDS = 70


def _spoken(example: str) -> str:
    return example.replace("-", " ").replace("made up", "made-up")


class Page(QSplitter):
    changed = Signal()  # the input, the outcome or the file
    example_chosen = Signal(object)

    def __init__(self, analysis: Analysis[Any, Any, Any], form: Form[Any], worker: Worker) -> None:
        super().__init__(childrenCollapsible=False)
        self.analysis, self.form = analysis, form
        self.outcome: Outcome[Any] | None = None
        self.error: InputError | None = None
        self.path: Path | None = None
        self.times_opened = 0
        self.view, self.busy = ReportView(worker), Busy(worker, "Computing")
        self.message = Label()
        self._examples = QWidget()
        self._again = button("Compute again", self.refresh)
        self._reports = QStackedWidget()
        self._reports.addWidget(self._placeholder())
        self._reports.addWidget(self.view)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setWidget(form)
        self._scroller.setMinimumWidth(400)
        right = QWidget()
        right.setLayout(down(self._reports, self.busy))
        self.addWidget(self._scroller)
        self.addWidget(right)
        self.setStretchFactor(1, 1)
        self.setSizes([_FORM_WIDTH, 1])
        self._complain = self._timer(_STILL_TYPING_MILLISECONDS, self._show_error)
        self._repaint = self._timer(_HOLD_PAINT_MILLISECONDS, self._release_paint)
        form.edited.connect(self.refresh)
        self.busy.cancelled.connect(partial(self._say, "Cancelled.", again=True))
        self.start_new()
        self.saved_draft: Draft = self._blank

    def _timer(self, milliseconds: int, action: Callable[[], None]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(action)
        return timer

    def _placeholder(self) -> QWidget:
        font = self.message.font()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        self.message.setFont(font)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        names = example_names(self.analysis.name)
        offers = (
            button(f"Example: {_spoken(name)}", partial(self._choose_example, name))
            for name in names
        )
        self._examples.setLayout(across(None, down(*offers), None))
        widget = QWidget(autoFillBackground=True)
        widget.setBackgroundRole(QPalette.ColorRole.Base)
        widget.setLayout(
            layout := down(
                None, self.message, self._examples, across(None, self._again, None), None
            )
        )
        layout.setContentsMargins(70, 20, 70, 80)
        layout.setSpacing(18)
        return widget

    def _choose_example(self, name: str) -> None:
        self.example_chosen.emit(read_example(self.analysis.name, name))

    @property
    def is_modified(self) -> bool:
        return bool(self.form.draft() != self.saved_draft)

    def focus_form(self) -> None:
        self.form.first_stop().setFocus()

    def switch_focus(self) -> None:
        if self.outcome and not self.view.hasFocus():
            self.view.setFocus()
        else:
            self.focus_form()

    def start_new(self) -> None:
        self._fill(self.form.blank(), None)
        self._blank: Draft = self.saved_draft
        self.refresh()

    def open_case(self, case: Case, path: Path | None) -> None:
        self._fill(case.draft, path)
        self._compute(partial(recompute, case))

    def _fill(self, draft: Draft, path: Path | None) -> None:
        self.view.withdraw(forget=True)
        self.form.load(draft)
        self.times_opened += 1
        self.saved_draft, self.path = self.form.draft(), path
        self._scroller.verticalScrollBar().setValue(0)

    def refresh(self) -> None:
        self._compute(partial(self.analysis.run, self.form.draft()))

    def _compute(self, work: Callable[[], Outcome[Any]]) -> None:
        self.busy.cancel()
        self._complain.stop()
        # The old report goes at once. Holding the paint for a moment avoids a flash of nothing.
        if self.outcome:
            self._reports.setUpdatesEnabled(False)
            self._repaint.start()
        self.outcome = self.error = None
        self.view.withdraw()
        self.message.clear()
        self.form.show_result(None)
        self.busy.run(work, self._succeeded, self._failed)
        self.changed.emit()

    def _release_paint(self) -> None:
        self._reports.setUpdatesEnabled(True)

    def _succeeded(self, outcome: Outcome[Any]) -> None:
        self.outcome = outcome
        self.form.show_errors(None)
        self.form.show_result(outcome.result)
        self._reports.setCurrentWidget(self.view)
        self.view.show_report(outcome.report)
        self._release_paint()
        self.changed.emit()

    def _failed(self, error: InputError) -> None:
        self.error = error
        if isinstance(error, IncompleteInputError):
            self.form.show_errors(None)
            self._say(self.analysis.prompt if self.form.draft() == self._blank else error.message)
        elif self.form.isAncestorOf(QApplication.focusWidget() or self):
            self._say("")  # the 1 of 118 is not yet a mistake
            self._complain.start()
        else:
            self._show_error()
        self.changed.emit()

    def _show_error(self) -> None:
        if self.error:
            self._say(self.error.message)
            self.form.show_errors(self.error)

    def _say(self, text: str, *, again: bool = False) -> None:
        self.message.setText(text)
        self._examples.setVisible(
            not again and (not self.is_modified or isinstance(self.error, IncompleteInputError))
        )
        self._again.setVisible(again)
        self._reports.setCurrentIndex(0)
        self._release_paint()
