"""Draws pinned results as dashed lines with labels."""

from collections.abc import Sequence

import numpy as np

from playground.render.marks import Label, Line, Mark, Tint
from playground.render.viewport import Viewport
from playground.scene.scene import Pin
from playground.wording import shortened

PIN_TINTS: tuple[Tint, ...] = (7, 4, 2, 9, 10, 8)


def pin_marks(pins: Sequence[Pin], viewport: Viewport) -> list[Mark]:
    left, right, _, top = viewport.view
    marks: list[Mark] = []
    for number, pin in enumerate(pins):
        tint = PIN_TINTS[number % len(PIN_TINTS)]
        x, y = np.array([right, top]) - [8, 8 + 24 * number] * viewport.pixel
        marks.append(Line(viewport.clipped(pin.boundary), tint, 1.8, dashed=True))
        text = shortened(pin.label, max(round((right - left) / viewport.pixel[0] / 9), 8))
        marks.append(Label(x, y, f"╌ {text}", tint, (1, 0), plate=True, small=viewport.shrink < 1))
    return marks
