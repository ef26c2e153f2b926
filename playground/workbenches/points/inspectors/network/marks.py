"""Drawing the parts of a network's diagram."""

from itertools import accumulate, pairwise

import numpy as np

from algorithms.core.arrays import Array
from playground.render.boxes import LETTER_WIDTH
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO
from playground.render.marks import Label, Line, Mark, Shade, box, joined
from playground.render.view import View
from playground.wording import shortened
from playground.workbenches.points.inspectors.network.layout import Layout

WEIGHT_CLASSES = 5  # edges come in this many widths
SIGNS = {"above 0": ABOVE_ZERO, "below 0": BELOW_ZERO}  # in print, the second is dashed
# In all, and between two layers. Only the strongest are drawn, because more would be a tangle.
MOST_EDGES, MOST_IN_A_LAYER = 400, 80


def edge_marks(layout: Layout, values: Array, full_size: float) -> list[Mark]:
    """Draw the edges. The colour shows the sign, and the width shows the size."""
    strengths = np.minimum(np.abs(np.nan_to_num(values)) / (full_size or 1.0), 1)
    levels = np.ceil(strengths * WEIGHT_CLASSES).astype(int)
    counts = [len(before) * len(after) for before, after in pairwise(layout.shown)]
    most = min(MOST_IN_A_LAYER, MOST_EDGES // len(counts))
    for first, last in pairwise(accumulate(counts, initial=0)):
        levels[first + np.argsort(-strengths[first:last], kind="stable")[most:]] = -1
    widest = 4.0 if len(values) < 60 else 2.4
    # These draw nothing. They keep the legend the same while edges change their sign.
    marks: list[Mark] = [Line(np.full((2, 2), np.nan), tint, name=name) for name, tint in SIGNS.items()]
    marks.append(Line(joined(layout.edges[levels == 0]), "faint", 1))
    for level in range(1, WEIGHT_CLASSES + 1):
        share = level / WEIGHT_CLASSES
        for (name, tint), side in zip(SIGNS.items(), (values > 0, values < 0), strict=True):
            edges = joined(layout.edges[(levels == level) & side])
            marks.append(
                Line(edges, tint, max(1.0, widest * share), opacity=0.08 + 0.8 * share**1.3, name=name)
            )
    return marks


def strip(layout: Layout, layer: int, tiles: Array) -> Shade:
    """A layer's tiles, (units, tile, tile, 4), as one image, which is far quicker to draw than many."""
    tile, pitch, centres = layout.tile, layout.pitch(layer), layout.centres[layer]
    (left, bottom), (right, top) = centres.min(axis=0) - tile / 2, centres.max(axis=0) + tile / 2
    image = np.zeros((round(top - bottom), round(right - left), 4), np.uint8)
    for at, pixels in enumerate(tiles if layout.downwards else tiles[::-1]):
        stretch = slice(at * pitch, at * pitch + tile)
        image[(slice(None), stretch) if layout.downwards else stretch] = pixels
    return Shade(image, View(left, right, bottom, top))


def frames(layout: Layout, centres: Array) -> Array:
    half = layout.tile / 2
    return joined(centres[:, None] + box(View(-half, half, -half, half)))


def graphs(layout: Layout, layer: int, heights: Array) -> Line:
    """In regression a unit's response is a curve. `heights` is (places, units), within ±1."""
    across = np.broadcast_to(np.linspace(-0.5, 0.5, len(heights))[:, None], heights.shape)
    shapes = np.stack([across, 0.42 * np.nan_to_num(heights)], axis=2).swapaxes(0, 1) * layout.tile
    return Line(joined(layout.centres[layer][:, None] + shapes), "accent", 1.5)


def name_marks(layout: Layout, layer: int, names: list[str]) -> list[Mark]:
    """Label the inputs or the outputs, if there is room."""
    letters = int((layout.pitch(layer) - layout.tile) / LETTER_WIDTH) if layout.downwards else 7
    side = -1 if layer == 0 else 1
    return [
        Label(
            x + side * (layout.tile / 2 + 1),
            y,
            shortened(names[unit], letters),
            "muted",
            (side < 0, 0.5),
            small=True,
        )
        for unit, (x, y) in zip(layout.shown[layer], layout.centres[layer].tolist(), strict=True)
        if letters >= min(len(names[unit]), 5)
    ]
