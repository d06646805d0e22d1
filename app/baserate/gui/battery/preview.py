"""What was read from a matrix, with its names, before it is used."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QAbstractItemView, QDialog, QDialogButtonBox, QTableView, QWidget

from baserate.files.matrix.read import ReadMatrix, matrix_from_grid
from baserate.gui import dialogs
from baserate.gui.battery.models import BatteryState, MatrixModel
from baserate.gui.importing import Importer
from baserate.gui.widgets import Label, down
from baserate.norms.battery_draft import BatteryDraft


class MatrixPreview(QDialog):
    def __init__(self, parent: QWidget, battery: BatteryDraft, remarks: tuple[str, ...]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check the matrix")
        self.state = BatteryState(self)
        self.state.set(battery)
        view = QTableView()
        view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        view.setTabKeyNavigation(False)
        view.setAccessibleName("The correlations as they were read")
        view.setModel(MatrixModel(self.state))
        view.horizontalHeader().setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0" * 8))
        view.resizeColumnToContents(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        use = buttons.addButton("Use this matrix", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        summary = " ".join(
            [f"{len(battery.tests)} tests were read. Check them against your source.", *remarks]
        )
        self.setLayout(layout := down(Label(summary), view, buttons))
        layout.setContentsMargins(12, 12, 12, 12)
        use.setDefault(True)
        use.setFocus()
        self.resize(
            min(980, 380 + 60 * len(battery.tests)), min(620, 190 + 30 * len(battery.tests))
        )


def offer_matrix(parent: QWidget, state: BatteryState, read: ReadMatrix) -> None:
    """Tests that the battery already describes keep their metric, domain and direction."""
    now, battery, remarks = state.draft, read.battery, read.remarks
    known = {test.name.casefold(): test for test in now.tests}
    if not read.named and len(now.tests) == len(battery.tests):
        tests = now.tests
        remarks = (
            *remarks[:-1],
            "The source has no names, so the tests keep those that they have.",
        )
    else:
        tests = tuple(known.get(test.name.casefold(), test) for test in battery.tests)
    own_name = "" if now.status else now.name
    battery = replace(battery, tests=tests, name=own_name)
    if dialogs.run(MatrixPreview(parent, battery, remarks)):
        state.set(battery)


def import_matrix(
    parent: QWidget, importer: Importer, state: BatteryState, source: Path | str | None
) -> None:
    importer.read(source, matrix_from_grid, lambda read: offer_matrix(parent, state, read))
