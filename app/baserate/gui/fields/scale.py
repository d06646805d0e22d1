"""Choosing a mood scale, or making one from the user's own norms."""

from pathlib import Path

from baserate.files.own_norms import SCALES
from baserate.files.people import table_from_grid
from baserate.gui import dialogs
from baserate.gui.fields.shelf import ShelfField
from baserate.gui.importing import Importer, clipboard_text
from baserate.gui.widgets import across, down
from baserate.norms.own_scale import needs_column_choice, scale_from_table
from baserate.norms.scale import Scale
from baserate.table import Table
from baserate.text import listed


class ScaleField(ShelfField[Scale]):
    def __init__(self, importer: Importer) -> None:
        super().__init__(SCALES, {"Your own norms, from a file…": self._choose_norms})
        self._importer = importer
        self._scale: Scale | None = None
        self.menu.addAction("Import your own norms…", self._choose_norms)
        self.menu.addAction("Paste your own norms", lambda: self.import_norms(clipboard_text()))
        self.add_shelf_actions()
        row = across(self.chooser, self.more)
        row.setStretch(0, 1)
        self.setLayout(down(row, self.about, self.unreadable))
        self.relist()

    def chosen(self) -> Scale | None:
        return self._scale

    def value(self) -> Scale | None:
        return self._scale

    def set_value(self, value: Scale | None) -> None:
        self._scale = value
        bases = {norm.basis: 0 for s in (value.subscales if value else ()) for norm in s.norms}
        self.about.say(f"Compared with {value.sample}; ranks are {listed(bases)}." if value else "")
        self.show_chosen()

    def _choose_norms(self) -> None:
        self.import_norms(self._importer.choose_file("Norms: raw and count, or a column of scores"))

    def import_norms(self, source: Path | str | None) -> None:
        self._importer.read(source, table_from_grid, self._use_norms)

    def _use_norms(self, table: Table) -> None:
        column: str | None = ""
        if needs_column_choice(table):
            column = dialogs.ask_text(self, "Which column has the raw scores?", table.names)
        name = Path(table.source).stem
        if column is not None and self.attempt(
            lambda: self.use(scale_from_table(table, name, column))
        ):
            self.keep_as()
