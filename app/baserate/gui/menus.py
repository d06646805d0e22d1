"""The menus and the tool bar, built once the first page is ready."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from baserate.analyses import TITLES
from baserate.gui import dialogs
from baserate.gui.case_actions import CaseActions
from baserate.gui.help import HelpWindow
from baserate.gui.page import Page
from baserate.gui.recent import forget_cases, recent_cases
from baserate.gui.report_actions import ReportActions
from baserate.gui.widgets import mnemonic_free
from baserate.report.blocks import Report
from baserate.version import __version__

if TYPE_CHECKING:
    from baserate.gui.window import Window

Keys = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window = window
        self.cases, self.reports = CaseActions(window), ReportActions(window)
        self.actions: dict[str, QAction] = {}
        self._need_report: list[QAction] = []
        self.help: HelpWindow | None = None
        self._file_menu(window.menus["file"])
        self._report_menu(window.menus["report"])
        self._go_menu(window.menus["go"])
        self._help_menu(window.menus["help"])
        for group in (
            ("New", "Open", "Save"),
            ("Save report", "Print", "Copy opening sentences", "Copy report"),
        ):
            window.tool_bar.addSeparator()
            window.tool_bar.addActions([self.actions[name] for name in group])

    def _add(self, menu: QMenu, text: str, keys: Keys | str, action: Callable[[], Any]) -> QAction:
        added = menu.addAction(text)
        added.setShortcut(QKeySequence(keys))
        added.triggered.connect(lambda: action())
        self.actions[text.replace("&", "").rstrip("…")] = added
        return added

    def _on_page(self, action: Callable[[Page], Any]) -> Callable[[], Any]:
        return lambda: (page := self._window.page) and action(page)

    def _on_report(self, action: Callable[[Report], Any]) -> Callable[[], Any]:
        return self._on_page(lambda page: page.outcome and action(page.outcome.report))

    def _file_menu(self, menu: QMenu) -> None:
        self._add(menu, "&New", Keys.New, self._on_page(self.cases.new))
        self._add(menu, "&Open…", Keys.Open, self.cases.choose_and_open)
        self.recent = menu.addMenu("Open &recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "&Save", Keys.Save, self._on_page(self.cases.save))
        self._add(menu, "Save &as…", "Ctrl+Shift+S", self._on_page(self.cases.save_as))
        menu.addSeparator()
        self._add(menu, "&Import a table…", "Ctrl+I", self._on_page(self._import))
        menu.addSeparator()
        self._add(menu, "&Quit", "Ctrl+Q", self._window.close)

    def _import(self, page: Page) -> None:
        if path := page.form.importer.choose_file("Import a table", ".json"):
            page.form.import_table(path)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_cases():
            self.recent.addAction(mnemonic_free(path.name), partial(self.cases.open, path))
        self.recent.addSeparator()
        self.recent.addAction("Clear this list", forget_cases)

    def _report_menu(self, menu: QMenu) -> None:
        def add(text: str, keys: Keys | str, action: Callable[[Report], None]) -> None:
            self._need_report.append(self._add(menu, text, keys, self._on_report(action)))

        def add_list(text: str, fill: Callable[[QMenu, Report], None]) -> None:
            submenu = menu.addMenu(text)

            def refill(report: Report) -> None:
                submenu.clear()
                fill(submenu, report)

            submenu.aboutToShow.connect(self._on_report(refill))
            self._need_report.append(submenu.menuAction())

        add("&Save report…", "Ctrl+R", self.reports.save)
        add("Save a row for each p&erson…", "", self.reports.save_people)
        add_list("Save a c&hart", self.reports.fill_chart_menu)
        add("&Print…", Keys.Print, self.reports.print)
        menu.addSeparator()
        add("Copy &opening sentences", "Ctrl+Shift+O", self.reports.copy_answer)
        add("Copy &report", "Ctrl+Shift+C", self.reports.copy_report)
        add_list("Copy a &table or chart", self.reports.fill_copy_menu)

    def _go_menu(self, menu: QMenu) -> None:
        for number, (name, title) in enumerate(TITLES.items(), start=1):
            self._add(
                menu,
                title,
                f"Ctrl+{number}",
                partial(self._window.show_page, name, Page.focus_form),
            )
        menu.addSeparator()
        self._add(menu, "Form or report", "F6", self._on_page(Page.switch_focus))

    def _help_menu(self, menu: QMenu) -> None:
        self._add(
            menu,
            "Help for this &page",
            "F1",
            self._on_page(lambda page: self.show_help(f"{page.analysis.name}.md")),
        )
        self._add(menu, "&Manual", "", partial(self.show_help, "index.md"))
        about = (
            f"Baserate {__version__}\n\nFree software under the MIT licence. It opens no network "
            "connection, and writes patient data only where you save it."
        )
        self._add(menu, "&About Baserate", "", partial(dialogs.inform, self._window, about))

    def show_help(self, name: str) -> None:
        self.help = self.help or HelpWindow(self._window)
        self.help.show_page(name)

    def show_context_menu(self, page: Page, point: QPoint) -> None:
        menu = page.view.createStandardContextMenu()
        for action in menu.actions()[1:]:
            menu.removeAction(action)
        menu.addSeparator()
        menu.addActions(self._window.menus["report"].actions())
        menu.exec(page.view.mapToGlobal(point))
        menu.deleteLater()

    def follow(self, page: Page | None) -> None:
        report = page.outcome.report if page and page.outcome else None
        for action in self._need_report:
            action.setEnabled(report is not None)
        self.actions["Save a row for each person"].setEnabled(bool(report and report.sheet))
