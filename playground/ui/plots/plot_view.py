"""A themed pyqtgraph plot that shows named layers of marks."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QGraphicsWidget

from algorithms.core.arrays import Array
from playground.pictures.marks import Mark
from playground.pictures.viewport import Viewport
from playground.pictures.wording import number_text, shortened
from playground.scene.scene import View
from playground.ui.plots.cells import rectangle
from playground.ui.plots.layer import Layer
from playground.ui.theme import Theme

Ticks = Sequence[tuple[float, str]] | None
LONGEST_NAME = 22  # characters, beside the left axis


class _Axis(pg.AxisItem):
    """Few, round ticks, labelled as the rest of the program writes numbers."""

    def generateDrawSpecs(self, painter: QPainter) -> Any:
        """Of labels that would overlap, only the first is drawn. Numbers in a row need a space too."""
        if (specs := super().generateDrawSpecs(painter)) is None:
            return None
        in_a_row = self.orientation == "bottom" and self._tickLevels is None
        space = self.style["tickFont"].pixelSize() / 2 if in_a_row else 1
        kept: list[Any] = []
        for text in specs[2]:
            if not any(text[0].adjusted(-space, -1, space, 1).intersects(other[0]) for other in kept):
                kept.append(text)
        return *specs[:2], kept

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        gap = (48 if self.orientation == "bottom" else 34) * self.style["tickFont"].pixelSize() / 11
        least = abs(high - low) * min(gap / max(size, 1), 0.5)
        if not 0 < least < np.inf:
            return []
        unit = 10.0 ** np.floor(np.log10(least))
        spacings = unit * np.array([0.2, 0.5, 1, 2, 5, 10])
        roomy = spacings[spacings >= least * 0.999][0]
        # A single tick gives no scale, and a label at the edge would be cut, so it does not count.
        edge = abs(high - low) * min(gap / 4 / max(size, 1), 0.12)
        two_ticks = np.floor((max(low, high) - edge) / spacings) > np.ceil((min(low, high) + edge) / spacings)
        return [(float(spacings[two_ticks & (spacings <= roomy)].max(initial=spacings[0])), 0)]

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """On a very short axis, only as many as leave their labels apart."""
        least = 1.4 * self.style["tickFont"].pixelSize() * abs(high - low) / max(size, 1)
        return [
            (spacing, values[:: max(min(int(np.ceil(least / spacing)), len(values) - 1), 1)])
            for spacing, values in super().tickValues(low, high, size)
        ]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        largest = max((abs(value) for value in values), default=0)
        digits = max(int(np.log10(max(largest / spacing, 1))) + 2, 3)
        if largest >= 1e4 and spacing >= 1e3 and largest < 1e9:
            unit, suffix = (1e6, "M") if spacing >= 1e6 else (1e3, "k")
            return [number_text(value / unit) + suffix * bool(value) for value in values]
        texts = [number_text(0 if abs(value) < spacing * 1e-6 else value, digits) for value in values]
        # Only whole numbers get separators, so they would be uneven beside fractions, and wrong in years.
        return [text.replace(",", "") if spacing < 100 else text for text in texts]


# pyqtgraph writes these methods in Python, so each frame would take the GIL from training many times.
class _Box(pg.ViewBox):
    boundingRect, shape, paint = QGraphicsWidget.boundingRect, QGraphicsWidget.shape, QGraphicsWidget.paint


class _Plot(pg.PlotItem):
    boundingRect = QGraphicsWidget.boundingRect


class PlotView(pg.PlotWidget):
    """pyqtgraph's own mouse handling and menus are off: subclasses read the widget's events."""

    viewport_changed = Signal()

    # pyqtgraph's own is written in Python, so it would hold the GIL while Qt paints.
    paintEvent = QGraphicsView.paintEvent

    def __init__(self, theme: Theme) -> None:
        axes = {side: _Axis(side) for side in ("left", "bottom")}
        super().__init__(plotItem=_Plot(viewBox=_Box(enableMenu=False), enableMenu=False, axisItems=axes))
        self.box = self.getPlotItem().getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(1, 5, 4, 1)  # for the outermost ticks' labels
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        # Left to itself, each plot would repaint the window at once, in a pass of its own.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # files dropped here go to the window
        self.theme, self.shown = theme, Viewport()
        self.layers: dict[str, Layer] = {}
        self._wanted, self._equal_scales = View(), False
        self._bare, self._own_axes = False, (True, True)
        self._titles: tuple[str, str] = ("", "")
        self._ticks: tuple[Ticks, Ticks] = (None, None)
        for axis in self._axes:
            axis.enableAutoSIPrefix(False)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.box.sigResized.connect(self._refit)
        PlotView.set_theme(self, theme)

    @property
    def _axes(self) -> tuple[_Axis, _Axis]:
        return self.getPlotItem().getAxis("bottom"), self.getPlotItem().getAxis("left")

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(theme.panel)
        for axis in self._axes:
            axis.setStyle(tickFont=theme.font(11), tickLength=3, tickTextOffset=3, tickAlpha=255)
            axis.setPen(theme.colour("faint"))
            axis.setTextPen(theme.colour("muted"))
        self._label_axes()
        for layer in self.layers.values():
            layer.show(layer.marks, theme)
        if theme.scale != self.shown.scale and self.layers:
            self._refit()

    def show_marks(self, name: str, marks: Sequence[Mark], still: bool = False) -> None:
        if name not in self.layers:
            self.layers[name] = Layer(self.box, len(self.layers), still)
            self.layers[name].set_bounds(rectangle(self.shown.view))
        if marks or self.layers[name].marks:
            self.viewport().update()
        self.layers[name].show(marks, self.theme)

    def show_view(self, view: View, equal_scales: bool = False) -> None:
        self._wanted, self._equal_scales = view, equal_scales
        self._refit()

    def show_axes(self, titles: tuple[str, str], ticks: tuple[Ticks, Ticks] = (None, None)) -> None:
        if ticks[1] is not None:
            ticks = ticks[0], [(at, shortened(text, LONGEST_NAME)) for at, text in ticks[1]]
        if ticks != self._ticks:
            for axis, marks in zip(self._axes, ticks, strict=True):
                axis.setTicks(None if marks is None else [list(marks)])
        if (titles, ticks) != (self._titles, self._ticks):
            self._titles, self._ticks = titles, ticks
            self._label_axes()

    def set_bare(self, bare: bool) -> None:
        self._bare = bare
        for side, own in zip(("left", "bottom"), self._own_axes, strict=True):
            if self.getPlotItem().getAxis(side).isVisible() != (shown := own and not bare):
                self.getPlotItem().showAxis(side, shown)
                self.viewport().update()

    def share_axes(self, left: bool, bottom: bool) -> None:
        """Which axes it draws itself. A neighbour in a grid draws the others."""
        self._own_axes = left, bottom
        self.set_bare(self._bare)

    @property
    def axis_room(self) -> tuple[int, int]:
        """The width of the left axis and the height of the bottom one, where they are drawn."""
        bottom, left = self._axes
        return (0, 0) if self._bare else (left.fixedWidth, bottom.fixedHeight)

    @property
    def room(self) -> tuple[float, float]:
        """For a diagram that is laid out in pixels: the plot's size before scaling."""
        scale = self.theme.scale
        return max(self.box.width() / scale, 160.0), max(self.box.height() / scale, 70.0)

    def place_at(self, position: QPointF) -> Array:
        """The data coordinates of a position in the widget."""
        corner, view = self.box.mapToScene(QPointF()), self.shown.view
        offset = np.array([position.x() - corner.x(), corner.y() - position.y()])
        return np.asarray([view.left, view.top] + offset * self.shown.pixel)

    def position_of(self, place: Sequence[float] | Array) -> QPointF:
        across, up = (np.asarray(place) - [self.shown.view.left, self.shown.view.top]) / self.shown.pixel
        return QPointF(self.box.mapToScene(QPointF()) + QPointF(across, -up))

    def _label_axes(self) -> None:
        theme, bottom = self.theme, self._axes[0]
        style = {"color": theme.muted, "font-size": f"{theme.px(12)}px"}
        for axis, title in zip(self._axes, self._titles, strict=True):
            axis.setLabel(html.escape(title[:80]), **style)
            axis.showLabel(bool(title))
            axis.resizeEvent()  # which centres the new text
        bottom.setHeight(theme.px(19 + 15 * bool(self._titles[0])))
        self._size_left_axis()
        self.viewport().update()

    def _size_left_axis(self) -> None:
        """By the data, and not by the drawn labels, whose width would feed back into the view."""
        left, wanted = self._axes[1], self._wanted
        spacing = left.tickSpacing(wanted.bottom, wanted.top, 200 * self.theme.scale)
        values = [round(edge / spacing[0][0]) * spacing[0][0] for edge in wanted[2:]] if spacing else []
        texts = left.tickStrings([*values, values[1] - spacing[0][0]], 1, spacing[0][0]) if spacing else []
        room = self.theme.px(7 * min(max([3, *map(len, texts)]) + 1, 14))
        if (ticks := self._ticks[1]) is not None:  # a name that does not fit would be left out altogether
            metrics = QFontMetrics(left.style["tickFont"])
            room = max([self.theme.px(21), *(metrics.horizontalAdvance(text) + 4 for _, text in ticks)])
        width = room + self.theme.px(6 + 15 * bool(self._titles[1]))
        if width != left.fixedWidth:
            left.setWidth(width)

    def _refit(self) -> None:
        self._size_left_axis()
        shown = Viewport.showing(self._wanted, self.box.width(), self.box.height(), self._equal_scales)
        if (shown := shown._replace(scale=self.theme.scale)) != self.shown:
            self.shown = shown
            self.box.setRange(xRange=shown.view[:2], yRange=shown.view[2:], padding=0)
            self.box.updateMatrix()
            for layer in self.layers.values():
                layer.set_bounds(rectangle(shown.view))
            self.viewport().update()
            self.viewport_changed.emit()
