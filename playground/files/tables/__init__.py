"""Tables in and out: read a file, choose its columns, extract the points; write a CSV."""

from .columns import Columns, choose_columns
from .export import csv_text
from .extraction import Extract, extract
from .reading import TABLE_SUFFIXES, read_pasted, read_table
from .table import Table

__all__ = [
    "TABLE_SUFFIXES",
    "Columns",
    "Extract",
    "Table",
    "choose_columns",
    "csv_text",
    "extract",
    "read_pasted",
    "read_table",
]
