"""What a workbench expects of its tables."""

from dataclasses import dataclass, replace

from playground.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_POINTS, UserError


@dataclass(frozen=True)
class TableKind:
    """The limits and expected form of a table.

    A row of data holds at least `numbers` numbers or dates, which distinguishes it from the lines around it.
    `numbers` is 2, 1 or 0, or None to detect it from the file. With 0, no row counts as a comment or a total.
    """

    numbers: int | None = None
    max_rows: int = MAX_POINTS
    max_columns: int = MAX_COLUMNS
    max_bytes: int = MAX_FILE_BYTES
    header: bool | None = None  # whether the first row names the columns; None finds out
    ragged: bool = False  # rows may be shorter than the first, as in a matrix with empty last cells

    def with_header(self, answer: str | None) -> "TableKind":
        """Apply the value of --header, unless this kind of table already fixes whether it has a header."""
        return replace(self, header=answer == "yes") if answer and self.header is None else self

    def check_rows(self, rows: int) -> None:
        if rows > self.max_rows:
            raise UserError(f"The table has more than {self.max_rows:,} rows, which is the limit.")

    def check_width(self, columns: int) -> None:
        if columns > self.max_columns:
            raise UserError(f"The table has more than {self.max_columns:,} columns, which is the limit.")

    def check_bytes(self, size: int) -> None:
        if size > self.max_bytes:
            raise UserError(f"The table is larger than {self.max_bytes // 10**6} MB, which is the limit.")


ANY_TABLE = TableKind()
DATE_ORDERS = ("dmy", "mdy", "ymd")
TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods"),
    *(".arff", ".tab", ".libsvm", ".svm", ".mat", ".npy", ".npz", ".json", ".jsonl"),
)
