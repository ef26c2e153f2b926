"""Which of a file's columns are the inputs, and which is the label or the target."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from algorithms.core.tabular import Task
from playground.files import tables
from playground.files.tables import Table, quoted, traits
from playground.limits import UserError
from playground.workbenches.points.files.default_columns import TooFewNumbersError, best_label, choose_columns
from playground.workbenches.points.tables.columns import MAX_CATEGORIES

OUTCOME = re.compile(
    r"(?i)(class[ _]?)?labels?|class|target|y|species|variety|cultivar|survived|outcome|diagnosis|result|"
    r"response|passed|purchased|admit(ted)?|approved|default|churn|exited|spam|play|category|type|quality"
)


class Chosen(NamedTuple):
    """The chosen columns, as indices into the file's table."""

    inputs: tuple[int, ...]
    label: int | None = None
    target: int | None = None

    @property
    def used(self) -> list[int]:
        return [column for column in (*self.inputs, self.target, self.label) if column is not None]


def choose(table: Table, task: Task, typed: Mapping[str, str]) -> Chosen:
    """Choose as `fit` does, from --x, --y, --label and --inputs. The label is None if none is found."""
    if task == "regression" and "label" in typed:
        raise UserError("A regression has no label. Name its target with --y.")
    if "inputs" in typed:
        return _with_inputs(table, task, typed)
    return two_numbers(table, task, typed) or _any_columns(table, task, typed)


def wants_every_input(table: Table, typed: Mapping[str, str]) -> bool:
    return typed.get("inputs", "").strip().lower() == "all" and typed["inputs"] not in table.names


def with_every_input(table: Table, chosen: Chosen) -> Chosen:
    further = [at for at in usable_columns(table) if at not in chosen.used]
    return chosen._replace(inputs=(*chosen.inputs, *further))


def two_numbers(table: Table, task: Task, typed: Mapping[str, str]) -> Chosen | None:
    """Two columns of numbers, and a label beside them. None if that leaves no sensible choice."""
    try:
        x, y, label = vars(
            choose_columns(
                table,
                x=typed.get("x"),
                y=typed.get("y"),
                label=typed.get("label"),
                labelled=task == "classification",
                regression=task == "regression",
            )
        ).values()
    except TooFewNumbersError:
        return None
    defaults = [column for name, column in (("x", x), ("y", y)) if name not in typed]
    poor = [at for at in defaults if traits.is_uninformative(table, at)]
    others = [at for at in usable_columns(table) if at not in (x, y, label)]
    if task == "regression":
        poor += [at for at in defaults if traits.named_as_row_number(table, at) and table.dated]
        return None if poor and others else Chosen((x,), target=y)
    if task == "classification":
        named = [at for at in defaults if label is None or tables.LABEL_NAME.fullmatch(table.names[at])]
        if "label" not in typed and (
            declared_outputs(table).intersection(defaults) or _can_label(table, named)
        ):
            return None
    return None if len(poor) == 1 else Chosen((x, y), label)


def _can_label(table: Table, columns: list[int]) -> bool:
    return any(
        traits.has_classes(table, at) and len(traits.distinct(table, at)) < table.rows for at in columns
    )


def _any_columns(table: Table, task: Task, typed: Mapping[str, str]) -> Chosen:
    """Choose for a table without two numeric columns. The inputs may be dates or text, or a single column."""
    x, y, label = (tables.find_column(table, typed[n]) if n in typed else None for n in ("x", "y", "label"))
    if task == "classification" and label is None:
        label = best_label(table, [at for at in free_columns(table) if at not in (x, y)])
    left = [
        at
        for at in usable_columns(table)
        if at not in (x, y, label) and not traits.is_uninformative(table, at)
    ]
    left.sort(key=lambda at: (not table.is_numeric(at), at not in table.dated))
    if task == "regression":
        numbers = [at for at in left if table.is_numeric(at)]
        if y is None:
            y = table.declared_target if table.declared_target in left else max(numbers, default=None)
        x = x if x is not None else next((at for at in left if at != y), None)
        if x is None or y is None:
            raise UserError(
                "A regression needs an input and a column of numbers that are not ids (--x, --y)."
            )
        return Chosen((x,), target=y)
    defaults = sorted(left[: [x, y].count(None)], reverse=True)
    inputs = tuple(defaults.pop() if at is None else at for at in (x, y) if at is not None or defaults)
    if not inputs:
        raise UserError("Only ids and names are left to be inputs. Choose one (--x).")
    return Chosen(inputs, label)


def _with_inputs(table: Table, task: Task, typed: Mapping[str, str]) -> Chosen:
    if "x" in typed or ("y" in typed and task != "regression"):
        raise UserError(f"--inputs names all the inputs, so leave out --{'x' if 'x' in typed else 'y'}.")
    every = wants_every_input(table, typed)
    inputs = [] if every else _listed(table, typed["inputs"])
    label, target = (tables.find_column(table, typed[n]) if n in typed else None for n in ("label", "y"))
    free = [at for at in free_columns(table) if at not in inputs]
    if task == "classification" and label is None:
        label = best_label(table, free)
    elif task == "regression" and target is None:
        target = _likeliest_target(table, free)
    for column in inputs:
        if column in (label, target):
            raise UserError(
                f"{quoted(table.names[column])} is what is predicted, so it cannot be an input too."
            )
    if every:
        predicted = {label, target, *(declared_outputs(table) if task == "unsupervised" else ())}
        inputs = [at for at in usable_columns(table) if at not in predicted]
    if not inputs:
        raise UserError("No column is left to be an input.")
    return Chosen(tuple(inputs), label, target)


def _likeliest_target(table: Table, free: list[int]) -> int:
    numbers = [at for at in usable_columns(table) if table.is_numeric(at) and at in free]
    if not numbers:
        raise UserError("No column of numbers is left to be the target. Name it with --y.")
    return max([at for at in numbers if is_named_target(table, at)] or numbers)


def is_named_target(table: Table, column: int) -> bool:
    return column == table.declared_target or table.names[column].lower() in ("y", "target")


def declared_outputs(table: Table) -> set[int | None]:
    """The label and the target that the file itself names."""
    return {table.declared_label, None if table.target_is_custom else table.declared_target}


def _listed(table: Table, typed: str) -> list[int]:
    """The columns in a list of names or numbers, separated by commas. A name may itself hold commas."""
    parts, found = typed.split(","), []
    while parts:
        length = next(
            (n for n in range(min(len(parts), 5), 1, -1) if ",".join(parts[:n]).strip() in table.names), 1
        )
        name, parts = ",".join(parts[:length]).strip(), parts[length:]
        if not name:
            continue
        if (column := tables.find_column(table, name)) in found:
            raise UserError(f"--inputs names {quoted(table.names[column])} twice.")
        found.append(column)
    return found


def free_columns(table: Table) -> list[int]:
    taken = {tables.split_column(table), *table.declared_ignored}
    return [at for at in range(len(table.names)) if at not in taken and not traits.is_id(table, at)]


def unusable_columns(table: Table) -> dict[int, str]:
    """The columns that "all inputs" leaves out, each with the reason."""
    reasons, split = {}, tables.split_column(table)
    for at in range(len(table.names)):
        is_text = not table.is_numeric(at) and at not in table.dated
        if at == split:
            reasons[at] = "it marks rows as train or test"
        elif reason := traits.reason_to_skip(table, at):
            reasons[at] = reason
        elif is_text and len(traits.distinct(table, at)) > MAX_CATEGORIES:
            reasons[at] = f"text with more than {MAX_CATEGORIES} different values"
    return reasons


def usable_columns(table: Table) -> list[int]:
    unusable = unusable_columns(table)
    return [at for at in range(len(table.names)) if at not in unusable]


def class_columns(table: Table, columns: list[int]) -> list[int]:
    few = [at for at in columns if 1 < len(traits.distinct(table, at)) < table.rows]
    return [at for at in few if traits.has_classes(table, at) and not traits.reason_to_skip(table, at)]
