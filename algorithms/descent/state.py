"""Saving and restoring gradient descent: the weights and the optimiser's running averages."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.state import WEIGHTS, State, count, numbers_like
from algorithms.core.step import Step
from algorithms.descent.loop import Progress
from algorithms.descent.settings import Descent

MEMORY = ("optimizer_first", "optimizer_second")
MOST_WEIGHTS_WITH_MEMORY = 500_000  # the memory would make the file of a larger model three times as large


def optimiser_state(progress: Any) -> dict[str, Array]:
    """The optimiser's arrays to store. Empty for a method without running averages, such as Newton's."""
    if not isinstance(progress, Progress):
        return {}
    if any(
        np.size(part) > MOST_WEIGHTS_WITH_MEMORY or not np.isfinite(part).all() for part in progress.memory
    ):
        return {}
    return {"updates": np.array(progress.updates), **dict(zip(MEMORY, progress.memory, strict=True))}


def restored_optimiser(state: State, optimizer: str, weights: Array) -> Progress | None:
    if "updates" not in state:
        return None
    first, second = (numbers_like(state, name, weights) for name in MEMORY)
    if (second < 0).any():
        raise ValueError(f"{MEMORY[1]!r} holds a negative number, but it is a mean of squares.")
    return Progress(optimizer, (first, second), count(state, "updates"), first_loss=0.0)


class StoredDescent(Descent):
    """A descent whose model has `vector` and `with_vector`."""

    def state_of(self, step: Step[Any]) -> State | None:
        if not self.resumes_after_edit or not hasattr(
            step.model, "vector"
        ):  # data of one class gives no weights
            return None
        return {WEIGHTS: step.model.vector, **optimiser_state(step.state)}

    def with_state(self, first: Step[Any], state: State) -> Step[Any]:
        if self.state_of(first) is None:
            return super().with_state(first, state)
        weights = numbers_like(state, WEIGHTS, first.model.vector)
        progress = restored_optimiser(state, self.optimizer, weights)
        return replace(first, model=first.model.with_vector(weights), state=progress)
