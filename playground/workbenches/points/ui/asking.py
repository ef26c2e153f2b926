"""The Ask me button: while it is down, the point that the model is least sure of is marked."""

from collections.abc import Callable

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from algorithms.core.data import UNLABELLED
from playground.engine.worker import Worker
from playground.ui.throttle import Throttle
from playground.ui.widgets import button, plain_caption, shares
from playground.ui.workspace import Workspace
from playground.wording import shortened
from playground.workbench.inspectors import OpenInspector
from playground.workbenches.points import edits
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.studies.labels import Options, point_to_ask, question_marks


class AskingButtons(QWidget):
    def __init__(self, workspace: Workspace[PointsScene]) -> None:
        super().__init__()
        self.setObjectName("asking")
        self._workspace = workspace
        self._choose: Callable[..., None] = lambda **_: None
        self.asked: int | None = None  # the marked point
        self._asked_about: object = None
        self._asking = button(
            "Ask me",
            "ask_me",
            lambda: self._choose(asking=self._asking.isChecked()),
            "Mark the point that the model is least sure of",
        )
        self._asking.setCheckable(True)
        self._answer = button("Reveal", "answer", self._give_answer, "Give the marked point its label")
        self.setLayout(shares((self._asking, 1), (self._answer, 1), spacing=4))
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._mark)
        self._worker.failed.connect(self._stop_asking)
        self._throttle = Throttle(self, self._ask, 150)
        workspace.run_manager.framed.connect(self._follow_frame)
        workspace.document.changed.connect(self._drop_question)
        workspace.document.active_changed.connect(self._drop_question)
        workspace.tool_state_changed.connect(self._name_answer)
        self._drop_question()

    def refresh(self, page: OpenInspector[PointsScene, Options]) -> None:
        self._choose = page.choose
        self._asking.setChecked(page.options.asking)
        self._asking.setText("Stop asking" if page.options.asking else "Ask me")
        if page.options.asking:
            self._ask()
        else:
            self._drop_question()

    def hideEvent(self, event: QHideEvent) -> None:
        self._choose(asking=False)
        self._asking.setChecked(False)
        self._drop_question()

    def _follow_frame(self) -> None:
        if self._asking.isChecked():
            self._throttle.request()

    def _ask(self) -> None:
        run, scene = self._workspace.run(), self._workspace.scene
        if run is None or self._worker.busy or not self._asking.isChecked():
            return
        if self._asked_about != (about := (run.version, run.step)):
            self._asked_about, model = about, None if run.step is None else run.step.model
            self._worker.submit(lambda _: point_to_ask(scene, model))

    def _drop_question(self) -> None:
        self._worker.cancel()
        self._asked_about, self.asked = None, None
        self._answer.setEnabled(False)
        self._workspace.annotate("question", ())

    def _mark(self, point: int) -> None:
        self.asked = point
        self._name_answer()
        self._workspace.annotate("question", question_marks(self._workspace.scene, point))
        self._follow_frame()

    def _name_answer(self) -> None:
        scene, label = self._workspace.scene, self._workspace.tool_state.current_class
        if self.asked is None:
            return
        is_hidden = bool(scene.points.hidden[self.asked])
        text = "Choose a class" if label == UNLABELLED else f"It is {shortened(scene.class_names[label], 14)}"
        self._answer.setText("Reveal" if is_hidden else plain_caption(text))
        self._answer.setEnabled(is_hidden or label != UNLABELLED)

    def _stop_asking(self, reason: str) -> None:
        self._choose(asking=False)
        self._workspace.say(reason)

    def _give_answer(self) -> None:
        workspace, point = self._workspace, self.asked
        if point is not None and workspace.scene.points.hidden[point]:
            workspace.apply("Reveal a label", lambda scene: edits.reveal_labels(scene, [point]))
        elif point is not None:
            workspace.apply("Label", lambda s: edits.relabel(s, [point], workspace.tool_state.current_class))
