"""The questions and messages that interrupt the user. Their text is never read as markup."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QLabel, QMessageBox, QWidget

Button = QMessageBox.StandardButton


def _box(
    parent: QWidget | None, icon: QMessageBox.Icon, text: str, details: str = ""
) -> QMessageBox:
    box = QMessageBox(icon, "Baserate", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    return box


def run(dialog: QDialog) -> int:
    answer = dialog.exec()
    dialog.deleteLater()
    return answer


def tell(parent: QWidget | None, text: str, details: str = "") -> None:
    run(_box(parent, QMessageBox.Icon.Warning, text, details))


def inform(parent: QWidget, text: str) -> None:
    run(_box(parent, QMessageBox.Icon.Information, text))


def ask(parent: QWidget, text: str, buttons: Sequence[Button]) -> Button:
    """The first button is the default."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    for button in buttons:
        box.addButton(button)
    box.setDefaultButton(buttons[0])
    return Button(run(box))


def confirm(parent: QWidget, text: str) -> bool:
    return ask(parent, text, (Button.No, Button.Yes)) == Button.Yes


def ask_text(
    parent: QWidget, question: str, choices: Sequence[str] = (), start: str = ""
) -> str | None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Baserate")
    dialog.setLabelText(question)
    dialog.setTextValue(start)
    if choices:
        dialog.setComboBoxItems(list(choices))
    for label in dialog.findChildren(QLabel):
        label.setTextFormat(Qt.TextFormat.PlainText)
    return dialog.textValue() if run(dialog) else None


def file_to_open(parent: QWidget, title: str, kind: str, extensions: Sequence[str]) -> Path | None:
    patterns = " ".join(f"*{extension}" for extension in extensions)
    name, _ = QFileDialog.getOpenFileName(parent, title, "", f"{kind} ({patterns});;All files (*)")
    return Path(name) if name else None


def file_to_save(parent: QWidget, title: str, start: str, kinds: Mapping[str, str]) -> Path | None:
    """`kinds` are by extension. A name without one of them gets that of the chosen kind."""
    filters = {f"{kind} (*{extension})": extension for extension, kind in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(parent, title, start, ";;".join(filters))
    if not name or Path(name).suffix.lower() in kinds:
        return Path(name) if name else None
    path = Path(name + filters.get(chosen, next(iter(kinds))))
    return path if not path.exists() or confirm(parent, f"Replace {path.name}?") else None
