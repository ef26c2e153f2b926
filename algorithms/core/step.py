"""A step of training: the model after one update, with its loss and an explanation."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, Literal, NamedTuple

import numpy as np
from typing_extensions import TypeVar

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.model import Model

M = TypeVar("M", default=Model, covariant=True)  # a step's model: by default, one that predicts from a table


class Loss(NamedTuple):
    data: float
    penalty: float = 0.0

    @property
    def total(self) -> float:
        return self.data + self.penalty


class Outcome(NamedTuple):
    """How a run ended, and a sentence that says why."""

    status: Literal["converged", "stopped", "diverged"]
    reason: str = ""
    heading: str = ""  # shown in place of the usual heading for the status


class ClassText(str):
    """A name such as "Σ of class 2". It keeps its parts, so that a view can show the class's own name."""

    prefix: str
    column: int  # the class's position in the model's `classes`

    @classmethod
    def of(cls, prefix: str, column: int) -> "ClassText":
        text = cls(f"{prefix} {column + 1}")
        text.prefix, text.column = prefix, column
        return text


@dataclass(frozen=True, eq=False)
class Explanation:
    """A step's own numbers, for someone who wants to check them by hand."""

    facts: dict[str, Any] = field(default_factory=dict)  # name → text, number, vector or matrix
    points: Array | None = None  # the points that caused the update, in the user's units
    rival: Model | None = None  # a model that was tried in this step


@dataclass(frozen=True, eq=False)
class Step(Generic[M]):
    """A model and how it was reached. Expensive values are functions, which are called only when needed."""

    model: M
    measure: Callable[[], Loss] | None = None
    explain: Callable[[], Explanation] = Explanation
    epoch: int = 0  # the pass over the data in which this update was made, from 1
    note: str = ""  # something that a student should know about this model
    surface: Callable[[Array], float] | None = None  # the objective at any other weights
    state: Any = None  # what the learner needs in order to resume from this step
    printed: str = ""  # what the user's code printed while it made this step
    skipped: int = 0  # the updates just before this one that have no step, because nobody watches
    ends_epoch: bool = False
    begins_phase: bool = False  # a new phase of training starts here, and is worth playing slowly
    outcome: Outcome | None = None  # set on the last step
    restarted: bool = False  # set on a first step that does not continue the earlier steps
    reordered: bool = False  # set on a first step that continues them, but with its rows in other places
    is_restored: bool = False  # set on a step to resume from, whose model must be taken exactly as it is

    @property
    def has_diverged(self) -> bool:
        return self.outcome is not None and self.outcome.status == "diverged"

    def __getstate__(self) -> dict[str, Any]:
        """For pickle. The step's functions refer to all the training data, so store their results instead."""
        parts = self.loss_parts
        answers = {
            "measure": parts and partial(Loss, *parts),
            "explain": partial(Explanation, **vars(self.explain())),
        }
        return vars(self) | answers | {"surface": None}

    @cached_property
    def loss_parts(self) -> Loss | None:
        with np.errstate(all="ignore"):
            return None if self.measure is None else self.measure()

    @property
    def loss(self) -> float | None:
        """The objective on all training points, or None where there is none."""
        return None if self.loss_parts is None else float(self.loss_parts.total)


AnyStep = Step[Any]
Steps = Generator[Step[M], None, Outcome]


def known_loss(data: float, penalty: float = 0.0) -> Callable[[], Loss]:
    """A `measure` function for a loss that the update has already computed."""
    return lambda: Loss(float(data), float(penalty))
