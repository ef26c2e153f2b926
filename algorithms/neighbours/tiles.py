"""A fast, exact way to take uniform votes on a mesh: the cells of a tile share their candidates."""

import numpy as np

from algorithms.core.arrays import Array, in_chunks, mesh
from algorithms.neighbours.search import NeighbourSearch

SIDE = 4  # cells along a tile's edge
MOST_CANDIDATES = 64


def votes_by_tile(search: NeighbourSearch, values: Array, k: int, xs: Array, ys: Array) -> Array:
    """The mean of `values` (n, m) over each cell's k nearest points: (len(ys), len(xs), m).

    Candidates are the points nearest to a tile's centre. A cell is NaN where they might not hold its
    true neighbours, or where the last place is tied; the caller asks the tree for those.
    """
    count = min(2 * k + 6, len(search.rows))
    tile_xs, tile_ys = (np.pad(v, (0, -len(v) % SIDE), "edge").reshape(-1, SIDE) for v in (xs, ys))
    centres = mesh(tile_xs.mean(axis=1), tile_ys.mean(axis=1))
    values = values[search.rows]

    def vote(tiles: Array) -> Array:
        x, y, centre = tile_xs[tiles % len(tile_xs)], tile_ys[tiles // len(tile_xs)], centres[tiles]
        reach, found = search.query(centre, count)
        points = search.points[found]
        across = (x[:, :, None] - points[:, None, :, 0]) ** 2
        down = (y[:, :, None] - points[:, None, :, 1]) ** 2
        squares = (down[:, :, None] + across[:, None]).reshape(len(tiles), SIDE * SIDE, count)
        ranked = np.sort(squares, axis=-1)
        means = (squares <= ranked[..., k - 1 : k]) @ values[found] / k
        # Any other point is at least `reach` from the centre, and so reach − offset from the cell.
        offset = np.hypot((y - centre[:, 1:])[:, :, None], (x - centre[:, :1])[:, None]).reshape(
            len(tiles), -1
        )
        farthest = np.sqrt(ranked[..., k - 1]) * (1 + 1e-12)
        sure = (farthest < np.sqrt(ranked[..., k])) & (farthest + offset < reach[:, -1:])
        means[~sure] = np.nan
        return np.asarray(means)

    votes = in_chunks(vote, np.arange(len(centres)), 256).reshape(len(tile_ys), len(tile_xs), SIDE, SIDE, -1)
    return votes.swapaxes(1, 2).reshape(tile_ys.size, tile_xs.size, -1)[: len(ys), : len(xs)]
