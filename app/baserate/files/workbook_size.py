"""Refusing a small zipped workbook that stands for a huge sheet, before any of it is loaded.

The reader makes room for every cell up to the furthest filled one, and cannot be interrupted.
"""

import io
import re
import zipfile
from typing import IO

from baserate.errors import InputError
from baserate.files.limits import MAX_UNPACKED_BYTES, check_size

_CHUNK = 1 << 22
_FILLED = rb"""["'][^>]*(?<!/)>"""
_FAR_COLUMN = re.compile(rb"""r=["']([A-Za-z]{2,})\d+""" + _FILLED)
_ROW = re.compile(rb"""r=["'][A-Za-z]+(\d{4,})""" + _FILLED)
_ROW_OF_UNADDRESSED = re.compile(rb"""<row r=["'](\d{4,})[^>]*>\s*<c(?![^>]* r=)""")
_REPEATS = {
    way: re.compile(rb"number-" + way + rb"""-repeated=["'](\d+)""")
    for way in (b"rows", b"columns")
}


def check_unpacked_size(content: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB.")
        # Reading each member also fails one that is longer than the archive claims.
        for member in members:
            with archive.open(member) as file:
                if member.filename == "content.xml":
                    _check_ods(file.read(), name)
                else:
                    _check_xlsx_part(file, name)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**at for at, letter in enumerate(letters.upper()[:-5:-1]))


def _check_xlsx_part(file: IO[bytes], name: str) -> None:
    rows, columns, unnumbered, carried = 1, 26, 0, b""
    while chunk := file.read(_CHUNK):
        text, carried = carried + chunk, chunk[-200:]
        # A cell without an address follows the one before it, and so does a row.
        unnumbered += chunk.count(b"<row>")
        numbers = {*_ROW.findall(text), *_ROW_OF_UNADDRESSED.findall(text)}
        rows = max(rows, unnumbered, *(int(number[:12]) for number in numbers))
        columns = max(columns, *map(_column_number, set(_FAR_COLUMN.findall(text))), 1)
        check_size(name, rows, columns)


def _check_ods(content: bytes, name: str) -> None:
    def extra(way: bytes, text: bytes) -> int:
        return sum(int(count[:12]) - 1 for count in _REPEATS[way].findall(text))

    cells = 0
    for table in re.split(rb"<table:table[ >]", content)[1:]:
        rows = last_filled = columns = 0
        for row in re.split(rb"<table:table-row\b", table)[1:]:
            rows += 1 + extra(b"rows", row)
            if (last_value := max(row.rfind(b"value-type"), row.rfind(b"<text:p"))) >= 0:
                used = row[: row.find(b">", last_value)]
                columns = max(columns, used.count(b"<table:table-cell") + extra(b"columns", used))
                last_filled = rows
                check_size(name, last_filled, columns)
        cells += last_filled * columns  # every sheet of an ods file is loaded at once
        check_size(name, cells // 1000, 1000)
