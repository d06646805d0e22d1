"""A progress bar with Cancel, which appears only for work that turns out to be slow."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from baserate.errors import InputError
from baserate.gui.widgets import Label, across, button
from baserate.gui.worker import Job, Worker

T = TypeVar("T")

_SLOW_MILLISECONDS = 250


class Busy(QWidget):
    cancelled = Signal()

    def __init__(self, worker: Worker, words: str) -> None:
        super().__init__()
        self._worker, self._jobs = worker, list[Job]()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(words)
        self.cancel_button = button("Cancel", self._cancel_by_user)
        self.setLayout(layout := across(Label(words, wrap=False), self._bar, self.cancel_button))
        layout.setContentsMargins(8, 4, 8, 4)
        self._delay = QTimer(self, singleShot=True, interval=_SLOW_MILLISECONDS)
        self._delay.timeout.connect(self.show)
        self.hide()

    def run(
        self,
        work: Callable[[], T],
        done: Callable[[T], Any],
        failed: Callable[[InputError], Any],
        *,
        is_save: bool = False,
    ) -> None:
        def ending(callback: Callable[[Any], Any]) -> Callable[[Any], None]:
            def end(outcome: Any) -> None:
                self._jobs.remove(job)
                self._settle()
                callback(outcome)

            return end

        job = self._worker.submit(
            work, ending(done), ending(failed), self._progressed, is_save=is_save
        )
        self._jobs.append(job)
        self._bar.setValue(0)
        self._delay.start()

    def cancel(self) -> None:
        while self._jobs:
            self._jobs.pop().cancel()
        self._settle()

    def _cancel_by_user(self) -> None:
        self.cancel()
        self.cancelled.emit()

    def _progressed(self, fraction: float) -> None:
        self._bar.setValue(round(100 * fraction))

    def _settle(self) -> None:
        if not self._jobs:
            self._delay.stop()
            self.hide()
