"""Contour lines and shading for heights on a mesh."""

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from algorithms.core.arrays import Array
from playground.render.marks import BREAK, Shade
from playground.render.view import View


def contour(xs: Array, ys: Array, heights: Array, *levels: float) -> Array:
    """Contour lines at these levels.

    It avoids `contour_generator`, whose checks and masked arrays take longer than drawing a small picture.
    """
    x, y = np.empty((2, *heights.shape))
    x[:], y[:] = xs, ys[:, None]
    generator = SerialContourGenerator(
        x,
        y,
        heights,
        ~np.isfinite(heights),
        corner_mask=True,
        line_type=LineType.ChunkCombinedNan,
        fill_type=FillType.OuterOffset,
        quad_as_tri=False,
        z_interp=ZInterp.Linear,
    )
    lines = [generator.lines(level)[0][0] for level in levels]
    return np.concatenate(
        [np.zeros((0, 2)), *(part for line in lines if line is not None for part in (line, BREAK))]
    )


def shade(rgba: Array, xs: Array, ys: Array, name: str = "") -> Shade:
    """An image whose pixels are centred on the mesh's nodes."""
    across, up = (xs[1] - xs[0]) / 2, (ys[1] - ys[0]) / 2
    return Shade(rgba, View(xs[0] - across, xs[-1] + across, ys[0] - up, ys[-1] + up), name=name)
