"""Shows any study. It runs on a worker with progress and Cancel, and says when its results are stale."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGraphicsOpacityEffect, QProgressBar, QSizePolicy, QStackedWidget

from playground.engine.worker import Worker
from playground.ui.pages.chart_page import ChartPage
from playground.ui.pages.page_layout import PageLayout
from playground.ui.panels.form import Form
from playground.ui.widgets import button, column, keep_room_when_hidden, label, named, shares
from playground.ui.workspace import Workspace
from playground.workbench.inspectors import InspectorResult, StoredOptions, Study, StudyReport
from playground.workbench.session import InView

STALE = "Out of date: the scene has changed."
PARTIAL = "Cancelled, so these results are partial."


class StudyPage(ChartPage):
    """The page of a study. The study keeps running while the page is hidden."""

    def __init__(self, workspace: Workspace, study: Study[Any]) -> None:
        super().__init__(workspace, study, study.key)
        key, self.study = study.key, study
        self.setObjectName(f"{key}_study")
        self.report: StudyReport | None = None
        self.studied: InView[Any] | None = None
        self._run = button("Run", f"run_{key}", self._run_or_cancel, role="primary")
        self._progress = named(QProgressBar(), f"{key}_progress", "Progress")
        self._progress.setTextVisible(False)
        self._progress.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        keep_room_when_hidden(self._progress)  # so that Run does not move under the pointer
        self._state = named(label(role="warning", wrap=True), f"{key}_state", "State of the results")
        self._fading = QGraphicsOpacityEffect(self, opacity=0.35)
        self._fading.setEnabled(False)
        self.grid.setGraphicsEffect(self._fading)
        self._results = QStackedWidget()
        self._results.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._results.addWidget(self.message)
        self._results.addWidget(self.grid)
        self._buttons = Form(workspace, study.beside_run, self.opened, in_a_row=True)
        buttons = [self._run, self._buttons] if study.beside_run else [self._run]
        side = self.form, shares(*((part, 1) for part in (*buttons, self._progress)), spacing=6), self._state
        self.setLayout(
            column(PageLayout(workspace.appearance, self._results, side, self.facts_view, keeps_room=True))
        )
        self._worker = Worker(self)
        self._worker.progressed.connect(self._receive)
        self._worker.succeeded.connect(self._receive)
        self._worker.failed.connect(self._fail)
        workspace.document.changed.connect(self._follow)
        workspace.document.active_changed.connect(self._follow)
        self.charts[0].plot.box.sigResized.connect(self._follow_size)
        self._shown_room = self.room
        self._clear(study.introduction)

    @property
    def is_stale(self) -> bool:
        studied = self.studied
        return studied is not None and not self.study.still_holds(studied, self._in_view, self.report)

    def stored_options(self) -> StoredOptions:
        return self.study.to_store(self.study.resolve(self._in_view, self.options))

    def reset_options(self) -> None:
        super().reset_options()
        self._worker.cancel()
        self._clear(self.study.introduction)

    def run_with(self, stored: StoredOptions) -> None:
        self.options = self.study.options_from(stored)
        self.run()

    def run(self) -> None:
        in_view, run, viewport = self._in_view, self.study.run, self.workspace.viewport
        self.options = options = self.study.resolve(in_view, self.options)

        def work(tell: Callable[[StudyReport], None]) -> StudyReport | None:
            report = None
            for report in run(in_view, options, viewport):
                tell(report)
            return report

        self._worker.submit(work)
        self._clear("Working…", in_view)

    def follow_options(self, changed: set[str]) -> None:
        """Run the study again if its options changed, so that the results always match the options shown."""
        if self.studied is not None and changed & set(self.study.stored):
            self.run()
        else:
            self._show_report()

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    @property
    def _in_view(self) -> InView[Any]:
        return InView(self.workspace.scene, self.workspace.active)

    def _follow(self) -> None:
        if self._worker.busy and self.is_stale:
            self._cancel()
        self._show_report()

    def _follow_size(self) -> None:
        if self.report is not None and self.room != self._shown_room:
            self._show_report()

    def _show_report(self) -> None:
        if not self.isVisible():
            return
        busy, stale, report = self._worker.busy, self.is_stale, self.report
        if report is None and stale:
            self._clear(self.study.introduction)
            return
        self.options, self._shown_room = self.study.resolve(self._in_view, self.options), self.room
        self.detail, self.takes_mouse = None if stale else report, report is not None and not stale
        if report is not None and not stale:
            self.show_result(report.result(self._in_view, self.options, self.room))
        else:  # stale charts stay, faded
            self.show_result(InspectorResult(self.result.charts))
        self.form.refresh()
        self._buttons.refresh()
        done = 0.0 if report is None else report.done
        self._state.setText(STALE if stale else PARTIAL if 0 < done < 1 and not busy else "")
        self._state.setVisible(bool(self._state.text()))
        self._fading.setEnabled(stale)
        self._results.setCurrentIndex(int(report is not None))
        self._progress.setValue(round(100 * done))
        self._progress.setVisible(busy)
        self._run.setText("Cancel" if busy else "Run" if report is None else "Run again")
        self._run.setAccessibleName(self._run.text())

    def _run_or_cancel(self) -> None:
        if self._worker.busy:
            self._cancel()
            self._show_report()
        else:
            self.run()

    def _cancel(self) -> None:
        self._worker.cancel()
        if self.report is None:
            self._clear(self.study.introduction)

    def _receive(self, report: StudyReport) -> None:
        self.report = report
        self._show_report()

    def _fail(self, reason: str) -> None:
        self._clear(reason, self.studied)

    def _clear(self, message: str, studied: InView[Any] | None = None) -> None:
        self.report, self.result, self.studied = None, InspectorResult(), studied
        self.message.setText(message)
        self._show_report()
