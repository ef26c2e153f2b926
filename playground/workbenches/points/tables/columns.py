"""A table's column. Its values are floats: a number, a count of days, or a category's position."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.encoding import width_of
from playground.files.tables.numerals import shortest
from playground.wording import number_text

MAX_CATEGORIES = 50  # in a text input; each category becomes a model input
SLIDER_STEPS = 100
Kind = Literal["number", "date", "month", "text"]  # a month has no year
EPOCH = datetime(1970, 1, 1)
FIRST_DAY, LAST_DAY = -719_162, 2_932_896  # of the years 1 to 9999


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind = "number"
    categories: tuple[str, ...] = ()
    low: float = 0.0  # these three are measured on loading, so that edits do not move a slice
    middle: float = 0.0  # the median, or the commonest category
    high: float = 0.0
    is_id: bool = False  # an id, a row number or any other column that "all inputs" leaves out
    problem: str = ""  # why it could not be read

    @property
    def is_text(self) -> bool:
        return self.kind == "text"

    @property
    def width(self) -> int:
        """The number of model inputs that this column is encoded as."""
        return width_of(len(self.categories))

    @property
    def objection(self) -> str:
        """The reason why this column cannot be an input, or "" if it can."""
        if (count := len(self.categories)) <= MAX_CATEGORIES:
            return self.problem
        return (
            f'"{self.name}" has {count:,} different values, each of which would be an input. '
            f"The limit is {MAX_CATEGORIES}."
        )

    @property
    def input_names(self) -> list[str]:
        if not self.is_text or not self.categories:
            return [self.name]
        return [f"{self.name} = {category}" for category in self.categories[-self.width :]]

    def measured(self, values: Array) -> "Column":
        if not len(known := values[~np.isnan(values)]):
            return replace(self, low=0.0, middle=0.0, high=0.0)
        middle = np.bincount(known.astype(np.intp)).argmax() if self.is_text else np.median(known)
        return replace(self, low=float(known.min()), middle=float(middle), high=float(known.max()))

    def nearest(self, values: Array) -> Array:
        """Round positions on an axis to the nearest values that this column can hold."""
        return np.clip(np.round(values), 0, max(len(self.categories) - 1, 0)) if self.is_text else values

    def stops(self) -> list[float]:
        """The values of a slider: each category, or round numbers over the column's range."""
        if self.is_text or self.high <= self.low:
            return list(map(float, range(len(self.categories)))) or [self.middle]
        digits = -int(np.floor(np.log10((self.high - self.low) / SLIDER_STEPS)))
        places = np.linspace(self.low, self.high, SLIDER_STEPS + 1).tolist()
        return list(dict.fromkeys(round(place, digits) for place in places))

    def nearest_stop(self, value: float) -> int:
        return int(np.abs(np.array(self.stops()) - value).argmin())

    def text(self, value: float) -> str:
        if np.isnan(value):
            return ""
        if self.is_text:
            return self.categories[int(self.nearest(np.array(value)))]
        if self.kind == "number":
            return number_text(value)
        if self.kind == "month":
            return f"{moment(value):%B}"
        return moment(value).isoformat(" ", "seconds").removesuffix(" 00:00:00")

    def as_categories(self, values: Array) -> tuple[Array, tuple[str, ...]]:
        """Return each value's category index (−1 if it is missing), and the names of the categories."""
        known = ~np.isnan(values)
        codes = np.full(len(values), -1)
        if self.is_text:
            codes[known] = values[known]
            return codes, self.categories
        distinct, codes[known] = np.unique(values[known], return_inverse=True)
        spelled = shortest if self.kind == "number" else self.text
        return codes, tuple(map(spelled, distinct.tolist()))

    def holding(self, codes: Array, names: tuple[str, ...]) -> tuple["Column", Array]:
        """The inverse of `as_categories`. A numeric column stays numeric if all the names are numbers."""
        used = sorted({names[code] for code in np.unique(codes[codes >= 0])})
        if not used:  # it keeps its categories, since a new point must be given one
            categories = self.categories or (names if self.is_text else ())
            return replace(self, categories=categories), np.full(len(codes), np.nan)
        numbers = {name: _number(name) for name in used}
        if self.kind == "number" and None not in numbers.values():
            column, values = self, [numbers.get(name) for name in names]
        else:
            if None not in numbers.values():
                used.sort(key=float)
            positions = {name: float(position) for position, name in enumerate(used)}
            column, values = (
                replace(self, kind="text", categories=tuple(used)),
                list(map(positions.get, names)),
            )
        cells = np.array([*values, None], dtype=float)[codes]
        return column.measured(cells), cells


def moment(days: float) -> datetime:
    return EPOCH + timedelta(seconds=round(86_400 * min(max(days, FIRST_DAY), LAST_DAY)))


def _number(name: str) -> float | None:
    try:
        return value if shortest(value := float(name)) == name and abs(value) <= 1e100 else None
    except ValueError:
        return None


def encoding_note(column: Column) -> str:
    if column.width > 1:
        return f'"{column.name}" is text, so it is {column.width} inputs: a 0 or 1 for each of its values.'
    if len(column.categories) == 2:
        return '"{}" is one input: 0 for "{}" and 1 for "{}".'.format(column.name, *column.categories)
    if column.kind == "date":
        return f'"{column.name}" is a date, so it is counted in days since 1970.'
    return ""
