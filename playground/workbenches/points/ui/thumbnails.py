"""The samples, as small pictures to click."""

from PySide6.QtCore import QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap, QShowEvent
from PySide6.QtWidgets import QGridLayout, QToolButton, QWidget

from algorithms.core.tabular import Task
from playground.render.qt.style import qcolour, qfont
from playground.render.theme import Theme
from playground.render.view import View
from playground.ui.appearance import Appearance
from playground.ui.widgets import column, control, empty_out
from playground.ui.workspace import Workspace
from playground.workbenches.points.pictures.table_marks import RAMP, target_levels
from playground.workbenches.points.samples import Sample, generate, samples_for
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import PointsSession
from playground.workbenches.points.sources import load_sample
from playground.workbenches.points.tables.columns import Column
from playground.workbenches.points.tables.table_edits import offered_table

COLUMNS = 3
SIDE = QSize(54, 54)
DENSITY = 2
LAUNCH_DELAY = 120  # milliseconds; the canvas is painted first


class SamplePicker(QWidget):
    """The sample thumbnails.

    They are hidden when a table needs the room, unless the user is browsing them.
    """

    def __init__(self, workspace: Workspace[PointsScene]) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown_sample: str | None = None
        self._thumbnails = Thumbnails(workspace.appearance)
        self._thumbnails.chosen.connect(self._load)
        self._fold = control(QToolButton(), "show_samples", "Samples", "Show or hide the samples", "link")
        self._fold.setCheckable(True)
        self._fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._fold.clicked.connect(lambda: self.refresh(workspace))
        self.setLayout(column(self._thumbnails, self._fold, spacing=7))

    def refresh(self, session: PointsSession) -> None:
        scene = session.scene
        has_columns = offered_table(scene) is not None
        if scene.recipe.sample != self._shown_sample:
            self._shown_sample = scene.recipe.sample
            self._fold.setChecked(not has_columns)
        unfolded = self._fold.isChecked() or not has_columns
        self._thumbnails.show_samples(scene.task, scene.recipe.sample)
        self._thumbnails.setVisible(unfolded)
        self._fold.setVisible(has_columns)
        if has_columns:
            self._fold.setText("Hide the samples" if unfolded else "Samples")
            self._workspace.appearance.set_icon(
                self._fold, "chevron-up" if unfolded else "chevron-right", "accent"
            )

    def _load(self, sample: Sample) -> None:
        self._shown_sample = sample.key
        self._workspace.replace(f"Load {sample.title}", lambda scene: load_sample(scene, sample.recipe))


class Thumbnails(QWidget):
    chosen = Signal(object)  # Sample

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        self._appearance = appearance
        self._built: object = None
        self._buttons: dict[str, QToolButton] = {}
        self._undrawn: list[Sample] = []
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._draw_next)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(4)

    def show_samples(self, task: Task, current: str) -> None:
        theme = self._appearance.theme
        if self._built != (task, theme):
            self._built, self._buttons = (task, theme), {}
            empty_out(self._grid)
            self._undrawn = list(samples_for(task))
            for place, sample in enumerate(samples_for(task)):
                tip = f"{sample.title}. Real data: {sample.credit}" if sample.credit else sample.title
                button = control(QToolButton(), f"sample_{sample.key}", sample.title, tip, "thumbnail")
                button.setCheckable(True)
                button.setIconSize(SIDE * theme.scale)
                button.setMinimumWidth(theme.px(SIDE.width()))  # so that a scroll bar has room
                button.clicked.connect(lambda _=False, sample=sample: self.chosen.emit(sample))
                self._grid.addWidget(button, *divmod(place, COLUMNS))
                self._buttons[sample.key] = button
            while self.isVisible() and self._undrawn:
                self._draw_next()
        for key, button in self._buttons.items():
            button.setChecked(key == current)

    def showEvent(self, event: QShowEvent) -> None:
        self._later.start(LAUNCH_DELAY)

    def _draw_next(self) -> None:
        """Draw one thumbnail at a time, so that a slow machine can show the first frame early."""
        if self._undrawn:
            sample = self._undrawn.pop(0)
            self._buttons[sample.key].setIcon(_picture(sample, self._appearance.theme))
            self._later.start(10)


def _picture(sample: Sample, theme: Theme) -> QIcon:
    points = generate(sample.recipe)
    points = points[:: 1 + 2 * (len(points) // 330)]
    view = View(-5.2, 5.2, -5.2, 5.2) if sample.shape else View.around(points.xy)
    width, height = SIDE.width(), SIDE.height()
    caption = sample.short_title or sample.title
    picture = QPixmap(SIDE * DENSITY * theme.scale)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(DENSITY * theme.scale, DENSITY * theme.scale)
        size = (height - 11,) * 2 if sample.shape else (width, height - 11)
        pixels = (points.xy - [view.left, view.top]) / [view.width, -view.height] * size + [
            (width - size[0]) / 2,
            0,
        ]
        for label in range(3):
            colour = qcolour(theme, "muted" if sample.task == "unsupervised" else label)
            painter.setPen(QPen(colour, 2.2, c=Qt.PenCapStyle.RoundCap))
            painter.drawPoints([QPointF(x, y) for x, y in pixels[points.labels == label].tolist()])
        if sample.height is not None:
            colours = RAMP[target_levels(Column("", low=-3, high=3), points.cells[:, -1])].tolist()
            for (x, y), rgb in zip(pixels.tolist(), colours, strict=True):
                painter.setPen(QPen(QColor(*rgb), 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawPoint(QPointF(x, y))
        painter.setFont(qfont(theme.scaled(1), 9.5))
        painter.setPen(qcolour(theme, "muted"))
        where = Qt.AlignmentFlag.AlignBottom if len(points) else Qt.AlignmentFlag.AlignVCenter
        painter.drawText(0, 0, width, height, where | Qt.AlignmentFlag.AlignHCenter, caption)
    return QIcon(picture)
