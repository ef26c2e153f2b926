"""The items that draw marks in a pyqtgraph plot. Each caches what it can, to draw the next frame faster."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsPixmapItem, QGraphicsRectItem

from playground.render.boxes import Box
from playground.render.drawing import MarkDrawer, Overlay, stroke_of
from playground.render.marks import Area, Cells, Line, Shade
from playground.render.qt.style import qcolour, to_qpen
from playground.render.qt.surface import QtSurface, path_through
from playground.render.theme import LIGHT, Theme
from playground.render.view import View


class ShadeItem(QGraphicsPixmapItem):
    """Qt draws this without calling into Python, so training goes on while the image is scaled."""

    def __init__(self) -> None:
        super().__init__()
        self.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self.setShapeMode(QGraphicsPixmapItem.ShapeMode.BoundingRectShape)

    def show_mark(self, shade: Shade, theme: Theme) -> None:
        rgba, view = np.ascontiguousarray(shade.rgba), shade.view
        height, width, _ = rgba.shape
        pixmap = QPixmap(width, height)
        pixmap.fill(qcolour(theme, "plot") if shade.covers else Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.drawImage(0, 0, QImage(rgba.data, width, height, QImage.Format.Format_RGBA8888))
        self.setPixmap(pixmap)
        self.setTransform(QTransform(view.width / width, 0, 0, view.height / height, view.left, view.bottom))


class AreaItem(QGraphicsPathItem):
    def show_mark(self, area: Area, theme: Theme) -> None:
        self.setPath(path_through(area.xy))
        self.setPen(QPen(Qt.PenStyle.NoPen))
        self.setBrush(qcolour(theme, area.tint, area.opacity))


class DrawnItem(QGraphicsRectItem):
    """An item that fills the view.

    A subclass implements `paint`. Qt asks for an item's bounds several times in each frame, and answering in
    Python would take the GIL from training.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setPen(QPen(Qt.PenStyle.NoPen))
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self.view, self.theme = View(), LIGHT

    def set_view(self, view: View) -> None:
        self.view = view
        self.setRect(view.left, view.bottom, view.width, view.height)

    def drawer(self, surface: QtSurface) -> MarkDrawer:
        """Return a drawer for this item's view. This switches the surface's painter to pixel coordinates."""
        box = surface.painter.transform().mapRect(self.rect())
        surface.painter.resetTransform()
        return MarkDrawer(surface, self.view, Box(box.x(), box.y(), box.width(), box.height()), self.theme)


class CellsItem(DrawnItem):
    """All of a layer's cells. A diagram has many small blocks, and an item for each would be slow."""

    def show_mark(self, blocks: Sequence[Cells], theme: Theme) -> None:
        self._blocks, self.theme = blocks, theme

    def paint(self, painter: QPainter, *_: object) -> None:
        drawer = self.drawer(QtSurface(painter))
        for cells in self._blocks:
            drawer.draw_shape(cells)


class LineItem(DrawnItem):
    def show_mark(self, line: Line, theme: Theme) -> None:
        self._line, self._stroke, self.theme = line, stroke_of(line, theme), theme
        self._pen = to_qpen(self._stroke)
        self._pen.setCosmetic(True)
        self._path: QPainterPath | None = None

    def paint(self, painter: QPainter, *_: object) -> None:
        surface = QtSurface(painter)
        if surface.draws_as_segments(self._stroke):
            self.drawer(surface).draw_shape(self._line)
        else:  # the path is kept, since grids and pins are painted again with every frame of the model
            if self._path is None:
                self._path = path_through(self._line.xy)
            painter.strokePath(self._path, self._pen)


class OverlayItem(DrawnItem):
    """All of a layer's dots, arrows and texts."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: Sequence[Overlay] = ()
        self._texts: list[tuple[object, QImage]] = []

    def show_marks(self, marks: Sequence[Overlay], theme: Theme) -> None:
        self.marks, self.theme = marks, theme
        self.setVisible(bool(marks))
        self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        drawer, earlier, self._texts = self.drawer(QtSurface(painter)), self._texts, []
        for mark in self.marks:
            if isinstance(mark, Cells) and mark.texts is not None and not mark.rgba.any():
                self._draw_texts(painter, drawer, mark, earlier)
            else:
                drawer.draw_overlay(mark)

    def _draw_texts(
        self, painter: QPainter, drawer: MarkDrawer, cells: Cells, earlier: list[tuple[object, QImage]]
    ) -> None:
        """A block of texts is kept as an image, since it stays the same while the colours under it change."""
        density = painter.device().devicePixelRatioF()
        area = QRectF(*drawer.box_of(cells.view)).intersected(QRectF(*drawer.box)).toAlignedRect()
        shown = cells.texts, cells.view, cells.tint, drawer.view, drawer.box, self.theme, density
        image = next((image for known, image in earlier if known == shown), None)
        if image is None:
            image = QImage(area.size() * density, QImage.Format.Format_ARGB32_Premultiplied)
            if not image.isNull():
                image.setDevicePixelRatio(density)
                image.fill(Qt.GlobalColor.transparent)
                with QPainter(image) as own:
                    own.translate(-area.topLeft())
                    MarkDrawer(QtSurface(own), drawer.view, drawer.box, self.theme).draw_overlay(cells)
        self._texts.append((shown, image))
        painter.drawImage(area.topLeft(), image)
