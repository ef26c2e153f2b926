"""Showing a Chart, with its title and legend, and reporting where the mouse points in it."""

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.render.accessible import chart_sentence, marked_legend
from playground.render.boxes import Box
from playground.render.figure import chart_framing
from playground.render.legend import LINE, Legend
from playground.render.marks import Chart
from playground.render.qt.surface import MEASURER, QtSurface
from playground.render.theme import Theme
from playground.ui.appearance import Appearance
from playground.ui.plots.plot_view import PlotView
from playground.ui.terms import TermTooltipWidget, workspace_of
from playground.ui.widgets import column, named

NO_CHART = Chart("", (), bare=True)


class ChartPlot(PlotView):
    pressed = Signal(object)  # a place, in the chart's coordinates
    dragged = Signal(object)  # after `pressed`, for each move with the button held
    hovered = Signal(object)  # a place, or None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pressed.emit(self.place_at(event.position()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position())
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.dragged.emit(place)
        self.hovered.emit(place if self.shown.view.holds(place) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Caption(TermTooltipWidget):
    """A chart's title and legend, on as many lines as they need."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.legend = Legend("", (), theme)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_legend(self, legend: Legend) -> None:
        if legend != self.legend:
            self.legend = legend
            self.updateGeometry()
            self.update()

    def heightForWidth(self, width: int) -> int:
        return self.legend.height(width, MEASURER)

    def sizeHint(self) -> QSize:
        return QSize(100, self.legend.theme.px(LINE))

    def term_at(self, event: QHelpEvent) -> str:
        return self.legend.text_at(event.x(), event.y(), self.width(), MEASURER)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.legend.draw(QtSurface(painter), Box(0, 0, self.width(), self.height()))


class ChartView(QWidget):
    """`plot` has the mouse signals, and takes further layers of marks."""

    def __init__(self, appearance: Appearance, name: str, spoken: str) -> None:
        super().__init__()
        self._appearance = appearance
        theme = appearance.theme
        self.chart: Chart | None = None
        self.caption = Caption(theme)
        self.plot = named(ChartPlot(theme), name, spoken)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot.setAccessibleDescription("It is empty.")
        self.plot.setMinimumSize(90, 50)
        self.plot.set_framing(chart_framing(NO_CHART))
        for part in (self.plot, self.plot.viewport()):  # so that the request comes here
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        layout = column(self.caption, self.plot, spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        appearance.changed.connect(self._follow_theme)

    def show_chart(self, chart: Chart | None) -> None:
        if chart is self.chart:
            return
        self.chart, chart = chart, chart or NO_CHART
        entries, markers = marked_legend(chart)
        self.caption.show_legend(Legend(chart.title, entries, self.plot.theme))
        self.plot.set_framing(chart_framing(chart))
        self.plot.show_marks("chart", chart.marks)
        if markers or "markers" in self.plot.layers:
            self.plot.show_marks("markers", markers)
        self.plot.setAccessibleDescription(chart_sentence(chart, entries) if self.chart else "It is empty.")

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.chart is not None and (workspace := workspace_of(self)) is not None:
            workspace.chart_menu_asked.emit(self)

    def _follow_theme(self) -> None:
        self.plot.set_theme(self._appearance.theme)
        self.caption.show_legend(self.caption.legend._replace(theme=self._appearance.theme))
