"""The options and the progress reporter that every format's reader is given."""

from collections.abc import Iterable
from functools import lru_cache

from .cells import ERROR, MISSING
from .kind import TableKind
from .numerals import bare_value, parse
from .packed import JOINT
from .progress import ProgressReporter


class Reader:
    def __init__(self, kind: TableKind, missing: Iterable[str], report: ProgressReporter) -> None:
        self.kind, self.report = kind, report
        self.missing = frozenset(value.strip().casefold() for value in missing) - {""}
        self._codes = {bare_value(value) for value in self.missing} - {None}
        self._digits = [_digits_in_every_spelling(code) for code in self._codes if code is not None]
        self._is_missing = lru_cache(10_000)(self._means_missing)

    def blanked(self, cells: list[str]) -> list[str]:
        """The cells, with NA for spreadsheet errors and for the values that the user calls missing."""
        if (
            "#" in (text := JOINT.join(cells))
            or "Err:" in text
            or (self.missing and self._may_hold_missing(text))
        ):
            return [MISSING if self._is_missing(cell) else cell for cell in cells]
        return cells

    def may_blank(self, data: bytearray) -> bool:
        """Whether `blanked` may change a cell of these packed rows."""
        return bool(self.missing) or b"#" in data or (b"E" in data and b"Err:" in data)

    def _may_hold_missing(self, text: str) -> bool:
        """A quick test, which spares most rows the parsing of each cell."""
        if not text.isascii():
            return True
        lower, digits = text.lower(), text.encode().translate(None, b".,' ")
        return any(value in lower for value in self.missing) or any(each in digits for each in self._digits)

    def _means_missing(self, cell: str) -> bool:
        if cell.casefold() in self.missing or (self.kind.numbers != 0 and ERROR.fullmatch(cell)):
            return True
        numeral = parse(cell) if self._codes else None  # -999 is also written -999.0
        return numeral is not None and not self._codes.isdisjoint(numeral[:2])


def _digits_in_every_spelling(code: float) -> bytes:
    """For example, -9900, (9,900) and -9.9e3 all have 99. A fraction may be written with other digits."""
    return str(int(abs(code))).strip("0").encode() if code.is_integer() and abs(code) < 1e15 else b""
