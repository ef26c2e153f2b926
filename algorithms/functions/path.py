"""The path of a descent so far, with the optimiser's running averages along it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.descent.optimisers import Memory
from algorithms.functions.function import Function


class Update(NamedTuple):
    point: Array  # after the update
    value: float  # at that point
    gradient: Array
    g: Array  # the gradient that the update used: at the point before, and with any noise
    memory: Memory
    eta: float


class Averages(NamedTuple):
    """Each is (updates, variables), or None if the optimiser does not have it."""

    g: Array
    mean: Array | None  # momentum's sum, or Adam's mean without its bias
    root_mean_square: Array | None
    step_sizes: Array | None  # what each coordinate's gradient, or its mean, is multiplied by


@dataclass(frozen=True, eq=False)
class Path:
    """All the steps of a run share the lists, and each one reads only as far as its own `count`."""

    function: Function
    settings: Any
    _points: Array
    _values: Array
    _updates: list[Update]
    gradient: Array
    count: int = 0  # of updates
    rivals: tuple["Path", ...] = ()  # in a race

    @classmethod
    def at_start(cls, function: Function, settings: Any) -> "Path":
        value, gradient = function.value_and_gradient(function.start)
        rows = settings.steps + 1
        return cls(function, settings, np.tile(function.start, (rows, 1)), np.full(rows, value), [], gradient)

    def followed_by(self, update: Update) -> "Path":
        count = self.count + 1
        self._points[count], self._values[count] = update.point, update.value
        self._updates.append(update)
        shared = self._points, self._values, self._updates
        return Path(self.function, self.settings, *shared, update.gradient, count)

    @property
    def points(self) -> Array:
        return self._points[: self.count + 1]

    @property
    def values(self) -> Array:
        return self._values[: self.count + 1]

    @property
    def point(self) -> Array:
        return np.array(self._points[self.count])

    @property
    def value(self) -> float:
        return float(self._values[self.count])

    @property
    def last_update(self) -> Update | None:
        return self._updates[self.count - 1] if self.count else None

    def averages(self, first: int = 0) -> Averages:
        """From update number `first`, counted from 0. There must be at least one."""
        updates, c = self._updates[first : self.count], self.settings
        g, eta = np.array([each.g for each in updates]), np.array([[each.eta] for each in updates])
        m, v = (np.array([each.memory[at] for each in updates]) for at in (0, 1))
        if c.optimizer == "adam":
            t = np.arange(first + 1, self.count + 1)[:, None]
            root = np.sqrt(v / (1 - c.beta2**t))
            return Averages(g, m / (1 - c.beta1**t), root, eta / (root + c.epsilon))
        if c.optimizer == "rmsprop":
            return Averages(g, None, np.sqrt(v), eta / (np.sqrt(v) + c.epsilon))
        if c.optimizer == "adadelta":  # its first average is that of the squared steps, up to the one before
            u = np.vstack([self._updates[first - 1].memory[0] if first else 0 * g[0], m[:-1]])
            return Averages(g, None, np.sqrt(v), eta * np.sqrt((u + c.epsilon) / (v + c.epsilon)))
        step_sizes = None if c.optimizer == "newton" else eta * np.ones_like(g)
        return Averages(g, m if c.optimizer == "momentum" else None, None, step_sizes)

    def parameters(self) -> dict[str, Any]:
        return {"point": self.point.tolist(), "gradient": self.gradient.tolist()}
