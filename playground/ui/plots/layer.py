"""A set of marks, drawn with plot items that are made once and used again."""

from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from playground.pictures.marks import Area, Dots, Label, Line, Mark, Shade
from playground.scene.scene import View
from playground.ui.plots.spots import SpotsItem
from playground.ui.theme import Theme

SHADE_Z, AREA_Z, LINE_Z, POINTS_Z, FRONT_Z, SPOTS_Z = 0, 100, 200, 300, 400, 500


def rectangle(view: View) -> QRectF:
    return QRectF(view.left, view.bottom, view.width, view.height)


class ShadeItem(pg.ImageItem):
    background: QColor | None = None

    def render(self) -> None:
        super().render()
        # Qt scales this format several times faster than the one that the bytes come in.
        self.qimage: QImage = self.qimage.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)

    def paint(self, painter: QPainter, *arguments: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        if self.background is not None:
            painter.fillRect(self.boundingRect(), self.background)
        super().paint(painter, *arguments)


class Layer:
    def __init__(self, box: pg.ViewBox, order: int, still: bool = False) -> None:
        """Later layers are on top. A `still` layer's dots lie under other layers', and are cached."""
        self._box, self._order = box, order
        self._pools: dict[type, list[Any]] = {Shade: [], Area: [], Line: []}
        self.marks: Sequence[Mark] = ()
        self.spots = SpotsItem()
        self.spots.setZValue((POINTS_Z if still else SPOTS_Z) + order)
        if still:
            self.spots.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        box.addItem(self.spots, ignoreBounds=True)

    def show(self, marks: Sequence[Mark], theme: Theme) -> None:
        if not marks and not self.marks:
            self.spots.hide()
            return
        self.marks = marks
        self.spots.show_marks(
            [m for m in marks if isinstance(m, Label) or (isinstance(m, Dots) and len(m.xy))], theme
        )
        for shade, item in self._items(Shade, lambda: ShadeItem(axisOrder="row-major")):
            item.setImage(shade.rgba, autoLevels=False)
            item.setRect(rectangle(shade.view))
            item.background = theme.colour("plot") if shade.covers else None
            item.setZValue((LINE_Z - 0.5 if shade.covers else SHADE_Z) + self._order)
        for area, item in self._items(Area, QGraphicsPathItem):
            item.setPath(pg.arrayToQPath(*area.xy.T, connect="finite"))
            item.setPen(QPen(Qt.PenStyle.NoPen))
            item.setBrush(theme.colour(area.tint, area.opacity))
            item.setZValue(AREA_Z + self._order)
        for line, item in self._items(Line, pg.PlotCurveItem):
            pen = QPen(theme.colour(line.tint, line.opacity), line.width * theme.scale)
            pen.setCosmetic(True)
            if line.dashed:
                pen.setDashPattern([4, 4])
            # Stroking a long, wide path is slow; separate segments are fast, but restart any dashes.
            item.setSegmentedLineMode("on" if pen.widthF() > 1 and not line.dashed else "off")
            item.setData(*line.xy.T, pen=pen, connect="finite", antialias=True)
            item.setZValue((FRONT_Z if line.front else LINE_Z) + self._order)

    def _items(self, kind: type, make: Callable[[], Any]) -> list[tuple[Any, Any]]:
        """Each mark of this kind that has anything to draw, with an item for it. Spare items are hidden."""
        marks = [m for m in self.marks if isinstance(m, kind) and (isinstance(m, Shade) or len(m.xy) > 1)]  # type: ignore[union-attr]
        pool = self._pools[kind]
        while len(pool) < len(marks):
            pool.append(make())
            self._box.addItem(pool[-1], ignoreBounds=True)
        for at, item in enumerate(pool):
            item.setVisible(at < len(marks))
        return list(zip(marks, pool, strict=False))
