"""The window: a sidebar of five questions. It paints before anything heavy is imported."""

import gc
import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QListWidget, QMainWindow, QStackedWidget, QWidget

from baserate.analyses import TITLES, load_analysis
from baserate.errors import InputError
from baserate.gui import dialogs
from baserate.gui.widgets import across
from baserate.gui.worker import Worker

if TYPE_CHECKING:
    from baserate.gui.menus import Menus
    from baserate.gui.page import Page

_NAMES = list(TITLES)
_importing = threading.Lock()  # two threads that import one package can deadlock


def _import_page(name: str) -> None:
    with _importing:
        load_analysis(name)
        catalogue = import_module("baserate.files.own_norms")
        shelf = catalogue.SCALES if name == "mood" else catalogue.BATTERIES
        shelf.built_ins()
        shelf.own()  # the first of the user's files loads pydantic
        import_module("baserate.gui.menus")
        import_module(f"baserate.gui.forms.{name}")


def _import_charts() -> None:
    import_module("baserate.report.drawing").warm_up()
    # A collection stops every thread, and the libraries' objects would be most of its work.
    gc.freeze()


class Window(QMainWindow):
    def __init__(self, case: Path | None = None) -> None:
        super().__init__()
        self.worker = Worker(self)
        self.pages: dict[str, Page] = {}
        self.commands: Menus | None = None
        self._first_case, self._painted, self._may_close = case, False, False
        self.sidebar = QListWidget()
        self.sidebar.setFrameShape(QFrame.Shape.NoFrame)
        self.sidebar.setAccessibleName("Questions")
        self.sidebar.addItems(list(TITLES.values()))
        metrics = self.fontMetrics()
        for row in range(len(TITLES)):
            self.sidebar.item(row).setSizeHint(QSize(0, round(2.4 * metrics.height())))
        self.sidebar.setStyleSheet("QListWidget::item { padding-left: 8px; }")
        self.sidebar.setFixedWidth(max(map(metrics.horizontalAdvance, TITLES.values())) + 40)
        self.sidebar.setCurrentRow(0)
        self.sidebar.currentRowChanged.connect(lambda row: self.show_page(_NAMES[row]))
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())
        self.setCentralWidget(central := QWidget())
        central.setLayout(layout := across(self.sidebar, self._stack))
        layout.setSpacing(0)
        titles = {"file": "&File", "report": "&Report", "go": "&Go", "help": "&Help"}
        self.menus = {key: self.menuBar().addMenu(title) for key, title in titles.items()}
        self.tool_bar = self.addToolBar("Commands")
        self.tool_bar.setMovable(False)
        self.tool_bar.setMinimumHeight(metrics.height() + 16)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.statusBar()
        self.setAcceptDrops(True)
        self.setWindowTitle("Baserate[*]")
        self.resize(QSize(1340, 860).boundedTo(self.screen().availableSize() - QSize(10, 40)))

    @property
    def page(self) -> "Page | None":
        return self.pages.get(_NAMES[self.sidebar.currentRow()])

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            QTimer.singleShot(
                0, self, lambda: self.show_page(_NAMES[self.sidebar.currentRow()], self._started)
            )

    def _started(self, page: "Page") -> None:
        page.focus_form()
        self.worker.submit(_import_charts, lambda _: None)
        if self._first_case:
            self.open_file(self._first_case, as_case=True)

    def show_page(self, name: str, then: Callable[["Page"], Any] | None = None) -> None:
        self.sidebar.blockSignals(True)
        self.sidebar.setCurrentRow(_NAMES.index(name))
        self.sidebar.blockSignals(False)

        def ready(_: None) -> None:
            if name not in self.pages:
                self._build_page(name)
            self._follow()
            if then:
                then(self.pages[name])

        if name in self.pages:
            ready(None)
        else:
            self._follow()
            self.worker.submit(partial(_import_page, name), ready)

    def _build_page(self, name: str) -> None:
        from baserate.gui.menus import Menus
        from baserate.gui.page import Page

        commands = self.commands = self.commands or Menus(self)
        form = import_module(f"baserate.gui.forms.{name}").FORM(self.worker)
        page = self.pages[name] = Page(load_analysis(name), form, self.worker)
        self._stack.addWidget(page)
        page.changed.connect(self._follow)
        form.hand_over.connect(
            lambda to, changes: self.show_page(to, lambda other: other.form.receive(changes))
        )
        page.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        page.view.customContextMenuRequested.connect(partial(commands.show_context_menu, page))
        commands.cases.watch(page)

    def _follow(self) -> None:
        page = self.page
        self._stack.setCurrentIndex(self._stack.indexOf(page) if page else 0)
        name = page.path.name if page and page.path else TITLES[_NAMES[self.sidebar.currentRow()]]
        self.setWindowTitle(f"{name}[*] – Baserate")
        self.setWindowModified(bool(page and page.is_modified))
        if self.commands:
            self.commands.follow(page)

    def complain(self, error: InputError) -> None:
        dialogs.tell(self, error.message)

    def open_file(self, path: Path, *, as_case: bool = False) -> None:
        if self.commands and (as_case or path.suffix.lower() == ".baserate"):
            self.commands.cases.open(path)
        elif self.page:
            self.page.form.import_table(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if [address.isLocalFile() for address in event.mimeData().urls()] == [True]:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_file(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        unsaved = [page for page in self.pages.values() if page.is_modified]
        if self._may_close or not (unsaved or self.worker.saving):
            self.worker.shut_down()
            return
        event.ignore()
        if self.worker.saving:  # it may yet fail, and the user must then hear of it
            QTimer.singleShot(50, self, self.close)
        else:
            self._close_after(unsaved)

    def _close_after(self, unsaved: "list[Page]") -> None:
        if unsaved and self.commands:
            self.commands.cases.when_free(unsaved[0], partial(self._close_after, unsaved[1:]))
        else:
            self._may_close = True
            QTimer.singleShot(0, self, self.close)
