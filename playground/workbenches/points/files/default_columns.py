"""The default x, y and label of a table that has two columns of numbers."""

from dataclasses import dataclass

from playground.files.tables import LABEL_NAME, Table, find_column, split_column, traits
from playground.limits import UserError

_FEW_CLASSES = 5


class TooFewNumbersError(UserError):
    def __init__(self) -> None:
        super().__init__("x and y need two columns of numbers that are not ids. Choose them (--x, --y).")


@dataclass(frozen=True)
class Columns:
    """Positions in the table, counted from 0."""

    x: int
    y: int
    label: int | None


def choose_columns(
    table: Table,
    *,
    x: str | None = None,
    y: str | None = None,
    label: str | None = None,
    labelled: bool = True,
    regression: bool = False,
) -> Columns:
    """Each choice is a name or a number from 1. A column that is not chosen gets a default."""
    x_at, y_at, label_at = (None if typed is None else find_column(table, typed) for typed in (x, y, label))
    if table.names[2:] == ("label", "split") and x is None and y is None:
        x_at, y_at = 0, 1  # our own export, whatever its axes are called
    elif regression and y is None and table.declared_target != x_at:
        y_at = table.declared_target
    taken = {x_at, y_at, label_at, split_column(table), *table.declared_ignored}
    free = [
        column
        for column in range(len(table.names))
        if column not in taken and not traits.is_id(table, column)
    ]
    features = _best_features(table, free, [x_at, y_at].count(None), labelled and label is None)
    x_at = features.pop(0) if x_at is None else x_at
    y_at = features.pop(0) if y_at is None else y_at
    if labelled and label is None:
        label_at = best_label(table, [column for column in free if column not in (x_at, y_at)])
    return Columns(x_at, y_at, label_at)


def _best_features(table: Table, free: list[int], count: int, needs_label: bool) -> list[int]:
    """The first numeric columns. Likely row numbers and labels are used only if nothing else is left."""
    numeric = [column for column in free if table.is_numeric(column)]
    if len(numeric) < count:
        raise TooFewNumbersError
    counters = {column for column in numeric if traits.counts_rows(table, column)}
    row_numbers = {column for column in numeric if traits.named_as_row_number(table, column)}
    row_numbers |= {column for column in numeric if traits.ID_NAME.fullmatch(table.names[column])}
    useless = {c for c in numeric if traits.is_uninformative(table, c)}
    others = [column for column in numeric if column not in counters | row_numbers | useless]

    labels = {table.declared_label, *table.declared_classes}
    if not table.target_is_custom:
        labels.add(table.declared_target)
    labels |= {c for c in numeric if LABEL_NAME.fullmatch(table.names[c]) and traits.has_classes(table, c)}
    likely_label = best_label(table, free)
    if len(others) > 2 and likely_label == others[0] and _leads_with_label(table, others):
        labels.add(others[0])
    if needs_label and others and likely_label == others[-1] == free[-1]:
        labels.add(others[-1])
    ranked = sorted(numeric, key=lambda c: (c in row_numbers, c in labels, c in useless, c in counters))
    return sorted(ranked[:count])


def _leads_with_label(table: Table, numeric: list[int]) -> bool:
    """Whether class numbers such as 0 and 1 come before two columns of measurements."""
    first = numeric[0]
    if traits.AXIS_NAME.fullmatch(table.names[first]) or not traits.are_digits(
        traits.values_of(traits.distinct(table, first))
    ):
        return False
    return not any(traits.has_classes(table, column) for column in numeric[1:3])


def best_label(table: Table, free: list[int]) -> int | None:
    if table.declared_label in free:
        return table.declared_label
    if table.declared_target in free and not table.target_is_custom:
        return table.declared_target if traits.numbers_classes(table, table.declared_target) else None
    free = [column for column in reversed(free) if not traits.named_as_row_number(table, column)]
    if 0 in free and traits.counts_rows(table, 0) and not LABEL_NAME.fullmatch(table.names[0]):
        free.remove(0)
    for column in free:
        # Chosen even with too many classes, so that the limit is reported.
        named = LABEL_NAME.fullmatch(table.names[column]) and traits.distinct(table, column)
        if named and (table.names[column].lower() != "target" or traits.has_classes(table, column)):
            return column
    candidates = [column for column in free if traits.has_classes(table, column)]
    for column in candidates:
        if 1 < len(traits.distinct(table, column)) < table.rows and traits.few_in_all_rows(table, column):
            return column
    # Otherwise accept a few rows that each have their own class, or a last column with a single class.
    for column in candidates:
        alone = column == len(table.names) - 1 and traits.are_digits(
            traits.values_of(traits.distinct(table, column))
        )
        if len(traits.distinct(table, column)) <= _FEW_CLASSES and (
            alone or not traits.is_uninformative(table, column)
        ):
            return column
    return None
