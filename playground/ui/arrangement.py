"""Shows a page's parts in the places that `placement` gives them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPoint, QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.ui.panels.drawer import Drawer
from playground.ui.panels.folding import Divider, Strip, fold_button
from playground.ui.panels.model_panel import ModelPanel
from playground.ui.panels.results_panel import ResultsPanel
from playground.ui.placement import GAP, THREE_COLUMNS, Wanted, place
from playground.ui.widgets import Card, column
from playground.ui.workspace import Workspace

if TYPE_CHECKING:  # few launches need it
    from playground.ui.lessons.panel import LessonPanel


class Arrangement(QWidget):
    """Positions the panels of one workbench.

    Lessons and presenter mode limit the controls by name: "data", "tools", "transport" (the playback
    controls), "results", "picker", "compare", "settings" or single ones such as "setting:k", and "inspectors"
    or single ones such as "inspector:network".
    """

    def __init__(
        self,
        workspace: Workspace,
        data: QWidget,
        tools: QWidget,
        canvas_area: QWidget,
        playback: QWidget,
        model: ModelPanel,
        results: ResultsPanel,
        drawer: Drawer,
    ) -> None:
        super().__init__()
        self._workspace, self._drawer, self._tools, self._playback = workspace, drawer, tools, playback
        # A lesson may move these panels under its text.
        self._embeddable: dict[str, ModelPanel | ResultsPanel] = {"model": model, "results": results}
        self._model = model
        self._lesson: LessonPanel | None = None
        self._controls: frozenset[str] | None = None
        self._keeps_data = False  # the user has unfolded it, although the canvas is short of room
        self._share: float | None = None
        self._placed: tuple[object, ...] = ()
        appearance, add = workspace.appearance, workspace.commands.add
        workspace.commands.separate("View")
        self._data_action = add("View", "data", "Data Panel", self._fold_data, ["Ctrl+["], checked=True)
        self._side_action = add(
            "View", "side", "Model and Results", self._fold_side, ["Ctrl+]"], checked=True
        )
        self._data_button = fold_button(appearance, self._data_action, "left")
        self._data_button.setParent(data)
        model.add_fold_buttons(*(fold_button(appearance, self._side_action, way) for way in ("right", "up")))
        self._centre, centre, divider = (
            column(tools, canvas_area, playback, margin=GAP, spacing=2),
            Card("stage"),
            Divider(),
        )
        centre.setLayout(self._centre)
        self._parts: dict[str, QWidget] = {
            "data": data,
            "data_strip": Strip(appearance, self._data_action, "Data"),
            "stage": centre,
            "divider": divider,
            "side_strip": Strip(appearance, self._side_action, "Model and results"),
            **self._embeddable,
            "drawer": drawer,
        }
        for part in self._parts.values():
            part.setParent(self)
        self.setMinimumSize(560, 440)
        divider.dragged.connect(self._divide)
        divider.reset.connect(self._divide)
        drawer.folded_changed.connect(self._follow_drawer)
        model.room_changed.connect(self._place)
        appearance.changed.connect(self._place)
        workspace.document.changed.connect(self._place)
        workspace.controls_limited.connect(self._limit)
        self._place()

    def host(self, lesson: "LessonPanel | None") -> None:
        """Show the window's lesson panel here, or release it if `lesson` is None."""
        if self._lesson is not None:
            self._lesson.removeEventFilter(self)
            self._lesson.room_changed.disconnect(self._place)
        self._lesson = lesson
        if lesson is not None:
            shown = not lesson.isHidden()
            lesson.setParent(self)
            lesson.setVisible(shown)
            lesson.installEventFilter(self)
            lesson.room_changed.connect(self._place)
        self._place()

    def eventFilter(self, lesson: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._place()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _shows(self, *prefixes: str) -> bool:
        return self._controls is None or any(name.startswith(prefixes) for name in self._controls)

    def _limit(self, controls: frozenset[str] | None) -> None:
        self._controls = controls
        self._tools.setVisible(self._shows("tools"))
        self._playback.setVisible(self._shows("transport"))
        self._place()

    def _follow_drawer(self) -> None:
        self._keeps_data &= self._drawer.is_open
        self._place()

    def _fold_data(self) -> None:
        self._keeps_data = self._data_action.isChecked()
        self._store("data", not self._keeps_data)

    def _fold_side(self) -> None:
        self._store("side", not self._side_action.isChecked())

    def _store(self, panel: str, folded: bool) -> None:
        preferences = self._workspace.preferences
        preferences.folded = [name for name in preferences.folded if name != panel] + (
            [panel] if folded else []
        )
        self._place()

    def _divide(self, x: float | None = None) -> None:
        left = self._parts["stage"].x()
        self._share = None if x is None else (x - left) / (self.width() - left - GAP)
        self._place()

    def _wanted(self) -> Wanted:
        folded, has_drawer = self._workspace.preferences.folded, self._shows("inspector")
        lesson = self._lesson is not None and not self._lesson.isHidden()
        # If a lesson's text shares a column with an inspector, leave out the model's name to save space.
        is_short = (
            self._drawer.is_open and self.width() < THREE_COLUMNS * self._workspace.appearance.theme.scale
        )
        controls = None if self._controls is None else self._controls - ({"setting:"} if is_short else set())
        return Wanted(
            lesson,
            self._shows("data"),
            controls is None or any(name.startswith(("picker", "setting", "compare")) for name in controls),
            self._shows("results"),
            has_drawer,
            has_drawer and self._drawer.is_open,
            self._drawer.is_filling,
            False if self._keeps_data else ("data" in folded and not lesson) or None,
            "side" in folded,
            len(self._workspace.document.scene.models),
            self._share,
            previews=self._workspace.interface.model_preview is not None and not lesson,
            all_settings=self._model.needs_room,
            settings_height=self._model.compact_height / self._workspace.appearance.theme.scale,
            canvas=not self._workspace.hides("canvas"),
            lesson_needs_room=self._lesson is not None and self._lesson.needs_room,
        )

    def _place(self) -> None:
        wanted, scale = self._wanted(), self._workspace.appearance.theme.scale
        if self._placed == (placed := (wanted, self.size(), scale)):
            return
        self._placed = placed
        places = {
            name: QRect(*(round(scale * length) for length in box))
            for name, box in place(self.width() / scale, self.height() / scale, wanted).items()
        }
        self._model.allow_preview(wanted.previews and not wanted.inspecting)
        under_text = {name for name in self._embeddable if wanted.lesson and name not in places}
        for name in self._embeddable:
            self._embed(name, name in under_text)
        for name, part in self._parts.items():
            if name in places:
                part.setGeometry(places[name])
            part.setVisible(name in places or (name in under_text and getattr(wanted, name)))
        if wanted.lesson and self._lesson is not None:
            # Only the player may hide it, so without a place it is moved out of sight.
            text = places.get("lesson") or self._lesson.rect().translated(QPoint(-9999, 0))
            self._lesson.place(text, places.get("lesson_footer"))
            self._drawer.raise_()  # it may stand between the text and the footer
        home = self._centre if "stage" in places else self._drawer.footer
        if home.indexOf(self._playback) < 0:
            home.addWidget(self._playback)
            self._playback.setVisible(self._shows("transport"))
        self._data_button.adjustSize()
        self._data_button.move(self._parts["data"].width() - self._data_button.width() - 7, 7)
        self._data_action.setChecked("data" in places)
        self._side_action.setChecked(not wanted.side_folded)

    def _embed(self, name: str, under_text: bool) -> None:
        panel = self._embeddable[name]
        if under_text != (panel.parent() is not self):
            if under_text and self._lesson is not None:
                self._lesson.controls.insertWidget(0 if name == "model" else -1, panel, int(name != "model"))
            else:
                panel.setParent(self)
            panel.set_embedded(under_text)
