"""Notes on a choice of columns: what else could have been chosen, and what was left out and why."""

from collections import defaultdict
from collections.abc import Mapping

from algorithms.core.tabular import Task
from playground.files import tables
from playground.files.tables import Table, quoted, traits
from playground.wording import first_few
from playground.workbenches.points.files import choosing
from playground.workbenches.points.files.choosing import Chosen

_MOST_NAMES = 12


def for_fit(table: Table, task: Task, typed: Mapping[str, str], chosen: Chosen) -> list[str]:
    """The notes that `fit` prints. `typed` has the user's options, and those choices need no note."""
    every = choosing.wants_every_input(table, typed)
    has_default_axes = "inputs" not in typed and not {"x", "y"} <= typed.keys()
    notes = []
    if task == "classification" and "label" not in typed:
        named_inputs = () if every or ("x" not in typed and "inputs" not in typed) else chosen.inputs
        notes += _other_labels(table, chosen.label, named_inputs)
    if task == "regression" and "inputs" in typed and "y" not in typed:
        notes += _other_targets(table, chosen, every)
    if not (every or has_default_axes):
        return notes + mixed_columns(table, chosen, only_used=True)
    reasons = _reasons(table, chosen)
    if every:  # only an unsupervised model leaves a usable column over
        reasons |= {
            at: "the file's own label" for at in choosing.usable_columns(table) if at not in chosen.used
        }
    elif others := [at for at in range(len(table.names)) if at not in chosen.used and at not in reasons]:
        axes = _names(table, [at for at in chosen.used if at != chosen.label])
        notes.append(
            f"This run uses {axes}. Other candidates are {_names(table, others)} (--x, --y, --inputs)."
        )
    return notes + _left_out(table, reasons, "name it (--inputs)") + mixed_columns(table, chosen)


def for_preview(table: Table, chosen: Chosen) -> list[str]:
    """The notes for the import preview. It lists no other candidates, because its controls show them."""
    split = tables.split_column(table)
    reasons = {at: reason for at, reason in _reasons(table, chosen).items() if at != split}
    return _left_out(table, reasons, "choose it for an axis (--x, --y)") + mixed_columns(table, chosen)


def mixed_columns(table: Table, chosen: Chosen | None = None, only_used: bool = False) -> list[str]:
    columns = [at for at in table.mixed if at not in table.declared_classes | table.declared_ignored]
    if chosen is not None:
        columns = [at for at in columns if at != chosen.label and (at in chosen.inputs or not only_used)]
    if not columns:
        return []
    listed = [f"{quoted(table.names[at])} (it has {quoted(table.mixed[at])})" for at in columns]
    return [
        f"Read as text, because numbers are mixed with other values: {first_few(listed, _MOST_NAMES)}. "
        "If such a value stands for no value, list it as missing (--missing)."
    ]


def _reasons(table: Table, chosen: Chosen) -> dict[int, str]:
    """Explain why unused columns are never chosen by default. Columns that could be chosen are not listed."""
    reasons = choosing.unusable_columns(table)
    for at in range(len(table.names)):
        if at not in reasons and at not in chosen.used:
            if traits.is_constant(table, at):
                reasons[at] = "the same value in every row"
            elif traits.holds_codes(table, at):
                reasons[at] = "codes with a leading zero"
    return {at: reasons[at] for at in sorted(reasons) if at not in chosen.used}


def _left_out(table: Table, reasons: Mapping[int, str], remedy: str) -> list[str]:
    columns = defaultdict(list)
    for at, reason in reasons.items():
        columns[reason].append(at)
    listed = "; ".join(f"{_names(table, group)} ({reason})" for reason, group in columns.items())
    return [f"Left out of the inputs: {listed}. To use such a column, {remedy}."] if listed else []


def _other_labels(table: Table, label: int | None, named_inputs: tuple[int, ...]) -> list[str]:
    if label is None or label in (table.declared_label, table.declared_target):
        return []
    free = [at for at in choosing.free_columns(table) if at != label and at not in named_inputs]
    others = choosing.class_columns(table, free)
    if not others or tables.LABEL_NAME.fullmatch(table.names[label]):
        return []
    others.sort(key=lambda at: not choosing.OUTCOME.fullmatch(table.names[at]))
    return [f"The label is {_names(table, [label])}. Other candidates are {_names(table, others)} (--label)."]


def _other_targets(table: Table, chosen: Chosen, every: bool) -> list[str]:
    assert chosen.target is not None
    numbers = [at for at in choosing.usable_columns(table) if table.is_numeric(at)]
    candidates = [at for at in numbers if every or at not in chosen.inputs]
    if len(candidates) < 2 or choosing.is_named_target(table, chosen.target):
        return []
    return [
        f"The target is the last column of numbers, {_names(table, [chosen.target])}. Name another (--y)."
    ]


def _names(table: Table, columns: list[int]) -> str:
    return first_few([table.names[column] for column in columns], _MOST_NAMES, quoted)
