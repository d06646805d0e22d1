import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox

from baserate.gui import dialogs
from baserate.gui.window import Window


class User:
    """Works the real window. Dialogs are answered from `answers` and recorded in `told`."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.answers, self.told = [], []

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.window.worker.busy, timeout=60_000)

    def go(self, name):
        self.window.show_page(name)
        self.settle()
        return self.window.pages[name]

    def type(self, widget, text):
        widget.setFocus()
        widget.selectAll()
        self.qtbot.keyClick(widget, Qt.Key.Key_Delete)
        self.keys(text)

    def keys(self, text):
        """To whatever has the focus, as a keyboard does."""
        named = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab, "\b": Qt.Key.Key_Backspace}
        for key in text:
            self.qtbot.keyClick(QApplication.focusWidget(), named.get(key, key))
            QApplication.processEvents()
        self.settle()

    def choose(self, chooser, words):
        at = next(at for at in range(chooser.count()) if chooser.itemText(at).startswith(words))
        chooser.setCurrentIndex(at)
        chooser.activated.emit(at)
        self.settle()

    def paste(self, widget, text):
        QApplication.clipboard().setText(text)
        widget.setFocus()
        self.qtbot.keyClick(widget, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        self.settle()

    def command(self, name, *answers):
        self.answers += answers
        self.window.commands.actions[name].trigger()
        self.settle()

    def report(self):
        self.settle()
        return self.window.page.view.toPlainText()

    def answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            self.told.append(dialog.text())
            if dialog.icon() != QMessageBox.Icon.Question:
                return 0
        answer = self.answers.pop(0)
        return answer(dialog) if callable(answer) else answer


@pytest.fixture
def user(qtbot, monkeypatch):
    window = Window()
    user = User(qtbot, window)
    monkeypatch.setattr(dialogs, "run", user.answer)
    for chooser in ("file_to_open", "file_to_save"):
        monkeypatch.setattr(dialogs, chooser, lambda *_: user.answers.pop(0))
    with qtbot.waitActive(window):
        window.show()
    qtbot.waitUntil(lambda: "profile" in window.pages, timeout=60_000)
    user.settle()
    yield user
    assert not user.answers, "a dialog that was expected never came"
    window.worker.shut_down()
    window.hide()
    window.deleteLater()
    QApplication.clipboard().clear()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("baserate")]
