"""A themed pyqtgraph plot that shows named layers of marks."""

import html
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QGraphicsWidget

from algorithms.core.arrays import Array
from playground.render.axes import (
    LABEL_OFFSET,
    LONGEST_TITLE,
    MARGINS,
    TICK_FONT,
    TICK_LENGTH,
    TITLE_FONT,
    bottom_axis_height,
    bottom_ticks,
    left_axis_width,
    left_ticks,
)
from playground.render.boxes import Box
from playground.render.marks import Axes, Mark
from playground.render.plot import Framing
from playground.render.qt.style import qcolour, qfont
from playground.render.qt.surface import MEASURER
from playground.render.theme import Theme
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.ui.plots.layer import LayerItems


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
        super().__init__(plotItem=_Plot(viewBox=_Box(enableMenu=False), enableMenu=False))
        self.box = self.getPlotItem().getViewBox()
        self.box.setMouseEnabled(False, False)
        self.box.disableAutoRange()
        self.getPlotItem().hideButtons()
        self.getPlotItem().layout.setContentsMargins(*MARGINS)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        # By default each plot would repaint the window at once, in a separate pass.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # files dropped here go to the window
        self.theme, self.shown = theme, Viewport()
        self.layers: dict[str, LayerItems] = {}
        self.framing, self._own_axes = Framing(Axes(), View()), (True, True)
        self._ticked: object = None  # what the ticks were chosen for
        for axis in self._axes:
            axis.enableAutoSIPrefix(False)
            axis.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.box.sigResized.connect(self._refit)
        PlotView.set_theme(self, theme)

    @property
    def _axes(self) -> tuple[pg.AxisItem, pg.AxisItem]:
        return self.getPlotItem().getAxis("bottom"), self.getPlotItem().getAxis("left")

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(theme.panel)
        for axis in self._axes:
            axis.setStyle(
                tickFont=qfont(theme, TICK_FONT),
                tickLength=TICK_LENGTH,
                tickTextOffset=LABEL_OFFSET,
                tickAlpha=255,
            )
            axis.setPen(qcolour(theme, "faint"))
            axis.setTextPen(qcolour(theme, "muted"))
        self._label_axes()
        for layer in self.layers.values():
            layer.show(layer.marks, theme)
        self._refit()

    def show_marks(self, name: str, marks: Sequence[Mark], is_data: bool = False) -> None:
        if name not in self.layers:
            self.layers[name] = LayerItems(self.box, len(self.layers), is_data)
            self.layers[name].set_view(self.shown.view)
        if marks or self.layers[name].marks:
            self.viewport().update()
        self.layers[name].show(marks, self.theme)

    def set_framing(self, framing: Framing) -> None:
        earlier, self.framing = self.framing, framing
        if framing.axes.titles != earlier.axes.titles:
            self._label_axes()
        self._hide_unused_axes()
        self._refit()

    def share_axes(self, left: bool, bottom: bool) -> None:
        """Set which axes this plot draws. In a grid, a neighbouring plot draws the others."""
        self._own_axes = left, bottom
        self._hide_unused_axes()

    @property
    def axis_room(self) -> tuple[int, int]:
        """The width of the left axis and the height of the bottom one, where they are drawn."""
        bottom, left = self._axes
        return (0, 0) if self.framing.axes.bare else (left.fixedWidth, bottom.fixedHeight)

    @property
    def room(self) -> tuple[float, float]:
        """The plot's size in pixels before scaling, for diagrams that are laid out in pixels."""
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

    def _hide_unused_axes(self) -> None:
        for side, own in zip(("left", "bottom"), self._own_axes, strict=True):
            if self.getPlotItem().getAxis(side).isVisible() != (shown := own and not self.framing.axes.bare):
                self.getPlotItem().showAxis(side, shown)
                self.viewport().update()

    def _label_axes(self) -> None:
        theme, axes = self.theme, self.framing.axes
        style = {"color": theme.muted, "font-size": f"{theme.px(TITLE_FONT)}px"}
        for axis, title in zip(self._axes, axes.titles, strict=True):
            axis.setLabel(html.escape(title[:LONGEST_TITLE]), **style)
            axis.showLabel(bool(title))
            axis.resizeEvent()  # which centres the new text
        self._axes[0].setHeight(bottom_axis_height(axes, theme))
        self.viewport().update()

    def _refit(self) -> None:
        (axes, view, equal_scales), theme, left = self.framing, self.theme, self._axes[1]
        if (width := left_axis_width(axes, view, theme, MEASURER)) != left.fixedWidth:
            left.setWidth(width)
        box = Box(0, 0, self.box.width(), self.box.height())
        shown = Viewport.showing(view, box.width, box.height, equal_scales)._replace(scale=theme.scale)
        if (shown, axes) != self._ticked:
            self._ticked = shown, axes
            for axis, find in zip(self._axes, (bottom_ticks, left_ticks), strict=True):
                ticks = () if axes.bare else find(axes, shown.view, box, theme, MEASURER)
                axis.setTicks([[(tick.value, tick.label) for tick in ticks]])
            self.viewport().update()
        if shown != self.shown:
            self.shown = shown
            self.box.setRange(xRange=shown.view[:2], yRange=shown.view[2:], padding=0)
            self.box.updateMatrix()
            for layer in self.layers.values():
                layer.set_view(shown.view)
            self.viewport_changed.emit()
