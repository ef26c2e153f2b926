"""The weights that a learner ends with, as one of its penalties grows."""

from typing import Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import HasOptimum, HasPenalisedWeights
from algorithms.core.data import Data
from algorithms.core.skipping import result_of
from algorithms.core.tabular import TabularLearner

Kind = Literal["l2", "l1"]
LEAST, USUAL_MOST, MOST = 1e-5, 10.0, 1e12  # strengths
SHRUNK = 0.01  # the path is complete once the largest weight has shrunk to this fraction


class PenaltyPath:
    """The path is computed one strength at a time, weakest first, because each may need a whole run."""

    def __init__(self, learner: TabularLearner, data: Data, kind: Kind, mask: Array) -> None:
        self.learner, self.data, self.kind, self.mask = learner, data, kind, mask
        self._has_optimum = isinstance(learner, HasOptimum) and data.class_count in (0, 2)
        self.found: list[tuple[float, Array]] = []
        self.is_complete, self._tried = False, 0

    @property
    def is_exact(self) -> bool:
        """Whether these are the objective's minima, and not merely where a descent stopped."""
        return self._has_optimum or not self.learner.iterative

    @property
    def strengths(self) -> Array:
        return np.array([strength for strength, _ in self.found])

    @property
    def weights(self) -> Array:
        """(strengths, weights), without the offsets."""
        return np.array([weights for _, weights in self.found]).reshape(-1, int(self.mask.sum()))

    def extend(self) -> None:
        strength = LEAST * 10 ** (self._tried / (8 if self.is_exact else 2))
        vector = self._final_vector(self.learner.changed(**{self.kind: min(strength, MOST)}))
        self._tried += 1
        if vector is not None:
            self.found.append((strength, vector[self.mask]))
        sizes = np.abs(self.weights).max(axis=1)
        # Gradient descent diverges under a large penalty, so only an exact path continues until the weights
        # are near 0.
        has_shrunk = len(sizes) > 0 and sizes[-1] <= SHRUNK * np.median(sizes[: len(sizes) // 2 + 1])
        self.is_complete = strength >= (USUAL_MOST if has_shrunk or not self.is_exact else MOST) * 0.999

    def _final_vector(self, learner: TabularLearner) -> Array | None:
        """The trained weights, or None if there is no minimum or training diverges."""
        if self._has_optimum:
            assert isinstance(learner, HasOptimum)
            try:
                return learner.optimum(self.data)
            except ValueError:  # too many weights to solve for
                self._has_optimum = False
        step = result_of(learner.run(self.data)).step
        assert isinstance(step.model, HasPenalisedWeights)
        return None if step.has_diverged else step.model.vector
