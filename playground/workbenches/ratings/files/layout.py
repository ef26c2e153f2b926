"""Where the users, items and ratings are in a table, and the headings that tell them apart."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from playground.files.tables import Table
from playground.workbenches.ratings.files.choices import Form
from playground.workbenches.ratings.files.rows import listed

_ID = r"s?([ _.-]?(id|name|title|no|number))?"
USER = re.compile(
    rf"(?i)(user|customer|person|viewer|reviewer|reader|rater|critic|member|student|respondent){_ID}|uid"
)
ITEM = re.compile(
    rf"(?i)(item|movie|film|book|product|song|show|game|joke|anime|business){_ID}|iid|title|isbn|asin"
)
RATING = re.compile(r"(?i)(\w+[ _.-])?(ratings?|stars?|score)( ?\(.*\))?|overall")
TIME = re.compile(r"(?i)time ?stamp|zeitstempel|date|(start|completion) time")


class Layout(NamedTuple):
    form: Form
    table: Table  # the rows below the header, with the header's names
    user: int | None  # in a matrix, the column that names the rows; None if they are numbered
    item: int | None
    ratings: tuple[int, ...]
    notes: tuple[str, ...] = ()
    transposed: bool = False  # a matrix has a row for each item
    guessed: bool = False  # neither a heading nor the user said which columns are the user and the item


def left_out_note(table: Table, columns: Iterable[int], reason: str) -> str:
    """The note that names these columns, or "" if there are none. `reason` follows "because"."""
    names = [table.names[column] for column in columns]
    return f"Columns left out because {reason}: {listed(names, 12)}." if names else ""
