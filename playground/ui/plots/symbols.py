"""The classes' shapes, as paths and as ready-made sprites."""

import math
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from playground.pictures.marks import Tint
from playground.ui.theme import Theme

# Corners, outer radius, inner radius (of a star) and turn in degrees. A disc comes before these.
_POLYGONS = (
    (3, 0.68, None, 0),
    (4, 0.62, None, 45),
    (4, 0.66, None, 0),
    (3, 0.68, None, 180),
    (5, 0.72, 0.36, 0),
    (5, 0.58, None, 0),
    (4, 0.74, 0.3, 45),
    (3, 0.68, None, 90),
    (6, 0.66, 0.38, 0),
    (3, 0.68, None, 270),
    (4, 0.74, 0.3, 0),
    (6, 0.56, None, 30),
    (3, 0.76, 0.26, 0),
    (5, 0.72, 0.36, 180),
    (8, 0.64, 0.42, 0),
    (3, 0.76, 0.26, 180),
    (5, 0.58, None, 180),
    (2, 0.72, 0.36, 0),
    (2, 0.72, 0.36, 90),
)


@cache
def _outline(shape: int | str) -> QPainterPath:
    """About one unit across."""
    path = QPainterPath()
    if shape == "cross":
        for width, height in ((1.0, 0.3), (0.3, 1.0)):
            bar = QPainterPath()
            bar.addRect(-width / 2, -height / 2, width, height)
            path = path.united(bar)
        return QTransform().rotate(45).map(path)
    if isinstance(shape, str) or shape == 0:
        path.addEllipse(QPointF(), 0.5, 0.5)
        return path
    corners, outer, inner, turn = _POLYGONS[shape - 1]
    radii = [outer] * corners if inner is None else [outer, inner] * corners
    angles = (math.radians(turn + 360 * at / len(radii)) for at in range(len(radii)))
    path.addPolygon(
        QPolygonF([QPointF(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)])
    )
    path.closeSubpath()
    return path


def draw_symbol(
    painter: QPainter, at: QPointF, theme: Theme, tint: Tint, size: float, shape: int | str, hollow: bool
) -> None:
    colour, size = theme.colour(tint), size * theme.scale
    if shape == "ring":
        edge, width, fill = colour, 1.2, theme.colour("plot", 0)
    elif shape == "cross":
        edge, width, fill = theme.colour("ink"), 1.4, colour
    elif hollow:
        edge, width, fill, size = colour, min(1.7, size / 5), theme.colour("plot", 0.85), size * 0.86
    else:  # a rim in the background's colour keeps overlapping points apart
        edge, width, fill = theme.colour("plot", 0.9 if size > 6 else 0.35), 0.9, colour
    painter.setPen(QPen(edge, width * theme.scale, j=Qt.PenJoinStyle.RoundJoin))
    painter.setBrush(fill)
    painter.drawPath(QTransform().translate(at.x(), at.y()).scale(size, size).map(_outline(shape)))


@lru_cache(maxsize=2048)
def sprite(theme: Theme, tint: Tint, size: float, shape: int | str, hollow: bool, density: float) -> QImage:
    side = 2 * math.ceil((0.78 * size + 1) * theme.scale * density)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(density, density)
        draw_symbol(painter, QPointF(side, side) / 2 / density, theme, tint, size, shape, hollow)
    return image


def class_icon(theme: Theme, index: int) -> QIcon:
    """A class's symbol; a grey disc for no class."""
    return QIcon(
        QPixmap.fromImage(sprite(theme, "muted" if index < 0 else index, 20, max(index, 0), False, 2.0))
    )


def dot_icon(theme: Theme, tint: Tint) -> QIcon:
    return QIcon(QPixmap.fromImage(sprite(theme, tint, 20, 0, False, 2.0)))
