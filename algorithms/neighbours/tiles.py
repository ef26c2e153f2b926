"""A fast, exact way to take uniform votes on a mesh: the cells of a tile share their candidates."""

import numpy as np

from algorithms.core.arrays import Array, in_chunks, mesh
from algorithms.neighbours.search import NeighbourSearch

SIDE = 4  # cells along a tile's edge
MOST_CANDIDATES = 512


def votes_by_tile(search: NeighbourSearch, values: Array, k: int, xs: Array, ys: Array) -> Array:
    """The mean of `values` (n, m) over each cell's k nearest points: (len(ys), len(xs), m).

    The candidates are the points nearest to a tile's centre. A cell is NaN if the candidates might not
    include its true neighbours, or if rounding might decide the k-th neighbour. The caller then uses the k-d
    tree for that cell.
    """
    count = min(2 * k + 6 + 2 * k * int(search.has_copies), len(search.rows))
    tile_xs, tile_ys = (np.pad(v, (0, -len(v) % SIDE), "edge").reshape(-1, SIDE) for v in (xs, ys))
    centres = mesh(tile_xs.mean(axis=1), tile_ys.mean(axis=1))
    values, (point_xs, point_ys) = values[search.rows], search.points.T.copy()

    kinds = values[:, 0] if values.shape[1] == 1 else values.argmax(axis=1)
    radius = np.hypot(*(np.abs(t - t.mean(axis=1, keepdims=True)).max() for t in (tile_xs, tile_ys)))

    def vote(tiles: Array) -> Array:
        reach, found = search.query(centres[tiles], count)
        # No cell's neighbours are further from the centre than this. If all those agree, so do the cells.
        needed = reach <= (reach[:, k - 1 : k] + 2 * radius) * (1 + 1e-9)
        theirs = kinds.take(found)
        mixed = needed[:, -1] | (needed & (theirs != theirs[:, :1])).any(axis=1)
        means = np.repeat(values.take(found[:, :1], axis=0), SIDE * SIDE, axis=1)
        if mixed.any():
            means[mixed] = vote_by_cell(tiles[mixed], reach[mixed, -1:], np.sort(found[mixed], axis=1))
        return means

    def vote_by_cell(tiles: Array, reach: Array, found: Array) -> Array:
        x, y, centre = tile_xs[tiles % len(tile_xs)], tile_ys[tiles // len(tile_xs)], centres[tiles]
        across = (x[:, :, None] - point_xs.take(found)[:, None]) ** 2
        down = (y[:, :, None] - point_ys.take(found)[:, None]) ** 2
        squares = (down[:, :, None] + across[:, None]).reshape(len(tiles), SIDE * SIDE, count)
        ranked = np.sort(squares, axis=-1)
        last = ranked[..., k - 1 : k]
        voters, rival = squares <= last, ranked[..., k]
        if (tied := rival == last[..., 0]).any():  # the earlier points take the places that are left
            own, level = squares[tied], last[tied]
            voters[tied] = (own < level) | (
                (own == level)
                & ((own == level).cumsum(axis=1) <= k - (own < level).sum(axis=1, keepdims=True))
            )
            rival = np.where(tied, np.inf, rival)
            rival[tied] = np.where(own > level, own, np.inf).min(axis=1)
        means = voters.astype(float) @ values.take(found, axis=0) / k
        # Any other point is at least `reach` from the centre, and so reach − offset from the cell.
        offset = np.sqrt(((y - centre[:, 1:]) ** 2)[:, :, None] + ((x - centre[:, :1]) ** 2)[:, None])
        farthest = np.sqrt(last[..., 0]) * (1 + 1e-12)
        outside = np.inf if count == len(search.rows) else reach
        means[~((farthest < np.sqrt(rival)) & (farthest + offset.reshape(len(tiles), -1) < outside))] = np.nan
        return np.asarray(means)

    at_once = min(256, 16_384 // count)
    votes = in_chunks(vote, np.arange(len(centres)), at_once).reshape(
        len(tile_ys), len(tile_xs), SIDE, SIDE, -1
    )
    return votes.swapaxes(1, 2).reshape(tile_ys.size, tile_xs.size, -1)[: len(ys), : len(xs)]
