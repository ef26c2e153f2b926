"""One canvas for each of the scene's models, all showing the same data and view."""

from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.figures.losses import MODEL_TINTS
from playground.figures.status import banner
from playground.lessons import PROGRESS_FOLDER
from playground.render.accessible import shown_sentence
from playground.render.legend import legend_entries
from playground.render.marks import Label
from playground.scene.history import Change
from playground.ui.canvas.canvas import Canvas
from playground.ui.canvas.captions import Banner, LegendBar
from playground.ui.canvas.grid import CanvasGrid
from playground.ui.canvas.markers import Markers
from playground.ui.icons import dot_icon
from playground.ui.throttle import Throttle
from playground.ui.widgets import column, plain_caption, plain_tip
from playground.ui.workspace import Annotation, Workspace, marks_for
from playground.workbench import model_edits
from playground.workbench.measures import caption
from playground.workbench.registry import workbench_of


class CanvasArea(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._document = workspace, workspace.document
        self._annotations: dict[str, Annotation] = {}
        self._empty_hints: dict[int, object] = {}
        self.hint = next(
            (tool for tool in workspace.interface.tools if tool.applies(workspace.in_view)), workspace.tool
        ).hint_for(workspace.in_view)  # until the first edit
        self._is_new_to_lessons = not (workspace.home / PROGRESS_FOLDER).is_dir()
        self.markers = Markers(workspace, lambda: self.canvases)
        self.legend_bar, self.banner = LegendBar(workspace.appearance), Banner(workspace)
        self._grid = CanvasGrid(workspace, self.markers.state)
        self._cells = self._grid.cells
        self.banner.line.addWidget(self.markers.bar)
        layout = column(self.legend_bar, self._grid, self.banner, spacing=0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._shows_trouble = False
        self._legend_throttle = Throttle(self, self._show_legend, 300)
        self._show_scene()
        self.canvases[0].viewport_changed.connect(self._viewport_changed)
        self._document.changed.connect(self._follow_edit)
        self._document.view_changed.connect(self._show_scene)
        self._document.active_changed.connect(self._show_active)
        workspace.options.changed.connect(self._show_scene)
        workspace.run_manager.framed.connect(self._show_frame)
        workspace.annotated.connect(self._annotate)
        workspace.appearance.changed.connect(self._follow_theme)
        workspace.controls_limited.connect(self._follow_limit)
        self.markers.taken.connect(self._drop_hint)

    @property
    def canvases(self) -> list[Canvas]:
        return [cell.canvas for cell in self._cells[: len(self._document.scene.models)]]

    def _follow_edit(self, change: Change) -> None:
        had_hint, self.hint = bool(self.hint), ""
        self._show_scene()
        self.markers.draw()
        if had_hint or len(change.before.models) != len(change.after.models):
            for index in range(len(change.after.models)):
                self._show_frame(index)
        if change.restart and not change.continues_gesture:
            self.legend_bar.shrink()
            self.banner.shrink()

    def _follow_limit(self, controls: object) -> None:
        if controls is not None:
            self._drop_hint()

    def _drop_hint(self) -> None:
        if self.hint:
            self.hint = ""
            self._show_banner()
            self.banner.shrink()

    def _show_scene(self) -> None:
        self._grid.arrange()
        scene, theme = self._document.scene, self._workspace.appearance.theme
        compared = len(scene.models) > 1
        for index, title in enumerate(model_edits.model_titles(scene) if compared else ()):
            button = self._cells[index].title
            if button.text() != plain_caption(title):
                button.setText(plain_caption(title))
                button.setToolTip(plain_tip(title))
                button.setIcon(dot_icon(theme, MODEL_TINTS[index]))
        for canvas in self.canvases:
            canvas.show_scene(scene, self._workspace.options.switched_on, compact=compared)
        self._grid.arrange()  # the axes may need other room now
        self.legend_bar.setVisible(self._workspace.options["key"])
        self._show_active()

    def _show_active(self) -> None:
        for index, cell in enumerate(self._cells):
            cell.title.setChecked(index == self._document.active)
        for layer, annotation in self._annotations.items():
            self._annotate(layer, annotation)
        self._show_banner()
        self._legend_throttle.request_soon()

    def _annotate(self, layer: str, annotation: Annotation) -> None:
        self._annotations[layer] = annotation
        for index, canvas in enumerate(self.canvases):
            marks = marks_for(annotation, index, self._document.active)
            if marks is not (canvas.layers[layer].marks if layer in canvas.layers else ()):
                canvas.show_marks(layer, marks)
                self._legend_throttle.request_soon()

    def _viewport_changed(self) -> None:
        self._workspace.run_manager.set_viewport(self.canvases[0].shown)
        self.markers.draw()
        for index in range(len(self._cells)):
            if self._workspace.run_manager.frame(index) is None:
                self._show_model(index)

    def _show_model(self, index: int) -> None:
        frame, canvas = self._workspace.run_manager.frame(index), self._cells[index].canvas
        if frame is None or frame.picture is None:
            scene = self._document.scene
            canvas.show_marks("model", workbench_of(scene).drawing.marks_without_model(scene, canvas.shown))
        else:
            canvas.show_marks("model", frame.picture.marks)

    def _show_frame(self, index: int) -> None:
        frame, canvas = self._workspace.run_manager.frame(index), self._cells[index].canvas
        self._show_model(index)
        # The hint is drawn on the canvas only when there is nothing to learn from, so it covers no data.
        is_blank = frame is not None and frame.step is None
        text = self._workspace.workbench.empty_hint(self._document.scene) if is_blank else ""
        if self._empty_hints.get(index) != (shown := (text, canvas.shown)):
            self._empty_hints[index] = shown
            x, y = canvas.shown.centre
            canvas.show_marks("banner", [Label(x, y, text, "muted", plate=True)] if text else [])
        # Another model has something to say only once it has ended.
        if index == self._document.active or frame is None or frame.finished or self._shows_trouble:
            self._show_banner()
        self._legend_throttle.request_soon()

    def _show_banner(self) -> None:
        """Show any model's problem, preferring the active model's. Otherwise show the active model's note."""
        scene, active = self._document.scene, self._document.active
        frames = self._workspace.run_manager.frames[: len(scene.models)]
        said = [(*banner(scene, frame), at) for at, frame in enumerate(frames) if frame is not None]
        said = [each for each in said if each[0] and (each[1] or each[2] == active)]
        text, is_trouble, at = max(
            said, key=lambda each: (each[1], each[2] == active), default=("", False, 0)
        )
        if text and not is_trouble and frames[at].step is None:  # type: ignore[union-attr]
            text = ""  # the hint is already on the canvas
        elif text and len(scene.models) > 1:
            text = f"{scene.models[at].learner.title} (model {at + 1}): {text}"
        self._shows_trouble = is_trouble
        self.banner.lesson_button.setVisible(bool(self.hint) and self._is_new_to_lessons)
        self.markers.bar.setVisible(not self.hint)  # a newcomer needs the hint more
        self.banner.say(text or self.hint, "trouble" if is_trouble else "note")

    def _show_legend(self) -> None:
        scene = self._document.scene
        marks = (m for canvas in self.canvases for layer in canvas.layers.values() for m in layer.marks)
        found = (*workbench_of(scene).drawing.legend(scene), *legend_entries(marks))
        entries = list({entry.name: entry for entry in found}.values())
        if self._workspace.options["key"]:
            self.legend_bar.show_entries(entries)
        if self._workspace.run_manager.running and not QAccessible.isActive():
            return  # nothing reads the descriptions now, and making them costs frames
        for index, canvas in enumerate(self.canvases):
            canvas.setAccessibleDescription(self._summary(index) + shown_sentence(entries))

    def _summary(self, index: int) -> str:
        """Say which model this is, on what data, and with what scores, for a screen reader."""
        scene, frame = self._document.scene, self._workspace.run_manager.frame(index)
        workbench, learner = workbench_of(scene), scene.models[index].learner
        text = f"{learner.title}, on {workbench.describe(scene)}"
        if frame is not None and frame.picture is not None:
            scores = caption(workbench.measures(scene, learner), frame.picture.readings.values)
            text += f": {scores}" if scores else ""
        return f"{text}."

    def _follow_theme(self) -> None:
        for cell in self._cells:
            cell.canvas.set_theme(self._workspace.appearance.theme)
        self._show_scene()
