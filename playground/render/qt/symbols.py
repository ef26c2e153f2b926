"""Symbols as Qt's paths, and as small images that are quick to stamp."""

import math
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPolygonF, QTransform

from playground.render.qt.style import to_qcolour, to_qpen
from playground.render.surface import Symbol
from playground.render.symbols import Corners


@cache
def _outline(corners: Corners) -> QPainterPath:
    path = QPainterPath()
    if corners:
        path.addPolygon(QPolygonF([QPointF(*corner) for corner in corners]))
        path.closeSubpath()
    else:
        path.addEllipse(QPointF(), 0.5, 0.5)
    return path


def draw_symbol(painter: QPainter, x: float, y: float, symbol: Symbol) -> None:
    pen = to_qpen(symbol.edge)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(to_qcolour(symbol.fill))
    placing = QTransform().translate(x, y).scale(symbol.size, symbol.size)
    painter.drawPath(placing.map(_outline(symbol.corners)))


@lru_cache(maxsize=2048)
def sprite(symbol: Symbol, density: float) -> QImage:
    side = 2 * math.ceil((0.78 * symbol.size + symbol.edge.width) * density)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(density, density)
        draw_symbol(painter, side / 2 / density, side / 2 / density, symbol)
    return image
