"""Scan a zipped workbook before calamine opens it, for facts that calamine does not give.

calamine allocates the whole rectangle between a sheet's first and last value, and aborts the process if
that fails. So one stray cell in a far corner is as dangerous as a huge file. A child process would not
protect as well, since Python can limit its memory only on Linux. calamine also reads a formula without a
saved value as an empty cell, and does not list merged cells in OpenDocument.
"""

import html
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from playground.limits import MAX_FILE_BYTES, UserError

from .progress import ProgressReporter

DAMAGED = "The file is damaged, or is not a workbook. Save it again as .xlsx, .ods or .csv."
MAX_UNPACKED_BYTES = 2 * MAX_FILE_BYTES
MAX_CELLS = 10_000_000

_CHUNK = 100_000
_CELL_START = rb'[<:]c [^<>]*?\br="([A-Z]{1,7})(\d{1,10})"[^<>]*(?<!/)>'
_EXCEL_CELL = re.compile(_CELL_START)
_EXCEL_FORMULA = re.compile(
    _CELL_START + rb"\s*<(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</[\w:]+>)\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_EXCEL_TEXT = re.compile(rb"""\bt=["']str["']""")
_OPEN_TAG = re.compile(rb"<table:(table-row|(?:covered-)?table-cell|table)([ /][^<>]*)?>")
_OPEN_SHEET = re.compile(rb"(<table:table\b(?!-)[^<>]*(?<!/)>).*?(</table:table>)", re.DOTALL)
_REPEATS = re.compile(rb'-repeated="(\d{1,18})')
_SPANS = re.compile(rb'rows-spanned="(\d{1,18})')


@dataclass
class SheetSurvey:
    """What the scan found in one sheet. Rows and columns count from 0."""

    cells: int = 0  # from A1 to the farthest value
    unsaved: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # row → columns
    merges: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)


class Survey:
    def __init__(self, data: bytes, report: ProgressReporter) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise UserError(DAMAGED) from None
        self._report, self.safe_data = report, data
        names = self._archive.namelist()
        if "content.xml" not in names and "xl/workbook.xml" not in names:
            raise UserError(
                "The file is an archive, not an .xlsx or .ods workbook. Unpack it, or save it as one."
            )
        if sum(entry.file_size for entry in self._archive.infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(
                f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit. "
                "Save the sheet as CSV."
            )
        self.is_open_document = "content.xml" in names
        self._open_sheets = self._survey_open_document() if self.is_open_document else None

    def sheet(self, name: str) -> SheetSurvey:
        if self._open_sheets is not None:
            return self._open_sheets.get(name, SheetSurvey())
        book = self._whole("xl/workbook.xml")
        links = {
            tag.get("Id"): tag for tag in _tags(self._whole("xl/_rels/workbook.xml.rels"), "Relationship")
        }
        link = next(
            (links.get(tag.get("id")) for tag in _tags(book, "sheet") if tag.get("name") == name), None
        )
        if link is None:
            raise UserError(DAMAGED)
        path = "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/")
        return _survey_excel(self._chunks(path), recalculates=b'fullCalcOnLoad="1"' in book)

    def _survey_open_document(self) -> dict[str, SheetSurvey]:
        """calamine loads all sheets at once, so it gets a copy in which the oversized ones are empty."""
        sheets = _open_document_sheets(self._chunks("content.xml"))
        kept = 0
        for sheet in sheets.values():
            if kept + sheet.cells > MAX_CELLS:
                sheet.cells += kept
            else:
                kept += sheet.cells
        if any(sheet.cells > MAX_CELLS for sheet in sheets.values()):

            def emptied(sheet: re.Match[bytes]) -> bytes:
                survey = sheets.get(_attributes(sheet[1]).get("name", ""))
                return sheet[0] if survey and survey.cells <= MAX_CELLS else sheet[1] + sheet[2]

            with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
                for name in dict.fromkeys(self._archive.namelist()):
                    part = self._whole(name)
                    archive.writestr(name, _OPEN_SHEET.sub(emptied, part) if name == "content.xml" else part)
            self.safe_data = copy.getvalue()
        return sheets

    def _whole(self, name: str) -> bytes:
        return b"".join(self._unpacked(name))

    def _chunks(self, name: str) -> Iterator[bytes]:
        rest = b""
        for count, chunk in enumerate(self._unpacked(name)):
            rest += chunk
            # Cut before a cell, so that it stays with its formula, or at least between two tags.
            cut = max(rest.rfind(b"<c "), rest.rfind(b"<x:c "))
            cut = cut if cut > 0 else max(rest.rfind(b"<"), 0)
            yield rest[:cut]
            rest = rest[cut:]
            self._report(0.3 * count * _CHUNK / self._archive.getinfo(name).file_size)
        yield rest

    def _unpacked(self, name: str) -> Iterator[bytes]:
        try:
            with self._archive.open(name) as member:
                while chunk := member.read(_CHUNK):
                    yield chunk
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError):
            raise UserError(DAMAGED) from None


def _tags(xml: bytes, name: str) -> list[dict[str, str]]:
    return list(map(_attributes, re.findall(rb"""[<:]%b\s(?:[^<>"]|"[^"]*")*+>""" % name.encode(), xml)))


def _attributes(tag: bytes) -> dict[str, str]:
    found = re.findall(r"""(\w+)=(["'])(.*?)\2""", tag.decode(errors="replace"))
    return {name: html.unescape(value) for name, _, value in found}


def _column_number(letters: bytes) -> int:
    return int(sum((code - 64) * 26**place for place, code in enumerate(letters[::-1])))


def _survey_excel(chunks: Iterator[bytes], recalculates: bool) -> SheetSurvey:
    survey, zeros, computed = SheetSurvey(), [], False
    height = width = 0
    for chunk in chunks:
        if found := _EXCEL_CELL.findall(chunk):
            columns, rows = map(set, zip(*found, strict=True))
            height, width = max(height, *map(int, rows)), max(width, *map(_column_number, columns))
        for cell in _EXCEL_FORMULA.finditer(chunk) if b"<f" in chunk or b":f" in chunk else ():
            row, column = int(cell[2]) - 1, _column_number(cell[1]) - 1
            if not cell[3] and not _EXCEL_TEXT.search(cell[0]):
                survey.unsaved[row].append(column)
            elif cell[3] == b"0" and not computed:
                zeros.append((row, column))
            else:
                computed = True
    if recalculates and not computed:  # some libraries write 0 for every formula, and leave the rest to Excel
        for row, column in zeros:
            survey.unsaved[row].append(column)
    survey.cells = height * width
    return survey


def _open_document_sheets(chunks: Iterator[bytes]) -> dict[str, SheetSurvey]:
    sheets: dict[str, SheetSurvey] = {}
    sheet = SheetSurvey()
    width = row = column = 0
    for chunk in chunks:
        for tag, attributes in _OPEN_TAG.findall(chunk):
            count = int(repeats[1]) if (repeats := _REPEATS.search(attributes)) else 1
            if tag == b"table":
                sheet = sheets.setdefault(_attributes(attributes).get("name", ""), SheetSurvey())
                width = row = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                if span := _SPANS.search(attributes):
                    sheet.merges.append(((row - 1, column), (row + int(span[1]) - 2, column)))
                if b"formula" in attributes and b"value" not in attributes:
                    sheet.unsaved[row - 1].append(column)
                column += count
                if b"value" in attributes or b"formula" in attributes:
                    width = max(width, column)
                    sheet.cells = max(sheet.cells, row * width)
    return sheets
