"""Drawing the random features among which a forest's splits choose."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.trees.level import Level


class Draw(NamedTuple):
    """Each split chooses among this many random features. Each tree has a generator to draw them."""

    features: int
    generators: Sequence[np.random.Generator]


def draw_features(level: Level, min_leaf: int, draw: Draw) -> Array:
    """Each node draws from the features that can split it at all. Returns (features, nodes), ascending."""
    samples, d = level.samples, len(level.samples.ranks)
    if len(draw.generators) == 1:
        lots = draw.generators[0].random((d, len(level.lengths)))
    else:
        each = zip(draw.generators, level.tree_bounds(level.points.take(level.starts)), strict=True)
        lots = np.hstack([rng.random((d, end - start)) for rng, (start, end) in each if start < end])
    doubtful = samples.tied_features if min_leaf == 1 else np.arange(d)
    if len(doubtful):
        ranks = level.sorted_ranks(doubtful[:, None])
        low = samples.values.take(ranks.take(level.starts + (min_leaf - 1), 1, mode="clip"))
        high = samples.values.take(ranks.take(level.ends - min_leaf, 1, mode="clip"))
        lots[doubtful] += low >= high
    if draw.features == 1:
        return np.asarray(lots.argmin(0)[None])
    # The feature takes the place of a lot's last bits, because `sort` is several times faster than `argsort`.
    last_bits = (1 << d.bit_length()) - 1
    keys = (lots.view(np.int64) & ~last_bits | np.arange(d)[:, None]).T.copy()
    keys.view(float).sort()
    return np.sort(keys[:, : draw.features] & last_bits).T.copy()
