"""What a learner has learned, as named arrays of numbers, so that training can be saved and resumed.

The names are a file format, which docs/files.md describes. A stored state may be damaged, so a learner reads
each array through one of these functions.
"""

from collections.abc import Mapping

import numpy as np

from algorithms.core.arrays import Array

State = Mapping[str, Array]
Shape = tuple[int | None, ...]  # None means any length
WEIGHTS = "weights"
LARGEST_COUNT = 2**31 - 1


def numbers(state: State, name: str, shape: Shape, may_be_minus_infinity: bool = False) -> Array:
    if name not in state:
        raise ValueError(f"{name!r} is missing.")
    found = state[name]
    wanted = tuple(len(found) if size is None and found.ndim else size for size in shape)
    if found.shape != wanted:
        raise ValueError(f"{name!r} has the shape {list(found.shape)}, and this model needs {list(wanted)}.")
    if not (np.isfinite(found) | ((found == -np.inf) & may_be_minus_infinity)).all():
        raise ValueError(f"{name!r} holds a number that is not finite.")
    return found


def numbers_like(state: State, name: str, example: Array) -> Array:
    """Finite numbers, with the shape and the precision of the example."""
    with np.errstate(over="ignore"):
        converted = numbers(state, name, example.shape).astype(example.dtype)
    return numbers({name: converted}, name, example.shape)


def whole_numbers(state: State, name: str, shape: Shape, highest: int = LARGEST_COUNT) -> Array:
    found = numbers(state, name, shape)
    if not ((found >= 0) & (found <= highest) & (found % 1 == 0)).all():
        raise ValueError(f"{name!r} must hold whole numbers from 0 to {highest:,}.")
    return found.astype(np.int32)


def count(state: State, name: str, highest: int = LARGEST_COUNT // 2) -> int:
    return int(whole_numbers(state, name, (), highest))
