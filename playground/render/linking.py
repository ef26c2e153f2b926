"""The same points on the canvas and in a chart, so that pointing at one marks the other."""

from typing import NamedTuple

from algorithms.core.arrays import Array
from playground.render.marks import Dots, Mark
from playground.render.viewport import Viewport

REACH = 14  # pixels


class Link(NamedTuple):
    """The same points on the canvas and in a chart.

    `in_chart` may hold the whole list of points several times.
    """

    on_canvas: Array
    in_chart: Array

    def rings(
        self, place: Array | None, viewport: Viewport, from_canvas: bool
    ) -> tuple[list[Mark], list[Mark]]:
        """Around the point nearest to `place`: on the canvas, and in the chart."""
        candidates = self.on_canvas if from_canvas else self.in_chart
        found = None if place is None else viewport.nearest(place, candidates, REACH)
        if found is None:
            return [], []
        count = len(self.on_canvas)
        return ringed(self.on_canvas[[found % count]]), ringed(self.in_chart[found % count :: count])


def ringed(places: Array) -> list[Mark]:
    return [Dots(places, "accent", size, "ring") for size in (18, 21)]
