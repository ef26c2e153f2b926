"""What a descent minimises: a mean loss over the points, plus penalties on the weights."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Generic

import numpy as np

from algorithms.core.arrays import ALL, Array, Rows
from algorithms.core.caching import cached_property
from algorithms.core.step import Loss, M


@dataclass(frozen=True, eq=False)
class Penalty:
    """(l2 / 2) ‖θ‖² + l1 ‖θ‖₁ over the entries where `mask` is 1. Offsets have a 0 there."""

    mask: Array
    l2: float
    l1: float

    @cached_property
    def _decay(self) -> Array:
        return self.l2 * self.mask

    def value(self, vector: Array) -> float:
        weights = vector * self.mask
        return float(self.l2 / 2 * (weights @ weights) + self.l1 * np.abs(weights).sum())

    def reach(self, directions: Array, value: float) -> Array:
        """For each direction, the distance from 0 at which the penalty has this value: (m, k) → (m,)."""
        square, size = self.l2 / 2 * (directions**2).sum(axis=1), self.l1 * np.abs(directions).sum(axis=1)
        return np.asarray(2 * value / (size + np.sqrt(size**2 + 4 * square * value)))

    def add_gradient(self, gradient: Array, vector: Array) -> Array:
        """The penalties add λθ and λ₁ sign(θ) to the gradient, but nothing for an offset."""
        if self.l2:
            gradient = gradient + self._decay * vector
        if self.l1:
            gradient = gradient + self.l1 * self.mask * np.sign(vector)
        return gradient


class Objective(Generic[M]):
    """J(θ) = mean loss + penalty, for a flat vector θ. A subclass supplies the model and the loss."""

    examples = "points"  # the word for the rows in text that the user sees
    penalty: Penalty
    initial: Array  # θ before any update
    # For each entry of θ, 1 / the typical size of the feature that it multiplies.
    term_scale: Array = np.ones(1)

    @property
    def n(self) -> int:
        """How many rows there are."""
        raise NotImplementedError

    def model(self, vector: Array) -> M:
        raise NotImplementedError

    def data_loss(self, model: Any, rows: Rows = ALL) -> float:
        """The model's mean loss on these rows."""
        raise NotImplementedError

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        """The mean loss on these rows, and its gradient with respect to θ."""
        raise NotImplementedError

    def adopt(self, model: Any) -> Array | None:
        """The weights of an earlier model, if they fit this objective."""
        raise NotImplementedError

    def places(self, rows: Rows) -> Array | None:
        """The coordinates of these rows, so that the canvas can highlight a batch."""
        return None

    def batches(self, rows: Array | None, size: int, rng: np.random.Generator) -> Iterator[Rows]:
        """One epoch over these rows, or all, freshly shuffled. The last batch may be short."""
        if rows is None and size >= self.n:
            yield ALL
            return
        order = rng.permutation(self.n if rows is None else rows)
        for first in range(0, len(order), size):
            yield order[first : first + size]

    def gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        """The mean loss on these rows, and the gradient of that loss plus the penalty."""
        loss, gradient = self.data_gradient(vector, rows, rng)
        return loss, self.penalty.add_gradient(gradient, vector)

    def measure(self, model: Any, vector: Array) -> Loss:
        return Loss(self.data_loss(model), self.penalty.value(vector))

    def value(self, vector: Array) -> float:
        return self.measure(self.model(vector), vector).total

    def rough_value(self, vector: Array) -> float:
        """The objective, exact enough to detect divergence. A slow objective may use only some rows."""
        return self.value(vector)


def term_scale(features: Array) -> Array:
    """1 / each column's root mean square, but at most 1, so that no term's steps are made larger."""
    mean_squares = np.einsum("ij,ij->j", features, features) / len(features)
    return np.asarray(1 / np.maximum(np.sqrt(mean_squares), 1.0))
