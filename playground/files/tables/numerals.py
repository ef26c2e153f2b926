"""Numbers as people write them: 1,234.5  1.234,5  1 234  −2  (2)  $3  4 cm."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# No cell begins with a space, so a leading space can mark a number that a workbook stored as a number.
STORED = " "
UNSAVED = STORED + "nan"  # a formula whose value the workbook does not hold

_TYPOGRAPHY = str.maketrans("−–‐－＋．，\u00a0\u202f\u2009’", "----+.,   '")
_PARTS = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£¥₹]?) ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ ']\d{3})*+)(?:[eEdD](?P<exponent>[-+]?\d+))?(?P<last_sign>-?)"
    r" ?(?P<unit>(?:[%‰°$€£¥₹]|[^\W\d_])(?:[^\W\d_]|/){0,7})?"
)
_DIGITS = {
    mark: re.compile(rf"(?:\d*|(?!0)\d{{1,3}}(?:[{group} ']\d{{3}})+)(?:[{mark}]\d*)?")
    for mark, group in (".,", ",.")
}
# The commonest cell, which is worth a shortcut. With three decimals, its mark could group thousands.
_FRACTION = re.compile(r"-?\d+[.,](?:\d\d?|\d{4,})(?:e[-+]\d+)?")
_LONGEST = 400  # enough for any float without an exponent


class Numeral(NamedTuple):
    """A cell's value under each decimal mark; None if it cannot be read with that mark."""

    with_point: float | None
    with_comma: float | None
    unit: str = ""

    @property
    def ambiguous(self) -> bool:
        return None not in self[:2] and self.with_point != self.with_comma

    def value(self, decimal: str | None = None) -> float:
        """The value with this decimal mark, or with the other mark if only that is possible."""
        first, second = self[1::-1] if decimal == "," else self[:2]
        return first if first is not None else second or 0.0


def parse(cell: str) -> Numeral | None:
    if len(cell) > _LONGEST:
        return None
    if cell.startswith(STORED) or cell.isdecimal():
        return Numeral(float(cell), float(cell))
    if _FRACTION.fullmatch(cell):
        return Numeral(float(cell), None) if "." in cell else Numeral(None, float(cell.replace(",", ".")))
    bracketed = cell.startswith("(") and cell.endswith(")")  # accountants write −2 as (2)
    parts = _PARTS.fullmatch((cell[1:-1] if bracketed else cell).translate(_TYPOGRAPHY))
    if not parts:
        return None
    sign = ("-" if bracketed else "") + parts["sign"] + parts["late_sign"] + parts["last_sign"]
    if len(sign) > 1:
        return None
    digits, exponent = parts["digits"], parts["exponent"]

    def reading(mark: str, group: str) -> float | None:
        if not _DIGITS[mark].fullmatch(digits) or (exponent and group in digits):
            return None
        bare = digits.replace(group, "").replace(" ", "").replace("'", "").replace(mark, ".")
        return float(f"{sign}{bare}e{exponent or 0}")

    numeral = Numeral(reading(".", ","), reading(",", "."), parts["currency"] + (parts["unit"] or ""))
    return None if numeral[:2] == (None, None) else numeral


def is_number(cell: str) -> bool:
    return (len(cell) <= _LONGEST and bool(_FRACTION.fullmatch(cell))) or parse(cell) is not None


def bare_value(cell: str, decimal: str | None = None) -> float | None:
    """The value of a number that has no unit beside it."""
    numeral = parse(cell)
    return numeral.value(decimal) if numeral and not numeral.unit else None


def proven_marks(numerals: Iterable[Numeral | None]) -> set[str]:
    """The decimal marks that some number needs: 2.5 proves the point, but 2.500 proves nothing."""
    return {"." if n.with_comma is None else "," for n in numerals if n and None in n[:2]}


def shortest(value: float) -> str:
    """One spelling for each value, so that 1, +1 and 1.0 name the same class."""
    return repr(value + 0.0).removesuffix(".0")
