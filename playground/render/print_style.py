"""Marks that stay apart in greyscale: dashes tell lines apart, and hatching tells regions apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from algorithms.core.arrays import Array
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO, CLASS_RGB
from playground.render.marks import Area, Cells, Line, Mark, Shade, segments

DASHES = ((), (4, 2), (1, 1.5), (6, 1.5, 1, 1.5), (9, 3), (4, 1.5, 1, 1.5, 1, 1.5), (2, 4))
# How a class's hatching runs, across and up. The first class has none.
SLOPES = np.array([(0, 0), (1, -1), (1, 1), (0, 1), (1, 0), (1, 2), (2, -1), (1, -2), (2, 1)])
SPACING = 11  # pixels between hatches
MOST_STRUCK = 3_000  # cells


def for_print(marks: Sequence[Mark], pixel: Array, scale: float = 1.0) -> tuple[Mark, ...]:
    """Restyle marks for greyscale. `pixel` is the size of one pixel in the marks' coordinates."""
    names = list(dict.fromkeys(m.name for m in marks if isinstance(m, Line) and _needs_dashes(m)))
    worded = {m.view for m in marks if isinstance(m, Cells) and not (m.numbers is None and m.texts is None)}
    printed: list[Mark] = []
    for mark in marks:
        if isinstance(mark, Line) and _needs_dashes(mark):
            printed.append(replace(mark, dashes=DASHES[names.index(mark.name) % len(DASHES)]))
        elif isinstance(mark, Shade) and not mark.front:
            printed.append(_hatched(mark, pixel, scale))
        elif isinstance(mark, Cells) and mark.view not in worded:
            printed += [mark, *_struck(mark)]
        elif isinstance(mark, Area) and mark.opacity < 0.3:
            printed += [mark, Line(mark.xy, "muted", 0.6, opacity=0.6)]
        else:
            printed.append(mark)
    return tuple(printed)


def _needs_dashes(line: Line) -> bool:
    """Whether a line needs a dash pattern.

    Black lines over the points, such as arrows, are known by their shape.
    """
    return bool(line.name) and not line.dashed and not (line.front and line.tint == "ink")


def _classes(rgba: Array) -> Array:
    """The class whose colour each pixel has, or 0."""
    found = np.zeros(rgba.shape[:2], np.intp)
    packed = rgba[..., :3].astype(np.int32) @ [1, 256, 65536]
    for index, colour in enumerate(CLASS_RGB.astype(np.int32) @ [1, 256, 65536]):
        found[(packed == colour) & (rgba[..., 3] > 0)] = index
    return found


def _hatched(shade: Shade, pixel: Array, scale: float) -> Shade:
    if not (classes := _classes(shade.rgba)).any():
        return shade
    width, height = np.clip(np.array([shade.view.width, shade.view.height]) / pixel, 1, 2400).astype(int)
    ys, xs = np.ogrid[:height, :width]
    nearest = ys * len(classes) // height, xs * classes.shape[1] // width
    rgba, classes = shade.rgba[nearest], classes[nearest]
    across, up = np.moveaxis(SLOPES[np.where(classes, (classes - 1) % (len(SLOPES) - 1) + 1, 0)], -1, 0)
    spacing = round(SPACING * scale) * (1 + (classes - 1) // (len(SLOPES) - 1) * (classes > 0))
    on_line = (classes > 0) & ((across * xs + up * ys) % spacing < max(round(1.2 * scale), 1))
    rgba[on_line, :3] //= 3
    rgba[on_line, 3] = np.maximum(rgba[on_line, 3], 110)
    return replace(shade, rgba=rgba)


def _struck(cells: Cells) -> list[Mark]:
    """Where the colours stand for signs, the negative cells get a minus."""
    rows, columns, _ = cells.rgba.shape
    below, above = ((cells.rgba[..., :3] == colour).all(axis=2) for colour in (BELOW_ZERO, ABOVE_ZERO))
    negative = below & (cells.rgba[..., 3] > 20)
    if not (above.any() and (below | above).all() and 0 < negative.sum() <= MOST_STRUCK):
        return []
    size = np.array([cells.view.width / columns, -cells.view.height / rows])
    middles = (np.argwhere(negative)[:, ::-1] + 0.5) * size + [cells.view.left, cells.view.top]
    half = np.array([size[0] / 4, 0])
    return [Line(segments(middles - half, middles + half), "ink", 1)]
