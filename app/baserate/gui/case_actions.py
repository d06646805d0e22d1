"""New, Open, Save and Save As, the same on every page."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from baserate.analyses import TITLES
from baserate.analyses.base import Draft
from baserate.files.cases import EXTENSION, Case, read_case, save_case
from baserate.gui import dialogs
from baserate.gui.dialogs import Button
from baserate.gui.page import Page
from baserate.gui.recent import remember_case

if TYPE_CHECKING:
    from baserate.gui.window import Window

Then = Callable[[], Any]


class CaseActions:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self._awaiting_result: dict[Page, Draft] = {}

    def watch(self, page: Page) -> None:
        page.changed.connect(partial(self._add_late_result, page))
        page.example_chosen.connect(partial(self._show, path=None))

    def when_free(self, page: Page, then: Then) -> None:
        """Go on once nothing on the page can be lost. A failed save goes no further."""
        if not page.is_modified:
            then()
            return
        self._window.show_page(page.analysis.name)
        question = f"Save your work on {TITLES[page.analysis.name]}?"
        answer = dialogs.ask(self._window, question, (Button.Save, Button.Discard, Button.Cancel))
        if answer == Button.Save:
            self.save(page, then)
        elif answer == Button.Discard:
            then()

    def new(self, page: Page) -> None:
        def clear() -> None:
            self._window.statusBar().clearMessage()
            page.start_new()

        self.when_free(page, clear)

    def choose_and_open(self) -> None:
        if path := dialogs.file_to_open(
            self._window, "Open a case", "Baserate cases", (EXTENSION, ".json")
        ):
            self.open(path)

    def open(self, path: Path) -> None:
        def read() -> Case:
            case = read_case(path)
            remember_case(path)
            return case

        self._window.worker.submit(read, partial(self._show, path=path), self._window.complain)

    def _show(self, case: Case, path: Path | None) -> None:
        self._window.show_page(
            case.analysis, lambda page: self.when_free(page, partial(page.open_case, case, path))
        )

    def save(self, page: Page, then: Then = lambda: None) -> None:
        if page.path:
            self._write(page, page.path, then)
        else:
            self.save_as(page, then)

    def save_as(self, page: Page, then: Then = lambda: None) -> None:
        kinds = {EXTENSION: "Baserate case"}
        if path := dialogs.file_to_save(self._window, "Save the case", str(page.path or ""), kinds):
            self._write(page, path, then)

    def _write(self, page: Page, path: Path, then: Then) -> None:
        draft, result, opened = (
            page.form.draft(),
            page.outcome and page.outcome.result,
            page.times_opened,
        )

        def write() -> None:
            save_case(path, page.analysis.name, draft, result)
            remember_case(path)

        def saved(_: None) -> None:
            if page.times_opened == opened:  # the page may hold another patient by now
                page.path, page.saved_draft = path, draft
                if result is None:
                    self._awaiting_result[page] = draft
                self._window.statusBar().showMessage(f"Saved {path.name}", 5000)
                page.changed.emit()
            then()

        self._window.worker.submit(write, saved, self._window.complain, is_save=True)

    def _add_late_result(self, page: Page) -> None:
        """A save never waits for a slow computation; the result joins it on arrival."""
        draft = self._awaiting_result.pop(page, None) if page.outcome else None
        if page.path and page.saved_draft is draft and not page.is_modified:
            self._write(page, page.path, lambda: None)
