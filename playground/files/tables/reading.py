"""From a file or the clipboard to a table. The content decides the format, never the file's name."""

import io
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from playground.files.array_shapes import holds_stack
from playground.limits import UserError

from .arff import is_arff, read_arff
from .arrays import is_array_file, read_arrays
from .cells import REMARK, quoted
from .delimited import find_separator, split_blocks
from .foreign import refuse_foreign
from .kind import ANY_TABLE, DATE_ORDERS, TableKind
from .layout import find_table
from .libsvm import is_libsvm, read_libsvm
from .notes import doubtful_encoding
from .orange import find_annotated_table
from .packed import JOINT
from .progress import ProgressReporter
from .reader import Reader
from .records import read_records
from .rows import Lines, Rows
from .table import Table
from .workbook import WORKBOOK_SIGNATURES, read_workbook

_OPENING_LINES = 1_000
_OPENING_LETTERS = 200_000
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_JSON = re.compile(r"""\{\s*["}]|\[\s*[\[{\]]""")


def read_table(
    path: Path,
    *,
    kind: TableKind = ANY_TABLE,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    missing: Iterable[str] = (),
    date_order: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """`decimal` says how to read numbers such as 1.234, and `date_order` dates such as 01/02/2024.

    Cells that are one of `missing` become NA. `progress` gets the share done, and may raise to cancel.
    """
    reader = Reader(kind, missing, ProgressReporter(progress))
    reader.report()
    data = _contents(path, kind)
    if is_array_file(data):
        try:
            table = read_arrays(data, sheet, reader)
        except UserError:
            if sheet is None and holds_stack(path):
                raise UserError("The file holds pictures, not a table. Choose a model for images.") from None
            raise
    elif data.startswith(WORKBOOK_SIGNATURES):
        table = read_workbook(data, sheet, reader)
    else:
        text, used = reader.report.during(partial(decoded, data, encoding))
        del data  # a large file should not be in memory twice
        table = replace(_table_in(text, reader), encoding=used)
        if encoding is None:
            table = replace(table, notes=(*table.notes, *doubtful_encoding(text, used)))
    return _with_conventions(table, decimal, date_order)


def read_as_chosen(
    path: Path,
    choices: Mapping[str, str],
    kind: TableKind = ANY_TABLE,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """`choices` holds the options that were given on the command line, by name."""
    return read_table(
        path,
        kind=kind.with_header(choices.get("header")),
        sheet=choices.get("sheet"),
        encoding=choices.get("encoding"),
        decimal=choices.get("decimal"),
        missing=choices.get("missing", "").split(","),
        date_order=choices.get("date-order"),
        progress=progress,
    )


def read_pasted(
    text: str,
    *,
    kind: TableKind = ANY_TABLE,
    decimal: str | None = None,
    missing: Iterable[str] = (),
    date_order: str | None = None,
) -> Table:
    kind.check_bytes(len(text))
    table = _table_in(pasted_text(text), Reader(kind, missing, ProgressReporter()))
    return _with_conventions(table, decimal, date_order)


def read_text(path: Path, max_bytes: int, encoding: str | None = None) -> tuple[str, str]:
    """The text of a file that need not be a table, and the encoding in which it was read."""
    return decoded(_contents(path, TableKind(max_bytes=max_bytes)), encoding)


def pasted_text(text: str) -> str:
    """The clipboard's text as it would be read from a file."""
    return decoded(text.encode(errors="replace"), "utf-8")[0]


def _with_conventions(table: Table, decimal: str | None, date_order: str | None) -> Table:
    if decimal not in (None, ".", ","):
        raise UserError('The decimal mark must be "." or ",".')
    if date_order not in (None, *DATE_ORDERS):
        raise UserError(f"The order of a date must be one of {', '.join(DATE_ORDERS)}.")
    return replace(table, decimal=table.decimal or decimal, date_order=date_order)


def _contents(path: Path, kind: TableKind) -> bytes:
    try:
        if path.is_dir():
            raise UserError(f"{quoted(path.name)} is a folder, not a file.")
        kind.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            data = file.read(kind.max_bytes + 1)  # a pipe has no size
    except OSError as error:
        raise UserError(f"Cannot open {quoted(path.name)}: {error.strerror}.") from None
    kind.check_bytes(len(data))
    refuse_foreign(data, path.suffix)
    return data


def decoded(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, with every line ending in \\n, and the encoding that was used."""
    import chardet

    used = encoding or chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if used is None:
        raise UserError("The file is binary, in a format that cannot be read. Save it as CSV or plain text.")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), used).read()
    except UnicodeError:
        raise UserError(f"The file is not {used} text. Name its encoding (--encoding).") from None
    except (LookupError, ValueError):
        raise UserError(f"There is no encoding {quoted(used)}. Try utf-8 or cp1252.") from None
    # Files that were joined have a byte-order mark at the start of each part.
    return text.replace("\ufeff", "").replace(JOINT, ""), used.lower()


def _table_in(text: str, reader: Reader) -> Table:
    if _JSON.match(REMARK.sub("", text[:2_000]).lstrip()):
        return read_records(text, reader)
    _refuse_far_too_many(text, reader)
    opening: list[str] = []
    letters = 0
    for line in Lines(text, reader):
        opening.append(line)
        letters += len(line)
        if len(opening) >= _OPENING_LINES or letters >= _OPENING_LETTERS:
            break
    start = "".join(opening).lstrip()
    if not start:
        raise UserError("There is nothing to read: the table is empty.")
    if start.startswith(("<?xml", "<!", "<html", "<table")):
        raise UserError("This is XML or a web page, not a table. Save it as CSV.")
    lines = Lines(text, reader)
    if is_arff(opening):
        return read_arff(lines, reader)
    if is_libsvm(opening):
        return read_libsvm(lines, reader)
    separator = find_separator(opening, reader)
    find = find_table if reader.kind.numbers == 0 else find_annotated_table
    return find(Rows(split_blocks(lines, separator, reader)), separator[0], reader)


def _refuse_far_too_many(text: str, reader: Reader) -> None:
    """Refuse a huge table early. Counting its lines is much faster than reading rows up to the limit."""
    most = reader.kind.max_rows + reader.kind.max_rows // 20 + _OPENING_LINES
    if text.count("\n") > most and '"' not in text[:_OPENING_LETTERS]:  # a quoted cell may have many lines
        filled = sum(1 for _ in islice(re.finditer(r"\n\w", text), most + 1))
        reader.kind.check_rows(filled if filled > most else 0)
