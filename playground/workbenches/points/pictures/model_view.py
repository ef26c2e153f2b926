"""One model in one view: what every overlay is drawn from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algorithms.core.arrays import Array, in_chunks, mesh, rows_for
from algorithms.core.caching import cached_property
from algorithms.core.model import Model
from playground.clock import busy_time
from playground.render.marks import Line, curve
from playground.render.selection import at_most
from playground.render.viewport import Viewport
from playground.workbench.painter import NO_LINE
from playground.workbenches.points.pictures.surface import Surface
from playground.workbenches.points.scene import PointsScene

MOST_MARKED = 1_500  # marking more points than this would hide them
SLICE_SECONDS = {False: 0.03, True: 0.7}  # by whether the picture is final
FINE, FEWEST_CELLS, TIMED_NODES = 200, 10, 64


@dataclass(frozen=True, eq=False)
class ModelView:
    scene: PointsScene
    model: Model
    viewport: Viewport
    cells: int  # the mesh's fineness

    @property
    def has_regions(self) -> bool:
        return len(self.model.classes) > 0

    @cached_property
    def mesh(self) -> tuple[Array, Array]:
        """The mesh's x and y values. A slice has no fast grid method, so a slow model gets a coarser mesh."""
        if not self.scene.is_sliced:
            return self.viewport.axes(self.cells)
        nodes, started = mesh(*self.viewport.axes(8))[:TIMED_NODES], busy_time()
        self.model.scores(self.scene.inputs_at(nodes))
        affordable = SLICE_SECONDS[self.cells > FINE] * len(nodes) / max(busy_time() - started, 1e-6)
        return self.viewport.axes(min(self.cells, max(int(affordable**0.5) // 10 * 10, FEWEST_CELLS)))

    @cached_property
    def surface(self) -> Surface:
        if not self.scene.is_sliced:
            return Surface(self.model, *self.mesh)
        return Surface(self.model, *self.mesh, self.on_mesh(self.model.scores))

    def on_mesh(self, function: Callable[[Array], Array]) -> Array:
        """A function of the inputs, (m, d) → (m, k), at each node: (len(ys), len(xs), k)."""
        (xs, ys), scene = self.mesh, self.scene
        lift = scene.inputs_at if scene.table is None else scene.plane.lift
        at_once = min(rows_for(scene.width), self.model.rows_at_once)
        return in_chunks(lambda xy: function(lift(xy)), mesh(xs, ys), at_once).reshape(len(ys), len(xs), -1)

    @cached_property
    def across(self) -> Array:
        """Positions along the horizontal axis at which a regression curve is drawn, (m,)."""
        return np.linspace(*self.viewport.view[:2], 4 * self.cells)

    @cached_property
    def inputs(self) -> Array:
        """The model's inputs at those places, (m, d)."""
        return self.scene.inputs_at(curve(self.across, self.across))

    @cached_property
    def predictions(self) -> Array:
        """NaN where a typed formula has no value, which leaves a gap in the curve."""
        return self.model.scores(self.inputs)[:, 0]

    @cached_property
    def outline(self) -> Array:
        """The boundary between classes or clusters, the fitted curve, or the fitted surface's contours."""
        if (target := self.scene.coloured_target) is not None:
            levels = np.linspace(target.low, target.high, 9)[1:-1]
            return self.surface.contours(self.surface.scores[..., 0], *levels)
        if self.scene.task == "regression":
            return self.graph(self.predictions)
        return self.surface.boundary() if self.has_regions else NO_LINE

    def graph(self, heights: Array) -> Array:
        return self.viewport.clipped(curve(self.across, heights))

    def markable(self, xy: Array) -> Array:
        """The rows of `xy` to mark: all that are in view, or a selection of them."""
        return at_most(np.flatnonzero(self.viewport.view.holds(xy)), MOST_MARKED)

    def arrow(
        self, start: Array, direction: Array, length: float, tint: str | int, name: str = ""
    ) -> tuple[Line, Array]:
        """An arrow `length` pixels long, whose direction is given on the screen; and its label's place."""
        along = direction / np.linalg.norm(direction)
        across = np.array([-along[1], along[0]])
        tip, neck = along * length, along * (length - 9)
        pixels = np.array([[0, 0], tip, neck + 5 * across, tip, neck - 5 * across])
        pixel = self.viewport.pixel
        line = Line(start + pixels * pixel, tint, 2.2, name=name, front=True)
        return line, start + along * (length + 12) * pixel

    def ellipse(self, mean: Array, covariance: Array, deviations: float) -> Array:
        angles = np.linspace(0, 2 * np.pi, 65)
        spread = np.sqrt(np.diag(covariance))
        variances, axes = np.linalg.eigh(covariance / np.outer(spread, spread))
        circle = curve(np.cos(angles), np.sin(angles)) * np.sqrt(np.maximum(variances, 0))
        return np.asarray(mean + deviations * circle @ axes.T * spread)
