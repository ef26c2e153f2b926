"""Where a network's units and edges go, in pixels."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property

SMALLEST_TILE, LARGEST_TILE, GAP = 18, 54, 4
NAME_ROOM = 46  # beside the inputs and the outputs
Unit = tuple[int, int]  # its layer, from 0 for the inputs, and its number there


@dataclass(frozen=True)
class Layout:
    """The positions of a network's units.

    Layers run left to right, or downwards if that gives much larger tiles. A layer that is too wide for
    readable tiles is shown in part, and `scroll` moves that part from the first units (0) to the last (1).
    """

    sizes: tuple[int, ...]
    width: float
    height: float
    scroll: float = 0.0

    @cached_property
    def downwards(self) -> bool:
        def merit(downwards: bool) -> float:
            along, across = self._room(downwards)
            return min(along / (1.9 * len(self.sizes) - 0.9), across / max(self.sizes) - GAP, LARGEST_TILE)

        fits = self._room(True)[0] / (1.9 * len(self.sizes) - 0.9) >= SMALLEST_TILE
        return fits and merit(True) + GAP > 1.3 * (merit(False) + GAP)

    @cached_property
    def tile(self) -> int:
        along, across = self._room(self.downwards)
        most = min(along / (1.9 * len(self.sizes) - 0.9), across / max(self.sizes) - GAP)
        return int(np.clip(most, SMALLEST_TILE, LARGEST_TILE))

    @cached_property
    def shown(self) -> list[Array]:
        room = max(int(self._room(self.downwards)[1] // (self.tile + GAP)), 2)
        return [round(self.scroll * max(size - room, 0)) + np.arange(min(size, room)) for size in self.sizes]

    @property
    def is_cut(self) -> bool:
        return any(len(units) < size for units, size in zip(self.shown, self.sizes, strict=True))

    @cached_property
    def centres(self) -> list[Array]:
        """The centres of each layer's shown units, (units, 2). Tiles lie on whole pixels."""
        along, across = self._room(self.downwards)
        centres = []
        for layer, units in enumerate(self.shown):
            depth = round((along - self.tile) * layer / (len(self.sizes) - 1)) + self.tile / 2
            pitch = self.pitch(layer)
            places = (
                (across - pitch * (len(units) - 1) - self.tile) // 2
                + self.tile / 2
                + pitch * np.arange(len(units))
            )
            depths = np.full(len(units), depth)
            xy = (places, depths + 1) if self.downwards else (depths + NAME_ROOM, places)
            centres.append(np.column_stack([xy[0], int(self.height) - xy[1]]))
        return centres

    def pitch(self, layer: int) -> int:
        roomy = self.tile + (NAME_ROOM + 14 if self.downwards else 14)
        return max(min(int(self._room(self.downwards)[1] // len(self.shown[layer])), roomy), self.tile + GAP)

    @cached_property
    def edges(self) -> Array:
        """The ends of each edge, (edges, 2, 2), layer by layer and then in the order of W's entries."""
        reach = self.tile / 2 * np.array([0, -1] if self.downwards else [1, 0])
        ends = [np.broadcast_arrays(a[:, None] + reach, b[None] - reach) for a, b in pairwise(self.centres)]
        return np.concatenate([np.stack(pair, axis=2).reshape(-1, 2, 2) for pair in ends])

    def on_edges(self, matrices: list[Array]) -> Array:
        """The entries of a matrix per layer, in the order of `edges`."""
        pairs = zip(matrices, pairwise(self.shown), strict=True)
        return np.concatenate([matrix[np.ix_(*units)].ravel() for matrix, units in pairs])

    def unit_at(self, place: Array) -> Unit | None:
        for layer, centres in enumerate(self.centres):
            for at in np.flatnonzero(np.abs(centres - place).max(axis=1) <= self.tile / 2 + 1):
                return layer, int(self.shown[layer][at])
        return None

    def edge_at(self, place: Array) -> int | None:
        starts, spans = self.edges[:, 0], self.edges[:, 1] - self.edges[:, 0]
        shares = np.clip(((place - starts) * spans).sum(axis=1) / ((spans**2).sum(axis=1) + 1e-9), 0, 1)
        distances = np.hypot(*(starts + shares[:, None] * spans - place).T)
        return int(distances.argmin()) if distances.min() < 6 else None

    def _room(self, downwards: bool) -> tuple[float, float]:
        """The available pixels from the first layer to the last, and across a layer."""
        return (self.height - 2, self.width) if downwards else (self.width - 2 * NAME_ROOM, self.height)
