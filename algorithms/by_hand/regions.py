"""A plane divided by cuts or by freehand strokes. Each region predicts the mean target of its points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, centre
from algorithms.core.data import Data, spread
from algorithms.core.model import Model
from algorithms.trees.growing import Criterion
from algorithms.trees.tree import impurity

FAR = 1e4  # how far an open stroke is extended, in standard deviations of the data


@dataclass(frozen=True, eq=False)
class Regions(Model):
    region_of: Callable[[Array], Array]  # (n, d) → (n,) numbers from 0
    values: Array  # (regions, m)

    @classmethod
    def fitted(cls, data: Data, region_of: Callable[[Array], Array], count: int) -> "Regions":
        """Fit each region's mean. A region without points gets the mean of all the points."""
        regions, targets = region_of(data.X), data.targets
        sums = np.column_stack([np.bincount(regions, column, count) for column in targets.T])
        sizes = np.bincount(regions, minlength=count)[:, None]
        return cls(
            data.context, region_of, np.where(sizes > 0, sums / np.maximum(sizes, 1), targets.mean(axis=0))
        )

    @property
    def rows_at_once(self) -> int:
        return 200_000

    def outputs(self, Z: Array) -> Array:
        return np.asarray(self.values[self.region_of(Z)])


class Cut(NamedTuple):
    """Points of `leaf` above the threshold go to a new leaf. `lower` and `upper` bound the uncut leaf."""

    leaf: int
    axis: int
    threshold: float
    lower: Array
    upper: Array


def cuts_at(places: Array, axes: Sequence[int]) -> list[Cut]:
    """In turn, cut the leaf that holds each place, at that place. places: (cuts, d)."""
    cuts: list[Cut] = []
    boxes = [np.outer([-np.inf, np.inf], np.ones(places.shape[1]))]
    for place, axis in zip(places, axes, strict=True):
        leaf = int(leaves_of(cuts, place[None])[0])
        cuts.append(Cut(leaf, axis, float(place[axis]), *boxes[leaf].copy()))
        boxes.append(boxes[leaf].copy())
        boxes[leaf][1, axis] = boxes[-1][0, axis] = place[axis]
    return cuts


def leaves_of(cuts: Sequence[Cut], Z: Array) -> Array:
    leaves = np.zeros(len(Z), np.intp)
    for new, cut in enumerate(cuts, 1):
        leaves[(leaves == cut.leaf) & (Z[:, cut.axis] > cut.threshold)] = new
    return leaves


def gains_at(data: Data, rows: Array, axis: int, thresholds: Array, criterion: Criterion) -> Array:
    """How much a cut of these rows at each threshold lowers the mean impurity of all the points."""
    x, Y = data.X[rows, axis], data.targets[rows]

    def cost(side: Array) -> float:
        return len(side) * impurity(side, criterion) if len(side) else 0.0

    left = [cost(Y[x <= threshold]) + cost(Y[x > threshold]) for threshold in thresholds]
    return np.asarray(np.maximum(cost(Y) - np.array(left), 0) / data.n)


def gains(data: Data, cuts: Sequence[Cut], criterion: Criterion) -> list[float]:
    leaves, found = np.zeros(data.n, np.intp), []
    for new, cut in enumerate(cuts, 1):
        rows = np.flatnonzero(leaves == cut.leaf)
        found.append(float(gains_at(data, rows, cut.axis, np.array([cut.threshold]), criterion)[0]))
        leaves[rows[data.X[rows, cut.axis] > cut.threshold]] = new
    return found


def closed(stroke: Array, data: Data) -> Array:
    """The stroke as a polygon. An open stroke is extended straight from both ends, and closed far away."""
    if len(stroke) < 2 or (stroke[0] == stroke[-1]).all():
        return stroke
    middle, unit = centre(data.X), spread(data.X)
    path, back = (stroke - middle) / unit, max(1, len(stroke) // 8)
    first, last = (np.arctan2(*way[::-1]) for way in (path[0] - path[back], path[-1] - path[-1 - back]))
    angles = np.linspace(last, last + (first - last) % (2 * np.pi), 9)
    far = FAR * np.column_stack([np.cos(angles), np.sin(angles)])
    far[[0, -1]] += path[[-1, 0]]
    return np.vstack([stroke, far * unit + middle, stroke[:1]])


def sides_of(polygons: Sequence[Array], Z: Array) -> Array:
    """A number for each place, whose bits say which polygons hold it.

    A place is inside if a ray to its left crosses the outline an odd number of times. With the places
    sorted by height, each edge need only look at those beside it.
    """
    order = Z[:, 1].argsort()
    (xs, ys), sides = Z[order].T.copy(), np.zeros(len(Z), np.intp)
    for bit, polygon in enumerate(polygons):
        levels = np.searchsorted(ys, polygon[:, 1])
        for edge in np.flatnonzero(np.diff(levels)):
            (x0, y0), (x1, y1), beside = (
                polygon[edge],
                polygon[edge + 1],
                slice(*sorted(levels[edge : edge + 2])),
            )
            sides[beside] ^= (xs[beside] > x0 + (ys[beside] - y0) / (y1 - y0) * (x1 - x0)) << bit
    sides[order] = sides.copy()
    return sides


@dataclass(frozen=True, eq=False)
class DrawnCurve(Model):
    """A curve that is linear between its points, and constant outside their range."""

    xs: Array
    ys: Array

    @classmethod
    def along(cls, data: Data, strokes: Sequence[Array]) -> "DrawnCurve":
        """A later stroke replaces the x range that it covers. strokes: (m, 2) each, inputs and targets."""
        places = np.zeros((0, 2))
        for stroke in strokes:
            outside = (places[:, 0] < stroke[:, 0].min()) | (places[:, 0] > stroke[:, 0].max())
            places = np.vstack([places[outside], stroke])
        xs, ys = places[places[:, 0].argsort(kind="stable")].T
        return cls(data.context, data.context.inputs.apply(xs[:, None])[:, 0], ys)

    def outputs(self, Z: Array) -> Array:
        return np.asarray(np.interp(Z[:, :1], self.xs, self.ys))
