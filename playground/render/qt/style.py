"""A theme's colours and fonts as Qt's objects."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen

from playground.render.marks import Tint
from playground.render.surface import Stroke
from playground.render.theme import FONT_PIXELS, Colour, Font, Theme

CAPS = {"square": Qt.PenCapStyle.SquareCap, "flat": Qt.PenCapStyle.FlatCap, "round": Qt.PenCapStyle.RoundCap}


def to_qcolour(colour: Colour) -> QColor:
    made = QColor(*colour[:3])
    made.setAlphaF(colour.opacity)
    return made


def to_qfont(font: Font) -> QFont:
    made = QFont()
    made.setPixelSize(font.pixels)
    made.setWeight(QFont.Weight.DemiBold if font.bold else QFont.Weight.Normal)
    return made


def to_qpen(stroke: Stroke) -> QPen:
    pen = QPen(to_qcolour(stroke.colour), stroke.width, c=CAPS[stroke.cap])
    if stroke.dashes:
        pen.setDashPattern(stroke.dashes)
    return pen


def qcolour(theme: Theme, tint: Tint, opacity: float = 1.0) -> QColor:
    return to_qcolour(theme.colour(tint, opacity))


def qfont(theme: Theme, pixels: float = FONT_PIXELS, bold: bool = False) -> QFont:
    return to_qfont(theme.font(pixels, bold))
