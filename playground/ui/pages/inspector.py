"""Shows any inspector. It follows the step in view, on a worker, and only while it can be seen."""

import time
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout

from playground.engine.worker import Worker
from playground.scene.history import Change
from playground.ui.formulas import formula_image
from playground.ui.pages.chart_page import ChartPage
from playground.ui.pages.page_layout import PageLayout
from playground.ui.panels.facts_view import TypesetFormula
from playground.ui.widgets import column, holder
from playground.ui.workspace import Workspace
from playground.workbench.inspectors import Inspection, Inspector, InspectorResult, with_values
from playground.workbench.registry import workbench_of

LEAST_INTERVAL = 0.12  # seconds between updates while the run moves
REST_PER_WORK = 3  # after an update, it rests this many times as long as it worked
Computed = tuple[InspectorResult, list[TypesetFormula]]


class InspectorPage(ChartPage):
    def __init__(self, workspace: Workspace, inspector: Inspector[Any]) -> None:
        super().__init__(workspace, inspector, "inspector")
        self.setObjectName(f"{inspector.key.replace('-', '_')}_inspector")
        self.inspector = inspector
        self.inspected: Inspection[Any] | None = None  # the latest that was sent to the worker
        if inspector.charts:
            content = holder(
                column(PageLayout(workspace.appearance, self.grid, [self.form], self.facts_view))
            )
        else:
            self.grid.setParent(self)
            self.grid.hide()
            content = holder(column(self.facts_view.area, self.form, margin=4, spacing=0))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.message)
        self._stack.setCurrentIndex(self._stack.addWidget(content))
        self.form.refresh(lambda _: False)  # the controls appear with the first result
        self._memory: dict[str, Any] = {}
        self._lasting_memory: dict[str, Any] = {}
        self._has_result = False
        self._asked: object = None
        self._asked_at = self._next_at = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._follow)
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._receive)
        self._worker.failed.connect(self._fail)
        workspace.run_manager.framed.connect(self._follow)
        workspace.run_manager.state_changed.connect(self._follow)
        workspace.document.changed.connect(self._follow_edit)
        workspace.document.active_changed.connect(self._follow_model)
        workspace.state_changed.connect(self._show_controls)
        workspace.appearance.changed.connect(self.refresh)
        workspace.options.changed.connect(self.refresh)
        if inspector.uses_room:
            self.charts[0].plot.box.sigResized.connect(self.refresh)

    def refresh(self) -> None:
        self._asked, self._next_at = None, 0.0
        self._follow()

    def follow_options(self, changed: set[str]) -> None:
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._forget()

    def _show_controls(self) -> None:
        if self._has_result and self.isVisible():
            self.form.refresh()
            if self.takes_mouse:  # what is highlighted may depend on the selection
                self.highlight()

    def _follow_model(self) -> None:
        self._reset_for_edit()
        if self.isVisible():
            self._forget()
            self._follow()

    def _follow_edit(self, change: Change) -> None:
        """Discard the result after an edit.

        During a drag, a result that is one move behind is still shown.
        """
        self._reset_for_edit()
        if self.isVisible() and not change.continues_gesture:
            self._forget()

    def _reset_for_edit(self) -> None:
        defaults = {name: getattr(self.inspector.options, name) for name in self.inspector.reset_by_edits}
        self.options = with_values(self.options, defaults)

    def _forget(self) -> None:
        self._worker.cancel()
        self._timer.stop()
        self._asked, self._next_at, self._memory = None, 0.0, {}
        self.inspected, self.result, self.takes_mouse = None, InspectorResult(), False
        self.clear_canvas()

    def _follow(self) -> None:
        if not self.isVisible() or self._worker.busy:
            return
        workspace, run_manager = self.workspace, self.workspace.run_manager
        frame = run_manager.current_frame()
        if frame is None or frame.step is None:
            if frame is not None or run_manager.frame() is None:
                self._explain("" if frame is None else frame.problem)
            return
        frames = tuple(run_manager.current_frames)
        compared = tuple(each and each.step for each in frames) if self.inspector.compares else ()
        moving = run_manager.running and (not frame.finished or len(compared) > 1)
        if (asked := (frame.step, moving, id(workspace.scene), workspace.viewport, compared)) == self._asked:
            return
        if moving and (wait := self._next_at - time.perf_counter()) > 0:
            if not self._timer.isActive():
                self._timer.start(round(1000 * wait) + 1)
            return
        scene, learner, last = workspace.scene, workspace.learner, self.inspected
        if (
            last is None
            or not workbench_of(scene).same_problem(last.scene, scene)
            or last.learner is not learner
            or type(last.model) is not type(frame.step.model)
        ):
            self._memory = {}
        self._asked, self._asked_at = asked, time.perf_counter()
        self.inspected = Inspection(
            scene,
            learner,
            frame.step,
            frame.number,
            frame.before,
            workspace.viewport,
            moving,
            self.options,
            self.room,
            workspace.switches,
            workspace.active,
            frames,
            self._memory,
            self._lasting_memory,
        )
        self._compute(self.inspected)

    def _compute(self, inspection: Inspection[Any]) -> None:
        compute, theme, density = (
            self.inspector.compute,
            self.workspace.appearance.theme,
            self.devicePixelRatioF(),
        )

        def work(_: object) -> Computed:
            result = compute(inspection)
            return result, [
                TypesetFormula(
                    name, tuple(formula_image(line, theme, 16, False, density) for line in lines.split("\n"))
                )
                for name, lines in result.formulas.items()
            ]

        self._worker.submit(work)

    def _receive(self, computed: Computed) -> None:
        result, formulas = computed
        self.detail, self.takes_mouse, self._has_result = result.detail, True, True
        self._stack.setCurrentIndex(1)
        self.form.refresh()
        self.show_result(result, formulas)
        if result.unfinished:
            self._asked = None
        self._go_on()

    def _fail(self, reason: str) -> None:
        self._explain(reason)
        self._go_on()

    def _go_on(self) -> None:
        now = time.perf_counter()
        rest = min(REST_PER_WORK * (now - self._asked_at), 2)
        interval = max(LEAST_INTERVAL, self.workspace.run_manager.panel_interval)
        self._next_at = max(self._asked_at + interval, now + rest)
        self._follow()

    def _explain(self, reason: str) -> None:
        self.result, self.takes_mouse = InspectorResult(), False
        self.message.setText(reason)
        self._stack.setCurrentIndex(0)
        self.clear_canvas()
