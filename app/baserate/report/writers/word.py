"""A Word document with real, editable tables."""

import io
from datetime import UTC, datetime
from itertools import pairwise
from xml.sax.saxutils import escape

import docx
from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Inches, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from baserate.progress import map_stages
from baserate.report.blocks import Block, Heading, Note, Paragraph, Report, Table
from baserate.report.charts import WIDTH_INCHES, Chart
from baserate.report.drawing import draw
from baserate.report.layout import case_line, cell_text, figure_columns, numbered, running_head
from baserate.report.palette import LIGHT
from baserate.report.paper import MARGIN_MM, Paper
from baserate.text import printable

_W = nsdecls("w")
_RULE = 'w:val="single" w:sz="6" w:color="555555"'
_MOST_ROWS_KEPT_TOGETHER = 20
_TWIPS_PER_MM = 1440 / 25.4


def _set_up(document: Document, report: Report, paper: Paper) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = Mm(paper.width_mm), Mm(paper.height_mm)
    section.left_margin = section.right_margin = Mm(MARGIN_MM)
    section.top_margin = section.bottom_margin = Mm(MARGIN_MM)
    for name, points in {"Normal": 10, "Heading 1": 16, "Heading 2": 12.5, "Caption": 10}.items():
        font = document.styles[name].font
        font.element.get_or_add_rPr()._remove_rFonts()  # a theme's font would win over the name
        font.name, font.size, font.color.rgb = "Arial", Pt(points), RGBColor(0, 0, 0)
    document.styles["Normal"].paragraph_format.space_after = Pt(6)
    section.header.paragraphs[0].add_run(running_head(report)).font.size = Pt(9)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    document.styles["Footer"].font.size = Pt(9)
    for words, field in (("Page ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        footer._p.append(
            parse_xml(f'<w:fldSimple {_W} w:instr="{field}"><w:r><w:t>1</w:t></w:r></w:fldSimple>')
        )
    properties = document.core_properties
    properties.title, properties.author = printable(report.title)[:250], "Baserate"
    properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)


def _shaded(document: Document, text: str, colour: str, *, bold: bool = False) -> None:
    paragraph = document.add_paragraph()
    shading = f'<w:shd {_W} w:val="clear" w:color="auto" w:fill="{colour[1:]}"/>'
    paragraph._p.get_or_add_pPr().append(parse_xml(shading))
    paragraph.add_run(printable(text)).bold = bold


def _small(document: Document, text: str, lead: str = "") -> None:
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.space_before = Pt(3)
    for words, italic in ((lead, True), (printable(text), False)):
        run = paragraph.add_run(words)
        run.italic, run.font.size = italic, Pt(9)


def _caption(document: Document, number: str, title: str) -> WordParagraph:
    paragraph = document.add_paragraph(f"{number}. ", "Caption")
    run = paragraph.add_run(printable(title))
    run.bold, run.italic = False, True
    layout = paragraph.paragraph_format
    layout.keep_with_next, layout.space_before, layout.space_after = True, Pt(10), Pt(4)
    return paragraph


def _table_xml(table: Table, total_width: float) -> str:
    """Written as XML, because python-docx takes time in the square of a table's size."""
    texts = [[printable(name) for name in table.columns]]
    texts += [[cell_text(cell) for cell in row] for row in table.rows]
    letters = [
        4 + min(40, max(*map(len, head.split() or [""]), len(head) // 3, *map(len, cells), 1))
        for head, *cells in zip(*texts, strict=True)
    ]
    widths = [round(total_width * count / sum(letters)) for count in letters]
    aligns = [
        '<w:jc w:val="right"/>' if figures else '<w:ind w:left="90"/>' * after_figures
        for after_figures, figures in pairwise([False, *figure_columns(table)])
    ]
    half_points = 18 if sum(letters) < 112 else 16

    def row_xml(at: int, cells: list[str]) -> str:
        header = at == 0
        keep = "<w:keepNext/>" if header or len(texts) <= _MOST_ROWS_KEPT_TOGETHER else ""
        bold = "<w:b/>" if at - 1 in table.marked_rows else ""
        rule = f'<w:tcBorders><w:bottom {_RULE}/></w:tcBorders><w:vAlign w:val="bottom"/>'
        content = "".join(
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{rule * header}</w:tcPr><w:p><w:pPr>'
            f'{keep}<w:spacing w:before="30" w:after="30" w:line="240" w:lineRule="auto"/>'
            f'{align}</w:pPr><w:r><w:rPr>{bold}<w:sz w:val="{half_points}"/></w:rPr>'
            f'<w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p></w:tc>'
            for text, width, align in zip(cells, widths, aligns, strict=True)
        )
        return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * header}</w:trPr>{content}</w:tr>"

    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl {_W}><w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders><w:top {_RULE}/>'
        f'<w:bottom {_RULE}/></w:tblBorders><w:tblCellMar><w:left w:w="70" w:type="dxa"/>'
        f'<w:right w:w="70" w:type="dxa"/></w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
        f"{''.join(row_xml(at, cells) for at, cells in enumerate(texts))}</w:tbl>"
    )


def _add_block(document: Document, block: Block, number: str, paper: Paper) -> None:
    if isinstance(block, Table | Chart):
        caption = _caption(document, number, block.title)
        if isinstance(block, Table):
            width = (paper.width_mm - 2 * MARGIN_MM) * _TWIPS_PER_MM
            caption._p.addnext(parse_xml(_table_xml(block, width)))
        else:
            paragraph = document.add_paragraph()
            paragraph.paragraph_format.keep_with_next = bool(block.note.strip())
            picture = paragraph.add_run().add_picture(io.BytesIO(draw(block)), Inches(WIDTH_INCHES))
            picture._inline.docPr.set("descr", printable(block.title))
        if block.note.strip():
            _small(document, block.note.strip(), "Note. ")
    elif isinstance(block, Heading):
        document.add_heading(printable(block.text), 2)
    elif isinstance(block, Paragraph):
        document.add_paragraph(printable(block.text)).paragraph_format.space_before = Pt(6)
    elif isinstance(block, Note) and block.alert:
        _shaded(document, block.text, LIGHT.alert, bold=True)
    else:
        _small(document, block.text)


def write(report: Report, paper: Paper) -> bytes:
    document = docx.Document()
    _set_up(document, report, paper)
    document.add_heading(printable(report.title), 1).paragraph_format.space_before = Pt(0)
    if case_line(report):
        _small(document, case_line(report))
    _shaded(document, report.answer, LIGHT.shade)
    map_stages(lambda item: _add_block(document, *item, paper), list(numbered(report)))
    content = io.BytesIO()
    document.save(content)
    return content.getvalue()
