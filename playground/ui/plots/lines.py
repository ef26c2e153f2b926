"""A plot item for a line, which a row that is not finite breaks."""

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPainterPath, QPen

from playground.pictures.marks import Line
from playground.pictures.painter import NO_LINE
from playground.ui.plots.bounded_item import BoundedItem
from playground.ui.theme import Theme


class LineItem(BoundedItem):
    def __init__(self) -> None:
        super().__init__()
        self._xy, self._pen = NO_LINE, QPen()
        self._made_path: QPainterPath | None = None
        self._segments = PrimitiveArray(QLineF, 4)

    def show_line(self, line: Line, theme: Theme) -> None:
        pen = QPen(theme.colour(line.tint, line.opacity), line.width * theme.scale)
        pen.setCosmetic(True)
        if dashes := line.dashes or (4, 4) * line.dashed:
            pen.setDashPattern(dashes)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap if line.dashes else Qt.PenCapStyle.SquareCap)
        self._xy, self._pen, self._made_path = line.xy, pen, None

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if painter.paintEngine().type() == QPaintEngine.Type.SVG:
            # In page coordinates, since many programs ignore SVG's way of keeping a line's width.
            path, pen = painter.transform().map(self._path()), QPen(self._pen)
            pen.setCosmetic(False)
            painter.resetTransform()
            painter.strokePath(path, pen)
        elif self._pen.widthF() <= 1 or self._pen.style() != Qt.PenStyle.SolidLine:
            painter.strokePath(self._path(), self._pen)
        else:  # stroking a long, wide path is slow; separate segments are fast, but would restart dashes
            ends = np.hstack([self._xy[:-1], self._xy[1:]])
            ends = ends[np.isfinite(ends).all(axis=1)]
            if len(ends):
                self._segments.resize(len(ends))
                self._segments.ndarray()[:] = ends
                painter.setPen(self._pen)
                painter.drawLines(*self._segments.drawargs())

    def _path(self) -> QPainterPath:
        """It is kept, since the axes and pins are painted again with every frame of the model."""
        if self._made_path is None:
            self._made_path = pg.arrayToQPath(*self._xy.T, connect="finite")
        return self._made_path
