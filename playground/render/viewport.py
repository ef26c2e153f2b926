"""A view of the plane together with its size on the screen."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from playground.limits import MAX_COORDINATE
from playground.render.view import View


class Viewport(NamedTuple):
    view: View = View()
    width: float = 600.0  # pixels
    height: float = 600.0
    scale: float = 1.0  # of type, which a layout in pixels must leave room for

    @classmethod
    def showing(cls, view: View, width: float, height: float, equal_scales: bool) -> "Viewport":
        """All of `view`, widened along one axis if both are to have the same scale."""
        width, height = max(width, 10.0), max(height, 10.0)
        if equal_scales:
            unit = max(view.width / width, view.height / height)
            across, up = (unit * width - view.width) / 2, (unit * height - view.height) / 2
            view = View(view.left - across, view.right + across, view.bottom - up, view.top + up)
        return cls(view, width, height)

    @property
    def pixel(self) -> Array:
        """The width and height of one pixel, in the data's units."""
        return np.array([self.view.width / self.width, self.view.height / self.height])

    @property
    def centre(self) -> Array:
        return np.array([(self.view.left + self.view.right) / 2, (self.view.bottom + self.view.top) / 2])

    @property
    def shrink(self) -> float:
        """The factor by which dots are scaled, so that they do not crowd a small canvas."""
        side = min(self.width, self.height)
        return 1.0 if side > 300 else 0.72 if side > 230 else 0.6 if side > 150 else 0.5

    def axes(self, cells: int) -> tuple[Array, Array]:
        """The places of a mesh of about cells² nodes that reaches the view's edges."""
        side = np.sqrt(self.width * self.height) / cells
        columns, rows = (max(8, round(length / side)) for length in (self.width, self.height))
        return np.linspace(*self.view[:2], columns), np.linspace(*self.view[2:], rows)

    def pixels_from(self, place: Any, xy: Array) -> Array:
        return np.asarray(np.hypot(*((xy - place) / self.pixel).T))

    def nearest(self, place: Any, xy: Array, reach: float) -> int | None:
        """The row nearest to `place`, if it is within `reach` pixels. Of equals, the one drawn last."""
        if not len(xy):
            return None
        distances = self.pixels_from(place, xy)
        row = len(xy) - 1 - int(distances[::-1].argmin())
        return row if distances[row] <= reach else None

    def within(self, start: Array, end: Array, xy: Array, reach: float) -> Array:
        """The rows that are within `reach` pixels of the straight path from `start` to `end`."""
        low, high = np.minimum(start, end) - reach * self.pixel, np.maximum(start, end) + reach * self.pixel
        near = np.flatnonzero(View(low[0], high[0], low[1], high[1]).holds(xy))
        path, offsets = (end - start) / self.pixel, (xy[near] - start) / self.pixel
        along = np.clip(offsets @ path / (path @ path or 1.0), 0, 1)
        return np.asarray(near[np.hypot(*(offsets - along[:, None] * path).T) <= reach])

    def thinned(self, xy: Array, spacing: float = 3.0) -> Array:
        """Return the rows worth drawing: those in or near the view, and in dense areas one every `spacing`
        pixels.
        """
        cells = ((xy - [self.view.left, self.view.bottom]) / self.pixel + 20) / spacing
        columns, lines = int((self.width + 40) / spacing), int((self.height + 40) / spacing)
        x, y = cells.T
        rows = np.flatnonzero((x >= 0) & (x < columns) & (y >= 0) & (y < lines))
        if len(rows) < 1000:
            return rows
        last_in_cell = np.full(columns * lines, -1)
        last_in_cell[y[rows].astype(int) * columns + x[rows].astype(int)] = rows
        return np.sort(last_in_cell[last_in_cell >= 0])

    def clipped(self, xy: Array) -> Array:
        """Far-off coordinates brought nearer, since drawing a line a million pixels long is slow."""
        reach = 4 * np.array([self.view.width, self.view.height])
        return np.asarray(np.clip(xy, self.centre - reach, self.centre + reach))

    def grid_spacing(self) -> tuple[float, float]:
        """For each axis, the round distance that is at least 20 pixels."""
        least = 20 * self.pixel
        options = 10.0 ** np.floor(np.log10(least))[:, None] * [1, 2, 5, 10]
        across, up = options[[0, 1], (options >= least[:, None]).argmax(axis=1)].tolist()
        return across, up


def zoomed(view: View, about: Any, factor: float) -> View:
    """`view` scaled about a place; unchanged once floats could no longer tell its pixels apart."""
    x, y = (float(coordinate) for coordinate in about)
    new = View(*(centre + (edge - centre) * factor for edge, centre in zip(view, (x, x, y, y), strict=True)))
    too_small = new.width < max(1e-9 * abs(x), 1e-100) or new.height < max(1e-9 * abs(y), 1e-100)
    return view if (factor < 1 and too_small) or max(map(abs, new)) > MAX_COORDINATE / 10 else new


def panned(view: View, shift: Any) -> View:
    across, up = (float(distance) for distance in shift)
    return View(view.left + across, view.right + across, view.bottom + up, view.top + up)
