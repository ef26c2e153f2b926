"""Convert many cells at once, if they hold plain numbers such as 12, -0.5 or 1e-3."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json

from .numerals import bare_value
from .packed import JOINT, encoded

_AS_JSON = bytes.maketrans(b",\0", b".,")


def plain_values(cells: bytes, mark: str | None = ".") -> NDArray[np.float64] | None:
    """The values that `parse` would give with this decimal mark, or None if some cell is not plain.

    `cells` are joined by JOINT. If the mark is not known, a number that has one is not plain.
    """
    joints = cells.translate(None, f"0123456789+-eE{mark or ''}".encode())
    if joints.strip(JOINT.encode()):
        return None
    text, count = cells.translate(_AS_JSON), len(joints) + 1
    try:
        # JSON's parser gives the same values as float(), and is three times as fast.
        return np.fromiter(from_json(b"[%b]" % text), float, count)
    except (ValueError, OverflowError):  # JSON does not allow +1, .5 or 007
        try:
            return np.fromiter(map(float, text.split(b",")), float, count)
        except ValueError:
            return None


def bare_values(cells: Sequence[str]) -> list[float]:
    """The values of those cells that are numbers without a unit."""
    if (values := plain_values(encoded(JOINT.join(cells)))) is not None:
        return list(values.tolist())
    return [value for value in map(bare_value, cells) if value is not None]
