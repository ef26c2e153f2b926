"""Read a table from a file, get the values of its columns, and write CSV."""

from importlib import import_module
from typing import TYPE_CHECKING

from .cells import quoted
from .export import Named, columns_csv, csv_text
from .kind import ANY_TABLE, TABLE_SUFFIXES, TableKind

if TYPE_CHECKING:
    from .columns import find_column, split_column
    from .header import LABEL_NAME
    from .notes import doubtful_classes, missing_codes
    from .reading import pasted_text, read_as_chosen, read_pasted, read_table, read_text
    from .table import NoTableError, Table
    from .values import categories, days, number_matrix, numbers, plain_numbers
else:

    def __getattr__(name):
        """The readers are loaded on first use, which keeps the launch short."""
        if name in __all__:
            for part in ("columns", "header", "notes", "reading", "table", "values"):
                if name in (members := vars(import_module(f".{part}", __name__))):
                    return globals().setdefault(name, members[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "ANY_TABLE",
    "LABEL_NAME",
    "TABLE_SUFFIXES",
    "Named",
    "NoTableError",
    "Table",
    "TableKind",
    "categories",
    "columns_csv",
    "csv_text",
    "days",
    "doubtful_classes",
    "find_column",
    "missing_codes",
    "number_matrix",
    "numbers",
    "pasted_text",
    "plain_numbers",
    "quoted",
    "read_as_chosen",
    "read_pasted",
    "read_table",
    "read_text",
    "split_column",
]
