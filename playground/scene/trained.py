"""A model's trained state, stored for runs that Restart would not reproduce."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.learner import Learner
from algorithms.core.state import State
from algorithms.core.step import AnyStep, Outcome
from playground.scene.examples import NO_EXAMPLES, ExampleSet

Status = Literal["converged", "stopped", "paused"]
Train = Callable[[AnyStep | None], Iterator[AnyStep]]  # the steps from the start, or from the given step
MAX_SEEN = 1_000_000  # examples that have left the training set; a run that has seen more restarts
SAVED = "This is the model as it was saved."


@dataclass(frozen=True, eq=False)
class TrainedState:
    """The state of one learner, with its settings, after training on one set of data."""

    steps: int
    epoch: int
    status: Status
    arrays: State
    seen: ExampleSet = NO_EXAMPLES  # what it has trained on, beside the present training set
    curve: Array | None = None  # the loss curve's rows. It is only shown, so == leaves it out

    @classmethod
    def of(
        cls, learner: Learner, steps: int, step: AnyStep, seen: ExampleSet = NO_EXAMPLES
    ) -> "TrainedState | None":
        """Return the step's state, or None if the learner stores nothing or the run has diverged."""
        arrays = None if step.has_diverged or not steps else learner.state_of(step)
        if arrays is None:
            return None
        try:
            learner.with_state(step, arrays)  # never store what could not be read back
        except ValueError:
            return None
        status: Any = "paused" if step.outcome is None else step.outcome.status
        return cls(steps, step.epoch, status, arrays, seen)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, TrainedState)
            and (self.steps, self.epoch, self.status) == (other.steps, other.epoch, other.status)
            and self.seen == other.seen
            and self.arrays.keys() == other.arrays.keys()
            and all(np.array_equal(array, other.arrays[name]) for name, array in self.arrays.items())
        )

    def restored(self, learner: Learner, train: Train) -> AnyStep:
        """The last step of a run, with this model. ValueError if the numbers do not fit."""
        start = learner.with_state(next(train(None)), self.arrays)
        step = next(train(replace(start, epoch=self.epoch, outcome=None, is_restored=True)))
        if step.restarted:
            raise ValueError("The saved model does not fit this data. Restart trains a new one.")
        if self.status == "converged":
            return replace(step, epoch=self.epoch, outcome=Outcome("converged", SAVED))
        if step.outcome is not None and step.outcome.heading:  # such as an agent that waits to be steered
            return step
        return replace(step, epoch=self.epoch, outcome=Outcome("stopped", SAVED))


class Snapshot:
    """A trained state that is worked out when it is first needed, which is usually off the GUI thread."""

    def __init__(self, steps: int, make: Callable[[], TrainedState | None]) -> None:
        self.steps, self._make = steps, make

    @classmethod
    def of(cls, state: TrainedState) -> "Snapshot":
        return cls(state.steps, lambda: state)

    @cached_property
    def state(self) -> TrainedState | None:
        return self._make()

    def __eq__(self, other: object) -> bool:
        return other is self or (
            isinstance(other, Snapshot) and self.steps == other.steps and self.state == other.state
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Support pickling, for a scene that a script sends to its window's process."""
        return (type(None), ()) if self.state is None else (Snapshot.of, (self.state,))
