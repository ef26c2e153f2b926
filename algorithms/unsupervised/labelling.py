"""The base model of the clustering methods that have no centres."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.neighbours.distances import products_beat_a_tree, squared_lengths
from algorithms.neighbours.search import NeighbourSearch

NOISE = -1


@dataclass(frozen=True, eq=False)
class Labelling(Model):
    """The only score, and the prediction, is a cluster number, because there may be n clusters."""

    data: Data

    @property
    def probabilistic(self) -> bool:
        return False

    def predict(self, X: Any) -> Array:
        return super().predict(X).astype(int)


class NearestPoint:
    """Finds the nearest of some distinct points, (n, d). Of equally near ones it gives any."""

    def __init__(self, points: Array) -> None:
        from scipy.spatial import cKDTree

        self.points = points
        self.search = NeighbourSearch(points, "euclidean", 1) if products_beat_a_tree(points) else None
        self.tree: Any = None if self.search else cKDTree(points)

    def __call__(self, places: Array, radius: float = np.inf) -> Array:
        """Each place's nearest point, or −1 if that is beyond the radius."""

        def find(places: Array) -> Array:
            if self.search is not None:
                found = self.search.nearest(places, 1)[1][:, 0]
            else:
                reach = max(1.001 * radius, 1e-150)
                found = np.minimum(self.tree.query(places, distance_upper_bound=reach)[1], self.tree.n - 1)
            squares = squared_lengths((places - self.points.take(found, axis=0)).T)
            return np.where(squares <= radius**2, found, -1)

        return in_chunks(find, places, 4096) if len(self.points) else np.full(len(places), -1)
