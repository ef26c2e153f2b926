"""A presenter's label that holds a formula."""

import re
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QPainter

from algorithms.core.arrays import Array
from playground.render.marks import Shade
from playground.render.qt.style import qcolour
from playground.render.theme import Theme
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.ui.formulas import formula_image

PIXELS, DENSITY, PADDING = 19, 2, 4
_FORMULA = re.compile(r"\$(?=\S)([^$]+)(?<=\S)\$(?!\d)")  # so that "$5 or $6" is plain text


def label_latex(text: str) -> str:
    """The whole label as LaTeX, or "" if it has no formula."""
    parts = _FORMULA.split(text)
    for at in range(0, len(parts), 2):
        parts[at] = r"\ ".join(
            r"\text{" + re.sub(r"([{}$%&#_])", r"\\\1", word) + "}" if word else ""
            for word in parts[at].split(" ")
        )
    return " ".join(parts).strip() if len(parts) > 1 else ""


class FormulaLabel(NamedTuple):
    place: Array  # of the middle of its left edge
    latex: str

    def image(self, theme: Theme) -> QImage:
        return formula_image(self.latex, theme, PIXELS, True, DENSITY)

    def mark(self, viewport: Viewport, theme: Theme) -> Shade:
        """An image on a plate, which has its natural size in this viewport."""
        formula, border = self.image(theme), 2 * PADDING * DENSITY
        plate = QImage(formula.width() + border, formula.height() + border, QImage.Format.Format_RGBA8888)
        plate.setDevicePixelRatio(DENSITY)
        plate.fill(qcolour(theme, "panel", 0.9))
        with QPainter(plate) as painter:
            painter.drawImage(PADDING, PADDING, formula)
        rgba = np.frombuffer(plate.constBits(), np.uint8).reshape(plate.height(), plate.width(), 4)
        (x, y), (width, height) = self.place, viewport.pixel * plate.size().toTuple() / DENSITY
        return Shade(rgba[::-1].copy(), View(x, x + width, y - height / 2, y + height / 2), front=True)
