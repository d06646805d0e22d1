"""Fields for a spreadsheet of people, and for which of its columns is which test."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from baserate.analyses.study.scores import columns_by_name
from baserate.files.people import table_from_grid
from baserate.gui.fields.basic import Field
from baserate.gui.importing import Importer, clipboard_text
from baserate.gui.widgets import (
    Chooser,
    Pile,
    Remark,
    across,
    button,
    down,
    form_label,
    holding,
)
from baserate.norms.names import Named, NameFinder
from baserate.table import Table
from baserate.text import counted, listed, name_key


class TableField(Field):
    def __init__(self, caption: str, importer: Importer) -> None:
        super().__init__(caption)
        self._importer, self._summary = importer, Remark()
        self._table: Table | None = None
        opener = button(
            "Open…", lambda: self.read(importer.choose_file(caption)), f"Open {caption}"
        )
        paster = button("Paste", lambda: self.read(clipboard_text()), f"Paste {caption}")
        self.setLayout(down(across(opener, paster, None), self._summary))
        self.first_input = opener

    def read(self, source: Path | str | None) -> None:
        self._importer.read(source, table_from_grid, self._use)

    def _use(self, table: Table) -> None:
        self.set_value(table)
        self.changed.emit()

    def value(self) -> Table | None:
        return self._table

    def set_value(self, value: Table | None) -> None:
        self._table = value
        self._summary.say(
            f"{value.source}: {counted(len(value.row_numbers), 'row')}, with "
            f"{listed(value.names, most=6)}."
            if value
            else "A row for each person, under column names. You can also drop a file here."
        )


class ColumnsField(Field):
    """Shows the column that each test's name matched. Its value is only the user's changes."""

    def __init__(self) -> None:
        super().__init__()
        self.choosers: dict[str, Chooser] = {}
        self._chosen: dict[str, str] = {}
        self._table: Table | None = None
        self._tests: Sequence[Named] = ()
        self._pile = Pile()
        self.setLayout(down(Remark("Check the column for each test:"), self._pile))

    def match(self, table: Table | None, tests: Sequence[Named]) -> None:
        if table is not self._table or tests != self._tests:
            self._table, self._tests, finder = table, tests, NameFinder(tests)
            names = ("", *table.names) if table else ()
            self.set_value(
                {t: c for t, c in self._chosen.items() if finder.get(t) is not None and c in names}
            )

    def value(self) -> dict[str, str]:
        return dict(self._chosen)

    def set_value(self, value: dict[str, str]) -> None:
        finder, table = NameFinder(self._tests), self._table
        self._chosen = {
            name if (at := finder.get(name)) is None else self._tests[at].name: column
            for name, column in value.items()
        }
        self.choosers = {}
        self._pile.empty()
        for test, matched in zip(
            self._tests, columns_by_name(table, self._tests) if table else (), strict=False
        ):
            names = table.names if table else ()
            column = self._chosen.get(test.name, names[matched[0]] if matched else "")
            chooser = self.choosers[test.name] = Chooser(f"Column for {test.name}")
            chooser.addItems(["(not given)", *names])
            keys = [name_key(name) for name in ("", *names)]
            chooser.setCurrentIndex(keys.index(name_key(column)) if name_key(column) in keys else 0)
            chooser.currentIndexChanged.connect(partial(self._choose, test.name))
            self._pile.add(holding(across(form_label(test.name, chooser), chooser)))

    def _choose(self, test: str, index: int) -> None:
        self._chosen[test] = self._table.names[index - 1] if self._table and index else ""
        self.changed.emit()
