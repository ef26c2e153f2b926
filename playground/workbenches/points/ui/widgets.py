"""The clipboard, and the rings around selected points."""

from collections.abc import Mapping
from typing import ClassVar

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from playground.render.marks import Dots
from playground.ui.custom_widgets import CustomWidgets
from playground.ui.panels.editors import Editor
from playground.ui.workspace import Workspace
from playground.workbenches.points.pictures.points import point_size
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.ui.editors import PerClassEditor, TermsEditor


class PointsWidgets(CustomWidgets[PointsScene]):
    editors: ClassVar[Mapping[str, type[Editor]]] = {"per-class": PerClassEditor, "terms": TermsEditor}

    def __init__(self, workspace: Workspace[PointsScene]) -> None:
        super().__init__(workspace)
        self._shows_selection = False
        for signal in (self.document.changed, self.document.view_changed, workspace.tool_state_changed):
            signal.connect(self._show_selection)

    def copy(self) -> bool:
        if len(rows := self.workspace.tool_state.selection):
            from playground.workbenches.points.files.pasted import copied_rows

            QGuiApplication.clipboard().setText(copied_rows(self.document.scene, rows))
            self.workspace.say("The selected points are on the clipboard.")
        return bool(len(rows))

    def paste(self, data: QMimeData, open_tab: str | None) -> bool:
        if into_table := open_tab == "points" and not data.hasUrls():
            from playground.workbenches.points.ui.points_page import paste_rows

            paste_rows(self.workspace)
        return into_table

    def _show_selection(self) -> None:
        scene, rows = self.document.scene, self.workspace.tool_state.selection
        if len(rows) or self._shows_selection:
            self._shows_selection, xy = bool(len(rows)), scene.points.xy[rows]
            xy = xy[self.workspace.run_manager.viewport.thinned(xy, 8)]
            rings = [Dots(xy, "accent", point_size(len(scene.points)) + 7, "ring")] if len(rows) else []
            self.workspace.annotate_each("selection", [rings] * len(scene.models))
