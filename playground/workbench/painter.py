"""From a step to its picture and its numbers. A painter works on the thread that trains."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Generic, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.step import Step
from playground.render.marks import Chart, Mark
from playground.render.viewport import Viewport
from playground.scene.scene import S
from playground.workbench.measures import Measure, Values, headlines

READING_SHARE = 0.04  # of the time, at most, goes on measures and charts while a run is moving
READING_INTERVAL = 0.08  # seconds; numbers that change more often cannot be read
LOSS_COLUMNS = ("step", "loss", "data loss", "penalty", "test loss")
NO_LINE = np.zeros((0, 2))


class Curve(NamedTuple):
    """A history that the model carries itself, such as the return of each episode."""

    key: str  # lessons store it, so it never changes, even if the title does
    title: str
    x_label: str
    xs: Array
    values: Array
    floor: float = -math.inf  # the axis need not reach lower, though the curve may
    x_is_step: bool = False  # a click on the curve then goes to that step; otherwise x is the epoch


class Readings(NamedTuple):
    values: Values = MappingProxyType({})  # of the headline measures
    chart: Chart | None = None  # in place of the loss curves
    curves: tuple[Curve, ...] = ()  # offered before the loss curves


class Drawing(NamedTuple):
    marks: Sequence[Mark]
    outline: Array = NO_LINE  # what a pin keeps, such as the boundary
    offered: tuple[str, ...] | None = None  # the switches that apply; by default, all
    detail: Any = None  # what the tools need to know of the picture


@dataclass(frozen=True, eq=False)
class Picture:
    marks: Sequence[Mark]
    outline: Array
    offered: tuple[str, ...] | None
    detail: Any
    readings: Readings


@dataclass(eq=False)
class Painter(Generic[S]):
    """Draws one model in one view.

    A subclass implements `draw`. Every edit or change of view makes a new painter.
    """

    scene: S
    learner: Any
    viewport: Viewport
    switches: frozenset[str] = frozenset()
    measures: Callable[[], Sequence[Measure]] = tuple
    memory: dict[str, Any] = field(default_factory=dict)  # it is handed on to the run's next painter
    _readings: Readings = field(default_factory=Readings, init=False)
    _read_step: Step[Any] | None = field(default=None, init=False)
    _read_again: float = field(default=0.0, init=False)

    def draw(self, step: Step[Any], budget: float | None) -> Drawing:
        """Draw the step in about `budget` seconds, or at full quality if it is None."""
        raise NotImplementedError

    def pointed(self, step: Step[Any] | None, place: Array) -> Sequence[Mark]:
        """What to show while the pointer is at this place, such as the sum behind a number."""
        return ()

    def curves(self, step: Step[Any]) -> tuple[Curve, ...]:
        return ()

    def stand_in(self, step: Step[Any]) -> Chart | None:
        """A chart for a model that has no curve to show."""
        return None

    def held_out_loss(self, step: Step[Any]) -> float | None:
        """The data term of the objective on the test data."""
        return None

    def paint(self, step: Step[Any], budget: float | None = None) -> Picture:
        return Picture(*self.draw(step, budget), self._read(step, budget is None))

    def sample_losses(self, step: Step[Any]) -> tuple[float, ...]:
        """A row of LOSS_COLUMNS, without the step's number. NaN stands for a loss that does not exist."""
        parts, held_out = step.loss_parts, self.held_out_loss(step)
        training = (math.nan,) * 3 if parts is None else (parts.total, parts.data, parts.penalty)
        return (*training, math.nan if held_out is None else held_out)

    @cached_property
    def _measures(self) -> list[Measure]:
        return headlines(self.measures())

    def _read(self, step: Step[Any], exact: bool) -> Readings:
        """Return the step's measures. While a run is moving, they may be a few frames old."""
        started = time.perf_counter()
        if step is not self._read_step and (exact or started >= self._read_again or step.outcome is not None):
            values = {measure.key: measure.read(step) for measure in self._measures}
            self._readings, self._read_step = Readings(values, self.stand_in(step), self.curves(step)), step
            self._read_again = started + max(
                READING_INTERVAL * max(len(self.scene.models) / 3, 1),
                (time.perf_counter() - started) / READING_SHARE,
            )
        return self._readings
