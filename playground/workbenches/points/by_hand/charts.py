"""The chart that goes with each kind of answer: a line's loss surface, a split's gain, and so on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.by_hand import lines, regions
from algorithms.core.arrays import Array, centre, mesh
from algorithms.core.caching import cached_property
from algorithms.core.data import Data, spread
from algorithms.core.model import Model
from algorithms.unsupervised.kmeans import Centres
from playground.render.marks import Chart, Dots, Label, Line, Mark, Tint, curve
from playground.render.selection import at_most
from playground.render.view import View
from playground.workbenches.points.by_hand.answer import Answer
from playground.workbenches.points.by_hand.marks import HAND
from playground.workbenches.points.inspectors.weights import relief
from playground.workbenches.points.pictures.profiles import bars, residual_chart

SIDE = 49  # of the surface's mesh
MOST_POINTS = 1_000  # with more points, the surface and the gains use a sample


@dataclass(frozen=True, eq=False)
class LineSurface:
    """The loss of every line. Its coordinates are measured from the points' mean.

    A separator has the direction of θ in degrees, and its distance along θ. A regression line has its
    slope, and its height there.
    """

    data: Data

    @cached_property
    def _middle(self) -> Array:
        return centre(self.data.X)

    @cached_property
    def view(self) -> View:
        if self.data.class_count:
            reach = float(np.linalg.norm(self.data.X - self._middle, axis=1).max()) or 1.0
            return View(-180, 180, -reach, reach)
        height, level = float(spread(self.data.targets)[0]), float(self.data.y.mean())
        slope = 2.5 * height / float(spread(self.data.X)[0])
        return View(-slope, slope, level - 2.5 * height, level + 2.5 * height)

    def thetas_at(self, places: Array) -> Array:
        if not self.data.class_count:
            return curve(places[:, 0], places[:, 1] - places[:, 0] * self._middle[0])
        normals = curve(np.cos(np.radians(places[:, 0])), np.sin(np.radians(places[:, 0])))
        return np.column_stack([normals, -normals @ self._middle - places[:, 1]])

    def place_of(self, theta: Array) -> Array:
        score = theta[:-1] @ self._middle + theta[-1]
        if self.data.class_count:
            place = [np.degrees(np.arctan2(theta[1], theta[0])), -score / (np.hypot(*theta[:2]) or 1.0)]
        else:
            place = [theta[0], score]
        return np.asarray(np.clip(place, self.view[::2], self.view[1::2]))

    def ends_at(self, place: Array) -> Array:
        """Two canvas positions on the line that this position on the loss surface represents."""
        theta, scaler, size = self.thetas_at(place[None])[0], self.data.context.inputs, spread(self.data.X)
        if not self.data.class_count:
            inputs = self._middle + np.array([-size, size])
            return curve(scaler.undo(inputs), inputs[:, 0] * theta[0] + theta[1])
        foot, along = self._middle + place[1] * theta[:2], size.mean() * np.array([theta[1], -theta[0]])
        return scaler.undo(np.array([foot - along, foot + along]))

    @cached_property
    def marks(self) -> list[Mark]:
        xs, ys = np.linspace(*self.view[:2], SIDE), np.linspace(*self.view[2:], SIDE)
        losses = lines.line_losses(_sample(self.data), self.thetas_at(mesh(xs, ys)))
        return relief(xs, ys, losses.reshape(SIDE, SIDE))


def _sample(data: Data) -> Data:
    rows = at_most(np.arange(data.n), MOST_POINTS)
    return Data(data.X[rows], data.y[rows], data.context)


def line_surface(answer: Answer, memory: dict[str, Any]) -> LineSurface:
    """The loss surface. It is cached in `memory` until the points change, so dragging the line is fast."""
    known: LineSurface | None = memory.get("line surface")
    if known is None or not (
        np.array_equal(known.data.X, answer.data.X) and np.array_equal(known.data.y, answer.data.y)
    ):
        known = memory["line surface"] = LineSurface(answer.data)
    return known


def hand_chart(answer: Answer, memory: dict[str, Any], rival: Model | None = None) -> Chart:
    if answer.attempt.kind in ("line", "perceptron"):
        return _surface_chart(answer, line_surface(answer, memory), rival)
    if answer.attempt.kind == "splits" and answer.cuts:
        return _gain_chart(answer)
    if isinstance(answer.model, Centres):
        squares = answer.squared_distances(answer.model)
        sums = np.bincount(squares.argmin(axis=1), squares.min(axis=1), len(answer.places))
        marks = tuple(bars(np.array([k + 1]), sums[[k]], 0.7, k) for k in range(len(sums)))
        ticks = tuple((float(k), str(k)) for k in range(1, len(sums) + 1))
        return Chart("Squared distances, by centre", marks, "centre", x_ticks=ticks)
    if answer.model is None:
        return Chart("Your turn", (), bare=True)
    if not answer.data.class_count:
        return residual_chart(answer.scene, answer.model)
    named: list[tuple[str, Model | None, Tint]] = [("you", answer.model, HAND)]
    if rival is not None:
        named.append(("model", rival, "accent"))
    found = [
        (f"{name}, test" if test else name, 100 * error, tint)
        for test in (False, True)
        for name, model, tint in named
        if (error := answer.error(model, test)) is not None
    ]
    marks = tuple(
        bars(np.array([at]), np.array([error]), 0.7, tint) for at, (_, error, tint) in enumerate(found)
    )
    ticks = tuple((float(at), name) for at, (name, _, _) in enumerate(found))
    return Chart(
        "Error, %",
        marks,
        view=View(-0.6, len(found) - 0.4, 0, 1.1 * max(10, *(e for _, e, _ in found))),
        x_ticks=ticks,
    )


def _surface_chart(answer: Answer, surface: LineSurface, rival: Model | None) -> Chart:
    marks = list(surface.marks)
    path = np.array(
        [
            surface.place_of(theta)
            for theta in answer.thetas[-30:]
            if theta.any() or answer.attempt.kind == "line"
        ]
    )
    if len(path):
        marks += [Dots(path[:-1], HAND, 5), Dots(path[-1:], HAND, 13, name="your line")]
    if (theta := answer.line_of(rival)) is not None and np.isfinite(theta).all():
        place = surface.place_of(theta)
        marks += [
            Dots(place[None], "ink", 13, "cross"),
            Label(place[0], place[1], "model", "ink", (0.5, -0.4), small=True),
        ]
    if answer.data.class_count:
        return Chart("Hinge loss of every line", tuple(marks), "direction of θ, °", "position", surface.view)
    return Chart("Squared error of every line", tuple(marks), "slope", "height", surface.view)


def _gain_chart(answer: Answer) -> Chart:
    """Plot the gain that the latest split would have at each position along its axis."""
    data, cut, scaler = _sample(answer.data), answer.cuts[-1], answer.data.context.inputs
    rows = np.flatnonzero(regions.leaves_of(answer.cuts[:-1], data.X) == cut.leaf)
    values = np.unique(np.append(data.X[rows, cut.axis], cut.threshold))
    values = values[np.unique(np.linspace(0, len(values) - 1, 150).astype(int))]
    gains = regions.gains_at(data, rows, cut.axis, values, answer.criterion)
    xs = values * scaler.scale[cut.axis] + scaler.mean[cut.axis]
    stairs = curve(np.repeat(xs, 2)[1:], np.repeat(gains, 2)[:-1])
    own = Dots(curve([answer.places[-1, cut.axis]], answer.gains[-1:]), HAND, 13)
    title = answer.scene.axis_titles[cut.axis]
    return Chart("Gain of your latest split", (Line(stairs, "accent", 1.8), own), title)
