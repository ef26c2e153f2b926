"""Reading the numbers that a user types, and writing them so that they can be typed again."""

import math
import re

from playground.limits import UserError

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,]\d{3})+")


def parse_number(text: str, whole: bool = False) -> float:
    """Parse a number with either decimal mark, and perhaps an exponent.

    If `whole`, 10,000 is ten thousand.
    """
    cleaned, shown = "".join(text.split()).replace("−", "-"), " ".join(text.split())[:30]
    if whole and _GROUPED.fullmatch(cleaned):
        cleaned = cleaned.replace(",", "").replace(".", "")
    elif "," in cleaned and _GROUPED.fullmatch(cleaned):
        either = cleaned.replace(",", ""), cleaned.replace(",", ".", 1).rstrip("0").rstrip(".")
        raise UserError(f"{shown} could mean {either[0]} or {either[1]}. Type one of those.")
    try:
        number = float(cleaned.replace(",", "."))
    except ValueError:
        number = math.nan
    if not math.isfinite(number) or (whole and number != int(number)):
        raise UserError(f"“{shown}” is not a {'whole ' if whole else ''}number.")
    return int(number) if whole else number


def parse_share_or_number(text: str) -> float:
    """Parse a number, a percentage or a fraction. For example, 5% and 1/20 are both 0.05."""
    text = text.strip()
    if fraction := re.fullmatch(r"([-−+]?\d{1,15})\s*/\s*([1-9]\d{0,14})", text):
        return parse_number(fraction[1]) / parse_number(fraction[2])
    return parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def parse_numbers(text: str, count: int | None = None) -> tuple[float, ...]:
    """Parse numbers separated by spaces, semicolons or commas.

    A comma is a decimal mark if that gives the right count.
    """
    text = text.strip().strip("()[]")
    for separator in (r",?[;\s]+", r"[,;\s]+"):
        parts = [part for part in re.split(separator, text) if part]
        if len(parts) == count or (count is None and (len(parts) > 1 or "," not in "".join(parts))):
            return tuple(parse_number(part) for part in parts)
    raise UserError(f"Type {count} numbers, with a comma and a space between them.")


def field_text(number: float) -> str:
    """Format a number for a text field.

    Round millions get an exponent, since a narrow field would hide their last zeros.
    """
    mantissa, _, exponent = f"{number:.10g}".partition("e")
    if not exponent and "." not in mantissa and mantissa.endswith("000000"):
        mantissa, _, exponent = f"{number:.9e}".partition("e")
        mantissa = mantissa.rstrip("0").rstrip(".")
    return mantissa + (f"e{int(exponent)}" if exponent else "")
