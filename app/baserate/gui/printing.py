"""The print preview."""

from PySide6.QtPrintSupport import QPrinter, QPrintPreviewDialog
from PySide6.QtWidgets import QWidget

from baserate.errors import InputError
from baserate.gui import dialogs
from baserate.report.blocks import Report
from baserate.report.paper import Paper
from baserate.report.writers.pdf import page_size, paint_report


def preview(parent: QWidget, report: Report, paper: Paper) -> None:
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setPageSize(page_size(paper))
    printer.setFullPage(True)
    printer.setDocName("Baserate report")  # a print queue keeps this name in its log
    dialog = QPrintPreviewDialog(printer, parent)
    dialog.resize(parent.size() * 0.92)

    def paint(target: QPrinter) -> None:
        try:
            paint_report(report, target)
        except InputError as error:
            dialogs.tell(dialog, error.message)

    dialog.paintRequested.connect(paint)
    dialogs.run(dialog)
