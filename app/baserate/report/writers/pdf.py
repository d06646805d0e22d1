"""Pages painted with Qt, for a PDF file or a printer."""

import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
from PySide6.QtCore import QBuffer, QEventLoop, QIODevice, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
    QTextOption,
)

from baserate.errors import InputError
from baserate.progress import map_stages, report_progress, stage
from baserate.report.blocks import Report
from baserate.report.charts import Chart
from baserate.report.drawing import draw
from baserate.report.layout import running_head
from baserate.report.palette import LIGHT
from baserate.report.paper import MARGIN_MM, Paper
from baserate.report.writers.html import CHART_PIXELS, FONTS, Html

_PIXELS_PER_MM = 96 / 25.4
_MARGIN = MARGIN_MM * _PIXELS_PER_MM
_GAP = 11
_ROWS_AT_ONCE = 400  # no other thread runs while Qt lays out a table


@cache
def _application() -> object:
    """Text needs a Qt application and a font, and a server may have neither display nor fonts."""
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QGuiApplication.instance() or QGuiApplication(["baserate", *platform])
    if not set(FONTS) & set(QFontDatabase.families()):
        for font in Path(matplotlib.get_data_path(), "fonts", "ttf").glob("DejaVuSans[-.]*"):
            QFontDatabase.addApplicationFont(str(font))
    return application


def _font(pixels: int) -> QFont:
    font = QFont()
    font.setFamilies(list(FONTS))
    font.setPixelSize(pixels)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # ligatures break text that is copied from a PDF
    return font


def page_size(paper: Paper) -> QPageSize:
    return QPageSize(QSizeF(paper.width_mm, paper.height_mm), QPageSize.Unit.Millimeter)


@dataclass(frozen=True)
class _Placed:
    """The part of a document that starts `skipped` pixels down it, drawn from `top`."""

    document: QTextDocument
    top: float
    skipped: float = 0


class _Pages:
    """Lays out piece by piece, since Qt cannot keep a caption with its table."""

    def __init__(self, report: Report, area: QSizeF) -> None:
        self.area = area
        self.pages: list[list[_Placed]] = [[]]
        self._used = 0.0
        self._images: dict[str, QImage] = {}
        width = min(CHART_PIXELS, int(area.width()))
        pieces = list(
            Html(
                self._image, text_pixels=13, chart_pixels=width, rows_per_part=_ROWS_AT_ONCE
            ).pieces(report)
        )
        map_stages(self._place, pieces)

    def _image(self, chart: Chart) -> str:
        name = f"chart:{len(self._images)}"
        self._images[name] = QImage.fromData(draw(chart)).convertToFormat(
            QImage.Format.Format_RGB32
        )
        return name

    def _document(self, markup: str) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultFont(_font(13))
        document.setDocumentMargin(0)
        document.setUseDesignMetrics(True)
        if "<thead>" in markup:  # a tight column must not cut a word
            option = document.defaultTextOption()
            option.setWrapMode(QTextOption.WrapMode.WordWrap)
            document.setDefaultTextOption(option)
        document.setHtml(markup)
        for name, image in self._images.items():
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        document.setTextWidth(self.area.width())
        return document

    def _place(self, markup: str) -> None:
        page = self.area.height()
        self._used += self._used and (2 * _GAP if markup.startswith("<h2") else _GAP)
        document = self._document(markup)
        height, left = document.size().height(), page - self._used
        may_split = "<img" not in markup and height > page / 2 and left > page / 4
        if height > left and not may_split and self._used:
            self.pages.append([])
            self._used, left = 0.0, page
        if height <= left:
            self.pages[-1].append(_Placed(document, self._used))
            self._used += height
            return
        if self._used:
            document = self._document(
                f'<p style="line-height:{self._used:.0f}px;">&nbsp;</p>{markup}'
            )
        document.setPageSize(self.area)
        self.pages[-1].append(_Placed(document, 0))
        self.pages += [[_Placed(document, 0, n * page)] for n in range(1, document.pageCount())]
        end = document.documentLayout().blockBoundingRect(document.lastBlock()).bottom()
        self._used = end - (document.pageCount() - 1) * page


def paint_report(report: Report, device: QPagedPaintDevice) -> None:
    """Every page gets the case label and "Page x of y". The device must cover the whole sheet."""
    _application()
    sheet = device.pageLayout().fullRect(QPageLayout.Unit.Millimeter).size() * _PIXELS_PER_MM
    area = sheet - QSizeF(2 * _MARGIN, 2 * _MARGIN)
    with stage(0, 0.5):
        pages = _Pages(report, area).pages
    painter = QPainter()
    if not painter.begin(device):
        raise InputError("The report could not be printed. Check the printer or the file name.")
    try:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(device.logicalDpiX() / 96, device.logicalDpiY() / 96)
        painter.translate(_MARGIN, _MARGIN)
        ranges = device.pageRanges()
        wanted = [n for n in range(1, len(pages) + 1) if ranges.isEmpty() or ranges.contains(n)]
        for done, number in enumerate(wanted):
            report_progress(0.5 + 0.5 * done / len(wanted))
            if done:
                device.newPage()
            _paint_margins(painter, area, running_head(report), f"Page {number} of {len(pages)}")
            for placed in pages[number - 1]:
                _paint_piece(painter, area, placed)
    finally:
        painter.end()


def _paint_margins(painter: QPainter, area: QSizeF, head: str, foot: str) -> None:
    painter.setFont(_font(11))
    painter.setPen(QColor(LIGHT.faint_ink))
    head = painter.fontMetrics().elidedText(head, Qt.TextElideMode.ElideRight, int(area.width()))
    painter.drawText(QRectF(0, -38, area.width(), 20), Qt.AlignmentFlag.AlignLeft, head)
    painter.drawText(
        QRectF(0, area.height() + 22, area.width(), 20), Qt.AlignmentFlag.AlignRight, foot
    )


def _paint_piece(painter: QPainter, area: QSizeF, placed: _Placed) -> None:
    context = QAbstractTextDocumentLayout.PaintContext()
    context.palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.ink))  # not a dark theme's
    context.clip = QRectF(-1, placed.skipped, area.width() + 2, area.height())
    painter.save()
    painter.translate(0, placed.top - placed.skipped)
    painter.setClipRect(context.clip)
    placed.document.documentLayout().draw(painter, context)
    painter.restore()


def write(report: Report, paper: Paper) -> bytes:
    _application()
    QEventLoop()  # gives a worker thread what the timers in Qt's text layout need
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(page_size(paper))
    writer.setPageMargins(QMarginsF())
    writer.setTitle(report.title)
    writer.setCreator("Baserate")
    paint_report(report, writer)
    return bytes(buffer.data().data())
