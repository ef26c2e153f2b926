"""Tables in JSON: a list of records, a record on each line, or a list for each column."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from playground.files.json_faults import json_fault
from playground.limits import UserError

from .cells import REMARK
from .numerals import STORED, shortest
from .packed import JOINT
from .reader import Reader
from .table import Table, assemble

_FILLED = re.compile(r"\S")
_NO_RECORDS = 'This JSON holds no table. A table is a list of records, such as [{"x": 1, "y": 2}].'


def cell_of(value: object) -> str:
    """The cell for a value that a file stores with its type."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return STORED + shortest(value) if value == value else ""
    return "" if value is None else str(value).replace(JOINT, "").strip()


def table_of(names: Sequence[str], rows: Iterable[Iterable[str]], count: int, reader: Reader) -> Table:
    """Build a table from `count` rows of cells, which contain no titles or totals."""
    reader.kind.check_rows(count)
    packed, width = [], len(names)
    for row in rows:
        cells = reader.blanked(list(row))
        reader.kind.check_width(width := max(width, len(cells)))
        packed.append(JOINT.join(cells))
        reader.report(len(packed) / count)
    return replace(assemble(names, packed, list(range(1, len(packed) + 1)), width, reader), is_text=False)


def read_records(text: str, reader: Reader) -> Table:
    try:
        names, rows = _names_and_rows(reader.report.during(lambda: _parsed(REMARK.sub("", text))), reader)
    except RecursionError:
        raise UserError(_NO_RECORDS) from None
    if not rows or max(len(names), len(rows[0])) < 2:
        raise UserError(_NO_RECORDS)
    return table_of(names, (map(cell_of, row) for row in rows), len(rows), reader)


def _parsed(text: str) -> Any:
    """The text's one JSON value, or a list if it has several, such as one on each line."""
    decoder, values, end = json.JSONDecoder(parse_int=float), [], 0
    try:
        while start := _FILLED.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise UserError(f"This is not valid JSON at {json_fault(error)}.") from None
    return values[0] if len(values) == 1 else values


def _names_and_rows(content: Any, reader: Reader) -> tuple[list[str], list[list[Any]]]:
    if isinstance(content, dict):
        return _unwrapped(content, reader)
    if _all(content, dict):
        records = [_flat(record) for record in content]
        names = list(dict.fromkeys(name for record in records for name in record))
        reader.kind.check_width(len(names))
        reader.kind.check_rows(len(records))
        return names, [[record.get(name) for name in names] for record in records]
    if _all(content, list):
        headed = _all(content[0], str) and not all(_all(row, str) for row in content)
        return (content[0], content[1:]) if headed else ([], content)
    raise UserError(_NO_RECORDS)


def _unwrapped(content: dict[str, Any], reader: Reader) -> tuple[list[str], list[list[Any]]]:
    """Read the layouts that pandas writes, and records under a key such as "data"."""
    values = list(content.values())
    if _all(content.get("columns"), str | float) and _all(content.get("data"), list):
        return [cell_of(name).strip() for name in content["columns"]], content["data"]
    if lists := [value for value in values if _all(value, dict)]:
        return _names_and_rows(max(lists, key=len), reader)
    if _all(values, dict):
        by_row = all(key.isdecimal() for key in content) and not all(map(str.isdecimal, values[0]))
        if by_row:
            return _names_and_rows(values, reader)
        return list(content), [[column.get(key) for column in values] for key in values[0]]
    columns = {name: value for name, value in content.items() if isinstance(value, list)}
    if len(set(map(len, columns.values()))) != 1:
        raise UserError(_NO_RECORDS)
    rows = zip(*columns.values(), strict=True)
    return _names_and_rows([dict(zip(columns, row, strict=True)) for row in rows], reader)


def _all(items: Any, kind: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """Flatten a nested record. For example, {"at": {"x": 1}, "v": [2]} gets the columns at.x and v.1."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, list):
            value = {str(position): item for position, item in enumerate(value, 1)}
        if isinstance(value, dict):
            flat |= {f"{name}.{inner}": item for inner, item in _flat(value).items()}
        else:
            flat[name] = value
    return flat
