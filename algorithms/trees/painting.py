"""A fast path for drawing trees: their leaves are boxes, which can all be painted onto a mesh at once."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Array, parts_of

Boxes = tuple[Array, Array, Array]  # lower corners (boxes, 2), upper corners (boxes, 2), values (boxes, m)
BOXES_AT_ONCE = 4096
SHARE_DECIMALS = 12  # class shares are rounded to this, so that the order of a sum cannot break a tie


def paint_mean(trees: Sequence[Boxes], xs: Array, ys: Array, shares: bool) -> Array:
    """The mean over the trees of the value of the box that holds each cell: (len(ys), len(xs), m).

    Adding a value at two opposite corners of its box and subtracting it at the other two makes the
    running sum along both axes equal to the value inside the box, and to zero outside. If the values are
    class `shares`, the first class gets what the others leave, so its pure leaves may be left out.
    """
    tables = np.zeros((trees[0][2].shape[1], len(ys) + 1, len(xs) + 1))
    painted = slice(1 if shares else 0, None)
    group = max(1, BOXES_AT_ONCE // (len(trees[0][2]) + 1))
    for part in parts_of(len(trees), group):
        lower, upper, values = map(np.concatenate, zip(*trees[part], strict=True))
        edges = np.concatenate([lower, upper])
        left, right = _cells_up_to(xs, edges[:, 0].copy()).reshape(2, len(values))
        bottom, top = _cells_up_to(ys, edges[:, 1].copy()).reshape(2, len(values)) * (len(xs) + 1)
        corners = np.concatenate([bottom + left, top + right, bottom + right, top + left])
        for table, v in zip(tables[painted], values.T[painted] / len(trees), strict=True):
            np.add.at(table.ravel(), corners, np.concatenate([v, v, -v, -v]))
    for table in tables[painted]:
        table.cumsum(axis=1, out=table).cumsum(axis=0, out=table)
    if shares:
        tables[0] = 1
        for table in tables[painted]:
            tables[0] -= table
        round_shares(tables)
    return np.moveaxis(tables[:, :-1, :-1], 0, -1)


def round_shares(shares: Array) -> Array:
    """Round class shares in place, because a mesh of them is large."""
    shares.round(SHARE_DECIMALS, out=shares)
    np.abs(shares, out=shares)  # −0 is 0
    return shares


def _cells_up_to(places: Array, edges: Array) -> Array:
    """How many of the ascending places are ≤ each edge. Even spacing, if it holds, saves a search."""
    spacing = (places[-1] - places[0]) / (len(places) - 1) if places[-1] > places[0] else 1.0
    counts = ((edges - places[0]) / spacing + 1).clip(0, len(places)).astype(np.intp)
    fenced = np.concatenate([[np.nan], places, [np.nan]])  # no comparison with NaN holds
    wrong = np.flatnonzero((fenced.take(counts) > edges) | (fenced[1:].take(counts) <= edges))
    counts[wrong] = np.searchsorted(places, edges[wrong], "right")
    return np.asarray(counts)
