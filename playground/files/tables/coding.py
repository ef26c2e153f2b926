"""A column with each different cell once, which is quicker to work on where cells repeat."""

from collections import defaultdict
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .packed import JOINT, text_of
from .table import Table

_HASH_BITS = 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Coded(NamedTuple):
    cells: list[str]  # in the order in which they first appear
    first_rows: list[int]  # the row in which each first appears
    codes: NDArray[np.int32]  # for each row, its place in `cells`


def coded(table: Table, column: int) -> Coded:
    keys = table.packed.keys(column, len(table.names))
    codes = _codes_of_texts(table, column) if keys is None else _codes_of_keys(keys)
    first = np.full(codes.max() + 1, table.rows)
    np.minimum.at(first, codes, np.arange(table.rows))
    rows, places = np.unique(first, return_inverse=True)
    cells = [table.packed[row].split(JOINT, column + 1)[column] for row in rows.tolist()]
    return Coded(cells, rows.tolist(), places.astype(np.int32)[codes])


def _codes_of_texts(table: Table, column: int) -> NDArray[Any]:
    known = defaultdict[str, int](count().__next__)
    parts = (text_of(part).split(JOINT) for part in table.packed.cells([column], len(table.names)))
    return np.concatenate([np.fromiter(map(known.__getitem__, part), np.int32) for part in parts])


def _codes_of_keys(keys: NDArray[np.uint64]) -> NDArray[Any]:
    """The same as the inverse of `np.unique`, several times as fast: a hash table finds most keys."""
    rising = np.sort(keys)
    distinct = rising[np.append(True, rising[1:] != rising[:-1])]

    def slots(keys: NDArray[np.uint64]) -> NDArray[np.int64]:
        return (keys * _MIXER >> np.uint64(64 - _HASH_BITS)).view(np.int64)

    table = np.zeros(1 << _HASH_BITS, np.int32)
    table[slots(distinct)] = np.arange(len(distinct))
    codes = table[slots(keys)]
    collided = distinct[codes] != keys
    codes[collided] = np.searchsorted(distinct, keys[collided])
    return codes
