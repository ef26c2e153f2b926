"""Equality for the parts of a scene that hold arrays."""

from dataclasses import fields
from typing import Any

import numpy as np


class ComparedByContents:
    """Compares fields by their contents, with NaN equal to NaN.

    Use it as the base of a dataclass with eq=False.
    """

    __hash__ = None  # type: ignore[assignment]

    def __eq__(self: Any, other: Any) -> bool:
        return type(other) is type(self) and all(
            _same(getattr(self, part.name), getattr(other, part.name)) for part in fields(self)
        )


def _same(mine: Any, theirs: Any) -> bool:
    if mine is theirs:  # an edit shares what it does not change
        return True
    if not isinstance(mine, np.ndarray):
        return bool(mine == theirs)
    if np.array_equal(mine, theirs):  # far quicker than allowing for gaps
        return True
    has_gaps = mine.dtype.kind == "f" and bool(np.isnan(mine).any())
    return has_gaps and np.array_equal(mine, theirs, equal_nan=True)
