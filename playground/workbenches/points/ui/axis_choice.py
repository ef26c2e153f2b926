"""An axis's title as a drop-down of the table's columns."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent

from playground.render.qt.style import qcolour, qfont
from playground.ui.canvas.scene_view import SceneView
from playground.ui.widgets import Choice
from playground.ui.workspace import Workspace
from playground.workbench.forms import Custom
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import change_columns
from playground.workbenches.points.tables import table_edits


def add_axis_choices(workspace: Workspace[PointsScene], canvas: SceneView, custom: Custom) -> None:
    for axis in range(2):
        AxisChoice(workspace, canvas, axis, custom)


class AxisChoice(Choice):
    """A drop-down that covers the axis title. The title is still drawn, so exported pictures have it."""

    def __init__(
        self, workspace: Workspace[PointsScene], canvas: SceneView, axis: int, custom: Custom
    ) -> None:
        side = ("horizontal", "vertical")[axis]
        super().__init__(f"{side}_axis", f"Column on the {side} axis", tip="Choose another column")
        self._workspace, self._canvas, self._axis = workspace, canvas, axis
        self._offered_by = custom.offered_by
        self._options: list[tuple[str, int]] = []
        self.setParent(canvas)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.on_choice(self._choose)
        for signal in (workspace.state_changed, canvas.viewport_changed):
            signal.connect(self._refresh)
        canvas.box.sigResized.connect(self._refresh)
        self._refresh()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 40, 480))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, size = self._workspace.appearance.theme, self.size()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), qcolour(theme, "panel"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._axis:
                painter.translate(0, size.height())
                painter.rotate(-90)
                size.transpose()
            face = QRectF(0.5, 0.5, size.width() - 1, size.height() - 1)
            painter.setPen(qcolour(theme, "accent" if self.hasFocus() or self.underMouse() else "faint"))
            painter.setBrush(qcolour(theme, "accent_wash"))
            painter.drawRoundedRect(face, 4, 4)
            painter.setFont(qfont(theme, 12))
            painter.setPen(qcolour(theme, "ink"))
            painter.drawText(face, Qt.AlignmentFlag.AlignCenter, self._title)

    @property
    def _title(self) -> str:
        return f"{self._workspace.document.scene.axis_titles[self._axis][:80]}  ▾"

    def _refresh(self) -> None:
        scene, theme = self._workspace.document.scene, self._workspace.appearance.theme
        table = table_edits.offered_table(scene)
        has_title = len(scene.models) == 1 or any(scene.axis_names)
        box, thickness = self._canvas.box.sceneBoundingRect(), theme.px(17)
        margin = box.left() if self._axis else self._canvas.height() - box.bottom()
        has_axis = margin > thickness  # side by side, only the outer canvases do
        self.setVisible(
            table is not None and self._workspace.offers(*self._offered_by) and has_title and has_axis
        )
        if table is None:
            return
        roles = table_edits.roles_of(scene)
        barred = (
            roles.label if scene.task == "classification" else None,
            None if self._axis else roles.target,
        )
        options = [(column.name, at) for at, column in enumerate(table.columns) if at not in barred]
        if options != self._options:
            self._options = options
            self.set_options(options)
        self.show_value((*roles.shown, None, None)[self._axis])
        self.setFont(qfont(theme, 12))
        length = self.fontMetrics().horizontalAdvance(self._title) + theme.px(18)
        if self._axis:
            place = QRect(0, round(box.center().y() - length / 2), thickness, length)
        else:
            place = QRect(
                round(box.center().x() - length / 2), self._canvas.height() - thickness, length, thickness
            )
        self.setFixedSize(place.size())
        self.move(place.topLeft())
        self.update()

    def _choose(self, column: int) -> None:
        def edit(scene: PointsScene) -> PointsScene:
            roles = table_edits.roles_of(scene)
            across, up = roles.across, roles.up
            if self._axis:
                across, up = (up if column == across and up in roles.inputs else across), column
            else:
                across, up = column, (across if column == up else up)
            assert across is not None
            return table_edits.show_columns(scene, across, up)

        change_columns(self._workspace, "Change axis", edit)
        self._refresh()
