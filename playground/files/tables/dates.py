"""Dates, months and quarters as people write them, as days since 1 January 1970."""

import re
from datetime import date

from .kind import DATE_ORDERS

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:length]: at for at, name in enumerate(MONTHS, 1) for length in (3, 4, 9)}
_EPOCH = date(1970, 1, 1).toordinal()
_TIME = re.compile(
    r"(?i)(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?$"
)
_YEAR, _NAME, _DAY = r"(?P<y>[12]\d{3})", r"(?P<m>[a-z]{3,9})\.?", r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?"
_ANY_YEAR = r"(?P<y>[12]\d{3}|\d\d)"
_PLAIN_FORMS = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (
        rf"{_YEAR}([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
        rf"{_YEAR}(?:[-/]|-?M)(?P<m>\d\d?)",
        rf"(?P<m>\d\d?)[-/]{_YEAR}",
        rf"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?{_ANY_YEAR}",  # nobody puts the month first between points
        rf"(?:[a-z]{{3,9}}, )?{_DAY}[-/ ]?{_NAME}[-/, ]*{_ANY_YEAR}",
        rf"(?:[a-z]{{3,9}},? )?{_NAME}[-/ ]{_DAY}[-/, ]+{_ANY_YEAR}",
        rf"{_NAME}[-/, ]+{_ANY_YEAR}",
        rf"{_YEAR}[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_YEAR}[- ]?Q(?P<q>[1-4])",
        rf"Q(?P<q>[1-4])[-/ ]{_YEAR}",
    )
]
_RUN_TOGETHER = re.compile(r" ?(1[6-9]\d\d|2[01]\d\d)(\d\d)(\d\d)?", re.ASCII)
_OPEN_FORM = re.compile(r"(\d\d?)([-/])(\d\d?)\2([12]\d{3}|\d\d)", re.ASCII)


def readings(cell: str, run_together: bool = False) -> dict[str, float]:
    """The cell's number of days for each order of day, month and year that gives a valid date."""
    if run_together and (found := _RUN_TOGETHER.fullmatch(cell)):
        cell = "-".join(filter(None, found.groups()))
    elif run_together:
        return {}
    if not 6 <= len(cell) <= 48:
        return {}
    time = _TIME.search(cell) if ":" in cell else None
    text, part_of_day = (cell[: time.start()], _part_of_day(time)) if time else (cell, 0.0)
    return {order: day + part_of_day for order, day in _days(text).items() if day is not None}


def is_date(cell: str) -> bool:
    return bool(readings(cell))


def month_number(name: str) -> int | None:
    return _MONTH_NUMBERS.get(name.lower().rstrip("."))


def _days(text: str) -> dict[str, int | None]:
    for form in _PLAIN_FORMS:
        if found := form.fullmatch(text):
            parts = found.groupdict()
            month = str(3 * int(parts["q"]) - 2) if "q" in parts else parts["m"]
            return dict.fromkeys(DATE_ORDERS, _day(parts["y"], month, parts.get("d") or "1"))
    if not (found := _OPEN_FORM.fullmatch(text)):
        return {}
    first, mark, second, last = found.groups()
    days = {"dmy": _day(last, second, first), "mdy": _day(last, first, second)}
    if mark == "-" and len(first) == len(last) == 2:
        days["ymd"] = _day(first, second, last)
    return days


def _day(year: str, month: str, day: str) -> int | None:
    century = 0 if len(year) > 2 else 1900 if int(year) >= 69 else 2000  # as POSIX reads two digits
    try:
        number = int(month) if month.isdecimal() else month_number(month) or 0
        return date(century + int(year), number, int(day)).toordinal() - _EPOCH
    except ValueError:
        return None


def _part_of_day(time: re.Match[str]) -> float:
    hours, minutes, seconds, half, sign, zone_hours, zone_minutes = time.groups()
    hour = int(hours) % 12 + (12 if half.lower() == "pm" else 0) if half else int(hours)
    zone = int(f"{sign}1") * (60 * int(zone_hours) + int(zone_minutes or 0)) if sign else 0
    return (60 * (60 * hour + int(minutes) - zone) + float(seconds or 0)) / 86_400
