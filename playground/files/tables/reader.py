"""The options and the progress reporter that every format's reader is given."""

from collections.abc import Iterable
from functools import lru_cache

from .cells import ERROR, MISSING
from .kind import TableKind
from .numerals import bare_value, parse
from .progress import ProgressReporter


class Reader:
    def __init__(self, kind: TableKind, missing: Iterable[str], report: ProgressReporter) -> None:
        self.kind, self.report = kind, report
        self.missing = frozenset(value.strip().casefold() for value in missing) - {""}
        self._codes = {bare_value(value) for value in self.missing} - {None}
        self._is_missing = lru_cache(10_000)(self._means_missing)

    def blanked(self, cells: list[str]) -> list[str]:
        """The cells, with NA for spreadsheet errors and for the values that the user calls missing."""
        if self.missing or "#" in (text := "".join(cells)) or "Err:" in text:
            return [MISSING if self._is_missing(cell) else cell for cell in cells]
        return cells

    def may_blank(self, data: bytearray) -> bool:
        """Whether `blanked` may change a cell of these packed rows."""
        return bool(self.missing) or b"#" in data or (b"E" in data and b"Err:" in data)

    def _means_missing(self, cell: str) -> bool:
        if cell.casefold() in self.missing or (self.kind.numbers != 0 and ERROR.fullmatch(cell)):
            return True
        numeral = parse(cell) if self._codes else None  # -999 is also written -999.0
        return numeral is not None and not self._codes.isdisjoint(numeral[:2])
