"""Read and write many plain numbers at once, such as 12, -0.5 or 1e-3."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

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


def number_texts(values: NDArray[Any]) -> list[str]:
    """The `repr` of each number, or "" for NaN. JSON's writer is faster, and differs only in exponents."""
    listed, sizes = values.tolist(), np.abs(values)
    texts = to_json(listed)[1:-1].decode().split(",") if listed else []
    for at in np.flatnonzero(~((sizes >= 1e-4) & (sizes < 1e15)) & (values != 0)).tolist():
        texts[at] = repr(listed[at]) if listed[at] == listed[at] else ""
    return texts


def bare_values(cells: Sequence[str]) -> list[float]:
    """The values of those cells that are numbers without a unit."""
    if (values := plain_values(encoded(JOINT.join(cells)))) is not None:
        return list(values.tolist())
    return [value for value in map(bare_value, cells) if value is not None]
