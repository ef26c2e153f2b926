"""The base model of the clustering methods that have no centres."""

from dataclasses import dataclass
from typing import Any

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.model import Model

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


def tree_of(points: Array) -> Any:
    from scipy.spatial import cKDTree

    return cKDTree(points)
