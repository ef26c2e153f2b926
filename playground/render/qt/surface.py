"""A surface that draws with a QPainter."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFontMetricsF,
    QImage,
    QLinearGradient,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPixmap,
    QStaticText,
)

from algorithms.core.arrays import Array
from playground.render.boxes import Box
from playground.render.qt.style import to_qcolour, to_qfont, to_qpen
from playground.render.qt.symbols import draw_symbol, sprite
from playground.render.surface import Stroke, Symbol, TextStyle
from playground.render.theme import Colour, Font

MOST_VECTOR_CELLS = 5_000  # in a vector picture, more cells than this go in as an image
ALIGNMENTS = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "centre": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
    "top": Qt.AlignmentFlag.AlignTop,
    "middle": Qt.AlignmentFlag.AlignVCenter,
}
ALIGNED_AT = {"left": 0.0, "centre": 0.5, "right": 1.0, "top": 0.0, "middle": 0.5}


class QtMeasurer:
    """The same labels are measured in every frame, so the results are cached."""

    @staticmethod
    @lru_cache(maxsize=4096)
    def text_width(text: str, font: Font) -> float:
        return QFontMetricsF(to_qfont(font)).horizontalAdvance(text)

    @staticmethod
    @lru_cache(maxsize=4096)
    def text_size(text: str, font: Font, wrap_at: float = 1e6) -> tuple[float, float]:
        metrics = QFontMetricsF(to_qfont(font))
        box = metrics.boundingRect(QRectF(0, 0, wrap_at, 0), Qt.TextFlag.TextWordWrap, text)
        return box.width(), box.height()


MEASURER = QtMeasurer()


@lru_cache(maxsize=4096)
def _laid_out(text: str, font: Font) -> tuple[QStaticText, float, float] | None:
    """One line of text with its width and height. Laying text out takes longer than drawing it."""
    if not text.isprintable():
        return None
    line, metrics = QStaticText(text), QFontMetricsF(to_qfont(font))
    line.setTextFormat(Qt.TextFormat.PlainText)
    return line, metrics.horizontalAdvance(text), metrics.height()


def path_through(xy: Array) -> QPainterPath:
    path: QPainterPath = pg.arrayToQPath(*xy.T, connect="finite")
    return path


class QtSurface(QtMeasurer):
    def __init__(self, painter: QPainter) -> None:
        self.painter = painter
        self.is_raster = painter.paintEngine().type() == QPaintEngine.Type.Raster
        self._text_style: TextStyle | None = None  # the painter's pen and font are set for this
        self._text_flags = 0
        # Drawing changes a text that is laid out, so only one thread may use them.
        self._reuses_text = self.is_raster and threading.current_thread() is threading.main_thread()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def draws_as_segments(self, stroke: Stroke) -> bool:
        """Stroking a long, wide path is slow. Separate segments are fast, but each would restart a dash."""
        return self.is_raster and stroke.width > 1 and not stroke.dashes

    def lines(self, xy: Array, stroke: Stroke) -> None:
        if self.draws_as_segments(stroke):
            ends = np.hstack([xy[:-1], xy[1:]])
            self.segments(ends[np.isfinite(ends).all(axis=1)], stroke)
        else:
            self.painter.strokePath(path_through(xy), to_qpen(stroke))

    def segments(self, ends: Array, stroke: Stroke) -> None:
        if not len(ends):
            return
        painter, lines, self._text_style = self.painter, PrimitiveArray(QLineF, 4), None
        lines.resize(len(ends))
        lines.ndarray()[:] = ends
        painter.setPen(to_qpen(stroke))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not stroke.crisp)
        painter.drawLines(*lines.drawargs())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def polygons(self, xy: Array, fill: Colour) -> None:
        self.painter.fillPath(path_through(xy), to_qcolour(fill))

    def rectangle(
        self, box: Box, fill: Sequence[Colour], edge: Stroke | None = None, radius: float = 0
    ) -> None:
        painter, self._text_style = self.painter, None
        if len(fill) > 1:
            gradient = QLinearGradient(box.left, box.top, box.right, box.top)
            for at, colour in enumerate(fill):
                gradient.setColorAt(at / (len(fill) - 1), to_qcolour(colour))
            painter.setBrush(gradient)
        else:
            painter.setBrush(to_qcolour(fill[0]) if fill else Qt.BrushStyle.NoBrush)
        painter.setPen(to_qpen(edge) if edge else Qt.PenStyle.NoPen)
        painter.drawRoundedRect(QRectF(*box), radius, radius)

    def symbols(self, xy: Array, symbol: Symbol) -> None:
        """pyqtgraph's scatter plot looks up each point's style in Python, which is too slow for a brush."""
        painter, self._text_style = self.painter, None
        if len(xy) < 4 or not self.is_raster:
            for x, y in xy.tolist():
                draw_symbol(painter, x, y, symbol)
            return
        density = painter.device().devicePixelRatioF()
        image, stamps = (
            QPixmap.fromImage(sprite(symbol, density)),
            PrimitiveArray(QPainter.PixmapFragment, 10),
        )
        stamps.resize(len(xy))
        stamps.ndarray()[:, :2] = np.round(xy * density) / density
        stamps.ndarray()[:, 2:] = 0, 0, image.width(), image.height(), 1 / density, 1 / density, 0, 1
        arguments: list[Any] = [*stamps.drawargs(), image]
        painter.drawPixmapFragments(*arguments)

    def image(self, box: Box, rgba: Array, smooth: bool) -> None:
        painter, rgba, (rows, columns, _) = self.painter, np.ascontiguousarray(rgba), rgba.shape
        # Between drawing calls, antialiasing is on and smooth scaling is off.
        hint = QPainter.RenderHint.SmoothPixmapTransform if smooth else QPainter.RenderHint.Antialiasing
        painter.setRenderHint(hint, smooth)
        if smooth or self.is_raster or rows * columns > MOST_VECTOR_CELLS:
            image = QImage(rgba.data, columns, rows, QImage.Format.Format_RGBA8888)
            if self.is_raster:  # or Qt converts every pixel after it has enlarged the image
                image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
            painter.drawImage(QRectF(*box), image)
        else:  # viewers blur an image when they scale it
            for row, column in np.argwhere(rgba[..., 3]).tolist():
                cell = box.cells((rows, columns), row, column)
                painter.fillRect(QRectF(*cell), QColor(*rgba[row, column].tolist()))
        painter.setRenderHint(hint, not smooth)

    def text(self, box: Box, text: str, style: TextStyle) -> None:
        if style != self._text_style:
            self._text_style = style
            self.painter.setFont(to_qfont(style.font))
            self.painter.setPen(to_qcolour(style.colour))
            self._text_flags = int(ALIGNMENTS[style.across] | ALIGNMENTS[style.down])
            if style.wraps:
                self._text_flags |= Qt.TextFlag.TextWordWrap
            if style.overflows:
                self._text_flags |= Qt.TextFlag.TextDontClip
        line = _laid_out(text, style.font) if text and self._reuses_text else None
        if line is not None and line[1] <= box.width and line[2] <= box.height + 1:
            x = box.left + (box.width - line[1]) * ALIGNED_AT[style.across]
            y = box.top + (box.height - line[2]) * ALIGNED_AT[style.down]
            self.painter.drawStaticText(QPointF(x, y), line[0])
        elif text:
            self.painter.drawText(QRectF(*box), self._text_flags, text)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        with self._restoring():
            self.painter.setClipRect(QRectF(*box), Qt.ClipOperation.IntersectClip)
            yield

    @contextmanager
    def rotated(self, x: float, y: float, degrees: float) -> Iterator[None]:
        if not degrees:
            yield
            return
        with self._restoring():
            self.painter.translate(x, y)
            self.painter.rotate(-degrees)
            self.painter.translate(-x, -y)
            yield

    @contextmanager
    def _restoring(self) -> Iterator[None]:
        self.painter.save()
        try:
            yield
        finally:
            self.painter.restore()
            self._text_style = None
