"""The program's size limits, and the exception that carries a message for the user."""

from collections.abc import Iterator
from contextlib import contextmanager

MAX_POINTS = 200_000
MAX_CLASSES = 20
MAX_MODELS = 6
MAX_FILE_BYTES = 100_000_000
MAX_COLUMNS = 1_000
MAX_COORDINATE = 1e100  # its square, and sums of squares, are still finite


class UserError(ValueError):
    """A problem that the user can fix. The message is one plain line that names the cause."""


@contextmanager
def as_user_error() -> Iterator[None]:
    """Turn a ValueError into a UserError.

    Learners raise ValueError with a plain message for bad settings or data.
    """
    try:
        yield
    except ValueError as error:
        raise UserError(str(error)) from None
