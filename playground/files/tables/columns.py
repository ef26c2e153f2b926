"""Find a table's columns by name."""

from playground.limits import UserError

from .cells import name_in, quoted
from .table import Table


def split_column(table: Table) -> int | None:
    """The column that marks each row as train or test."""
    for column, name in enumerate(table.names):
        if name.lower() == "split" and {c.lower() for c in set(table.cells(column))} <= {"train", "test", ""}:
            return column
    return None


def find_column(table: Table, typed: str) -> int:
    if typed in table.names:
        return table.names.index(typed)
    by_number = {str(column + 1): column for column in range(len(table.names))}
    by_name = {name.casefold(): column for column, name in reversed(list(enumerate(table.names)))}
    found = (by_number | by_name).get(name_in(typed).casefold())
    if found is None:
        listed = ", ".join(map(quoted, table.names[:12])) + (", …" if len(table.names) > 12 else "")
        raise UserError(
            f"There is no column {quoted(typed)}. Give 1 to {len(table.names)}, or one of {listed}."
        )
    return found
