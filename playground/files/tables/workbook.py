"""Excel and OpenDocument workbooks."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from playground.limits import UserError

from .cells import quoted
from .numerals import UNSAVED
from .orange import find_annotated_table
from .reader import Reader
from .records import cell_of
from .rows import Rows, in_blocks
from .table import NoTableError, Row, Table
from .workbook_survey import DAMAGED, MAX_CELLS, SheetSurvey, Survey

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

A = TypeVar("A")
T = TypeVar("T")

_ZIP = b"PK\x03\x04"
WORKBOOK_SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")


def read_workbook(data: bytes, sheet: str | None, reader: Reader) -> Table:
    """The named sheet, or else the first that holds a table. Numbers are preferred to text."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    survey = Survey(data, reader.report) if data.startswith(_ZIP) else None
    is_open_document = survey is not None and survey.is_open_document  # calamine lists no merged cells there
    source = io.BytesIO(survey.safe_data if survey else data)
    book = reader.report.during(partial(_guarded, CalamineWorkbook.from_filelike, source))
    worksheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    sheets = tuple(entry.name for entry in worksheets)
    visible = [entry.name for entry in worksheets if entry.visible == SheetVisibleEnum.Visible]
    found: list[Table] = []
    too_large: list[str] = []
    for name in visible if sheet is None else [_find_sheet(sheets, sheet)]:
        facts = survey.sheet(name) if survey else SheetSurvey()
        if facts.cells > MAX_CELLS:
            too_large.append(
                f"The values of the sheet {quoted(name)} span more than {MAX_CELLS:,} cells, "
                "which is the limit. Delete stray cells far from the table, or save the sheet as CSV."
            )
            continue
        load = partial(book.get_sheet_by_name, load_merged_cells=not is_open_document)
        content = reader.report.during(partial(_guarded, load, name))
        merges = facts.merges if is_open_document else content.merged_cell_ranges
        try:
            rows = _rows(content, replace(facts, merges=merges), reader)
            table = find_annotated_table(Rows(in_blocks(rows)), None, reader)
        except NoTableError:
            continue
        found.append(
            replace(table, sheets=sheets, sheet=name, is_text=False, notes=(*too_large, *table.notes))
        )
        if reader.kind.numbers is not None or len(table.numeric) >= 2:
            return found[-1]
    if not found:
        raise UserError(too_large[0]) if too_large else NoTableError
    return max(found, key=lambda table: (bool(table.numeric), table.rows))


def _guarded(call: Callable[[A], T], argument: A) -> T:
    from python_calamine import PasswordError

    try:
        return call(argument)
    except PasswordError:
        raise UserError("The workbook is protected by a password. Save a copy without one.") from None
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in calamine's Rust code is not an Exception
        raise UserError(DAMAGED) from None


def _find_sheet(sheets: tuple[str, ...], wanted: str) -> str:
    by_number = {str(position): name for position, name in enumerate(sheets, 1)}
    found = (by_number | {name.casefold(): name for name in sheets}).get(wanted.casefold())
    if found is None:
        raise UserError(
            f"There is no sheet {quoted(wanted)}. The sheets are {', '.join(map(quoted, sheets))}."
        )
    return found


def _rows(content: "CalamineSheet", facts: SheetSurvey, reader: Reader) -> Iterator[Row]:
    if content.start is None or content.end is None:
        return
    height, left = content.end[0] + 1, content.start[1]
    width = max(
        content.end[1] + 1, *(column + 1 for columns in facts.unsaved.values() for column in columns), 0
    )
    merges = defaultdict(list)
    for (top, column), (bottom, _) in facts.merges:
        merges[top].append((column - left, bottom))
    carried: dict[int, tuple[str, int]] = {}  # a merged cell's value holds for every row that it covers
    values = content.iter_rows()
    for row in range(height):
        reader.report(0.5 + 0.5 * row / height)
        cells = list(map(cell_of, _guarded(lambda rows: next(rows, []), values)))
        cells += [""] * (width - left - len(cells))
        for column in facts.unsaved.get(row, ()):
            if column >= left:
                cells[column - left] = UNSAVED
        carried = {at: carry for at, carry in carried.items() if carry[1] >= row}
        if any(cells):
            carried |= {at: (cells[at], bottom) for at, bottom in merges.get(row, ()) if 0 <= at < len(cells)}
            for at, (cell, _) in carried.items():
                cells[at] = cell
        yield row + 1, cells
