"""The preview's first choice of task and columns. Unlike the defaults of `fit`, it may change."""

import re

from algorithms.core.tabular import Task
from playground.files.tables import Table, traits
from playground.limits import UserError
from playground.workbenches.points.files.choosing import (
    OUTCOME,
    Chosen,
    choose,
    class_columns,
    free_columns,
    two_numbers,
    usable_columns,
)

_AMOUNT = re.compile(r"(?i)target|y|medv|mpg|sales|charges|(.*[ _]|sale)?(price|salary|value)")
_CALENDAR = re.compile(r"(?i)(.*[ _.])?(year|yr|quarter|month|mon|day|week|hour)")


def guess(table: Table, task: Task) -> Chosen:
    """Prefer to predict a column named like an outcome, and prefer measurements to counts as inputs."""
    usual = choose(table, task, {})
    if table.names[2:] == ("label", "split") or len(usual.used) == len(table.names):
        return usual
    label, target = None, usual.target
    if task == "classification":
        label = _likely_label(table, usual.label)
    elif task == "regression" and table.declared_target is None:
        named = (
            at for at in free_columns(table) if table.is_numeric(at) and _AMOUNT.fullmatch(table.names[at])
        )
        target = max(named, default=target)
        if (first := _first_measurements(table)) and not _AMOUNT.fullmatch(table.names[target or 0]):
            return first
    others = [at for at in free_columns(table) if at not in (label, target) and _is_measurement(table, at)]
    others = [
        at
        for at in others
        if at != table.declared_label and (at != table.declared_target or table.target_is_custom)
    ]
    kept = [at for at in usual.inputs if at not in (label, target)]
    inputs = list(dict.fromkeys([*(at for at in kept if at in others), *others, *kept]))
    if task != "regression":
        inputs.sort(key=lambda at: bool(_CALENDAR.fullmatch(table.names[at])))
    count = 1 if task == "regression" else 2
    return Chosen(tuple(sorted(inputs[:count])), label, target) if inputs else usual


def likely_task(table: Table) -> Task:
    try:
        label = guess(table, "classification").label
    except UserError:
        return "regression"
    return "classification" if label is not None and _looks_like_classes(table, label) else "regression"


def has_label(table: Table) -> bool:
    """Whether `fit` would find a label beside two inputs."""
    chosen = two_numbers(table, "classification", {})
    return chosen is not None and chosen.label is not None


def _looks_like_classes(table: Table, column: int) -> bool:
    """Whether a column holds classes: words or small whole numbers. Having few values is not enough."""
    declared = column in (table.declared_label, table.declared_target)
    if declared or not table.is_numeric(column) or OUTCOME.fullmatch(table.names[column]):
        return True
    if _CALENDAR.fullmatch(table.names[column]):
        return False
    values = traits.values_of(traits.distinct(table, column))
    small = all(isinstance(value, str) or (value.is_integer() and abs(value) <= 100) for value in values)
    return len(values) <= 2 or (small and (len(values) <= 5 or column in (0, len(table.names) - 1)))


def _first_measurements(table: Table) -> Chosen | None:
    """Predict the second measurement from the first, or the first from a date that comes before it."""
    found = [at for at in usable_columns(table) if at in table.dated or _is_measurement(table, at)]
    measured = [at for at in found if at not in table.dated or at == found[0]]
    return Chosen((measured[0],), target=measured[1]) if len(measured) > 1 else None


def _is_measurement(table: Table, column: int) -> bool:
    if (
        not table.is_numeric(column)
        or traits.reason_to_skip(table, column)
        or column in table.declared_classes
    ):
        return False
    return not (traits.has_classes(table, column) or traits.is_uninformative(table, column))


def _likely_label(table: Table, usual: int | None) -> int | None:
    if table.declared_label is not None or table.declared_target is not None:
        return usual
    classes = class_columns(table, free_columns(table))
    named = [at for at in classes if OUTCOME.fullmatch(table.names[at])]
    if usual is not None and OUTCOME.fullmatch(table.names[usual]):
        return usual
    if named := [at for at in named if table.names[at] != "y" or usual is None]:
        return named[-1]
    not_calendar = [at for at in classes if not _CALENDAR.fullmatch(table.names[at])]
    if usual is not None and _CALENDAR.fullmatch(table.names[usual]):
        return max(not_calendar, default=None)
    if usual is not None and not _looks_like_classes(table, usual):
        return max((at for at in not_calendar if not table.is_numeric(at)), default=usual)
    return usual
