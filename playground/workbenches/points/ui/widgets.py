"""The tools, panels and pages of points."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from playground.pictures.marks import Dots
from playground.ui.canvas.scene_view import SceneView
from playground.ui.canvas.tools import Gesture, Press, Tool
from playground.ui.panels.drawer import Drawer, page_maker
from playground.ui.panels.editors import Editor
from playground.ui.workbench_widgets import Clearing, WorkbenchWidgets
from playground.workbenches.points import sources
from playground.workbenches.points.by_hand.answer import kinds_for
from playground.workbenches.points.model_settings import takes_centres
from playground.workbenches.points.pictures.points import point_size
from playground.workbenches.points.ui import by_hand, inspectors, studies, tools
from playground.workbenches.points.ui.axis_choice import AxisChoice
from playground.workbenches.points.ui.class_bar import PointClasses
from playground.workbenches.points.ui.commands import add_edit_commands
from playground.workbenches.points.ui.data_panel import DataPanel
from playground.workbenches.points.ui.document import PointsDocument, PointsWorkspace
from playground.workbenches.points.ui.editors import PerClassEditor, TermsEditor


class PointsWidgets(WorkbenchWidgets[PointsDocument]):
    document_class = PointsDocument
    tools = (*tools.TOOLS, by_hand.TOOL)
    editors: ClassVar[Mapping[str, type[Editor]]] = {"per-class": PerClassEditor, "terms": TermsEditor}
    clearing = Clearing("Remove all points", sources.clear)
    mouse_help = (
        ("Add a point", "Click"),
        ("Add one of the next class", "Shift-click"),
        ("Move a point", "Drag it"),
        ("Remove a point", "Right-click"),
        ("Zoom", "Wheel or pinch"),
        ("Pan", "Middle button"),
        ("Pick a class", "1 to 9"),
    )

    def __init__(self, workspace: PointsWorkspace) -> None:
        super().__init__(workspace)
        self._shows_selection = False
        self._controls: frozenset[str] | None = None
        workspace.controls_limited.connect(self._limit)
        self._hand = by_hand.HandControls(workspace, self.tool_state)
        for signal in (self.document.changed, self.document.view_changed, self.document.selection_changed):
            signal.connect(self._show_selection)

    def add_commands(self) -> None:
        add_edit_commands(self.workspace)
        self.workspace.commands.add("Edit", "type_point", "Type a Point", self._type_a_point, ["T"])
        self._hand.add_commands()

    def data_panel(self) -> DataPanel:
        return DataPanel(self.workspace)

    def adorn(self, canvas: SceneView) -> None:
        for axis in range(2):
            AxisChoice(self.workspace, canvas, axis, self._controls)

    def toolbar_part(self) -> PointClasses:
        return PointClasses(self.workspace)

    def view_commands(self) -> tuple[str, ...]:
        return ("snap",)

    def add_pages(self, drawer: Drawer) -> None:
        self._drawer = drawer
        drawer.add_page(
            "points",
            "Points",
            page_maker(f"{__package__}.points_page.PointsPage", self.workspace),
            group="Data",
        )
        inspectors.install(self.workspace, drawer)
        studies.install(self.workspace, drawer)
        self._hand.add_page(drawer)

    def offers(self, tool: Tool) -> bool:
        if tool is by_hand.TOOL:
            return bool(kinds_for(self.document.scene))
        if tool.key == "centre":
            return takes_centres(self.document.learner) and not self.document.scene.is_sliced
        scene = self.document.scene
        return tool.key != "relabel" or scene.task == "classification" or scene.coloured_target is not None

    def hint(self, tool: Tool) -> str:
        if tool is by_hand.TOOL:
            return self._hand.hint()
        return (
            tool.hint
            if self.document.scene.task == "classification"
            else tool.hint.replace(tools.NEXT_CLASS, "")
        )

    def reset_tools(self) -> None:
        super().reset_tools()
        self.document.choose_class(0)
        if self.document.scene.attempt is not None:
            self.workspace.commands.actions["by_hand_tool"].trigger()

    def key_action(self, key: str) -> Callable[[], object] | None:
        return self._hand.key_action(key) if self.tool is by_hand.TOOL else None

    def gesture_for(self, press: Press) -> type[Gesture[Any]]:
        if self.tool is by_hand.TOOL:
            return by_hand.RemovePart if press.is_right else by_hand.ByHand
        if self.tool.key == "point" and not press.is_right and by_hand.presses_a_handle(press):
            return by_hand.ByHand
        if press.is_right:
            return tools.Remove
        if self.tool.key == "point" and tools.centre_under(press) is not None:
            return tools.MoveCentre
        return self.tool.gesture if self.offers(self.tool) else tools.AddOrMove

    def copy(self) -> bool:
        if len(rows := self.document.selection):
            from playground.workbenches.points.files.pasted import copied_rows

            QGuiApplication.clipboard().setText(copied_rows(self.document.scene, rows))
            self.workspace.say("The selected points are on the clipboard.")
        return bool(len(rows))

    def paste(self, data: QMimeData) -> bool:
        if into_table := self._drawer.current_key == "points" and not data.hasUrls():
            from playground.workbenches.points.ui.points_page import paste_rows

            paste_rows(self.workspace)
        return into_table

    def open_text(self, text: str) -> None:
        from playground.workbenches.points.ui.import_dialog import ImportDialog  # few launches need it

        ImportDialog(self.workspace, text).open()

    def open_file(
        self, path: Path, model: str | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        from playground.workbenches.points.ui.import_dialog import ImportDialog

        ImportDialog(self.workspace, path, model, settings).open()

    def _limit(self, controls: frozenset[str] | None) -> None:
        self._controls = controls

    def _type_a_point(self) -> None:
        self._drawer.open_page("points")
        self._drawer.page("points").setFocus()

    def _show_selection(self) -> None:
        scene, rows = self.document.scene, self.document.selection
        if len(rows) or self._shows_selection:
            self._shows_selection, xy = bool(len(rows)), scene.points.xy[rows]
            xy = xy[self.workspace.run_manager.viewport.thinned(xy, 8)]
            rings = [Dots(xy, "accent", point_size(len(scene.points)) + 7, "ring")] * bool(len(rows))
            self.workspace.annotate_each("selection", [rings] * len(scene.models))
