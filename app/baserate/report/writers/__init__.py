"""A writer for each format: Report in, bytes out. Each is imported when it is first used."""

from importlib import import_module

from baserate.errors import InputError
from baserate.report.blocks import Report
from baserate.report.paper import Paper, local_paper
from baserate.text import listed

# extension: (module, what users call it)
FORMATS = {
    ".docx": ("word", "Word document"),
    ".pdf": ("pdf", "PDF"),
    ".html": ("html", "Web page"),
    ".xlsx": ("excel", "Excel workbook"),
    ".csv": ("csv", "CSV"),
    ".txt": ("text", "Plain text"),
}


def check_format(extension: str) -> None:
    if extension.lower() not in FORMATS:
        raise InputError(f"A report's file name must end in {listed(FORMATS, 'or')}.")


def write_report(report: Report, extension: str, paper: Paper | None = None) -> bytes:
    check_format(extension)
    writer = import_module(f"{__name__}.{FORMATS[extension.lower()][0]}")
    content: bytes = writer.write(report, paper or local_paper())
    return content
