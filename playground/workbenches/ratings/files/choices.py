"""What the user can choose about how a table of ratings is read, in `fit` or in the preview."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from playground.limits import UserError
from playground.workbench.importing import HEADER_OPTION, TRANSPOSE, FileOption

Form = Literal["rows", "matrix"]
FORMS: tuple[Form, ...] = ("rows", "matrix")
Column = str | int  # a name or a number from 1, as the user typed it; or an index from 0

OPTIONS = (
    FileOption("form", "FORM", "ratings as rows of user, item and rating, or as a matrix", FORMS),
    HEADER_OPTION,
    FileOption("user", "COL", "the users; in a ratings matrix, the names of the rows"),
    FileOption("item", "COL", "the items, in a table with one rating in each row"),
    FileOption("rating", "COL", "the ratings, in a table with one rating in each row"),
    FileOption("items", "A,B,C", "the columns of a matrix that hold ratings; 4-9 is a range"),
    TRANSPOSE,
)


class Choices(NamedTuple):
    """None leaves a choice to the reader."""

    form: Form | None = None
    header: bool | None = None
    user: Column | None = None  # in a matrix, the column that names the rows
    item: Column | None = None
    rating: Column | None = None
    items: str | tuple[int, ...] | None = None  # a list as the user typed it, or indices from 0
    transpose: bool = False

    @classmethod
    def from_options(cls, options: Mapping[str, str]) -> "Choices":
        """The options that belong to only one form also choose that form."""
        given = dict(options)
        if "transpose" in given and "item" in given and "user" not in given:
            given["user"] = given.pop("item")  # the rows of a transposed matrix are items
        for_rows = [f"--{name}" for name in ("item", "rating") if name in given]
        for_matrix = [f"--{name}" for name in ("items", "transpose") if name in given]
        if "form" in given:
            (for_rows if given["form"] == "rows" else for_matrix).append(f"--form {given['form']}")
        if for_rows and for_matrix:
            raise UserError(
                f"{for_rows[0]} is for a table with one rating in each row, and {for_matrix[0]} is for a "
                "matrix. Give only one of them."
            )
        return cls(
            "rows" if for_rows else "matrix" if for_matrix else None,
            given["header"] == "yes" if "header" in given else None,
            given.get("user"),
            given.get("item"),
            given.get("rating"),
            given.get("items"),
            "transpose" in given,
        )
