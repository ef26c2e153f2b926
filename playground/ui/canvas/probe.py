"""Asks the model about the place under the pointer."""

from PySide6.QtCore import QObject

from algorithms.core.arrays import Array
from playground.engine.worker import Worker
from playground.render.marks import Mark
from playground.ui.workspace import Workspace
from playground.workbench.registry import painter_for


class Probe(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._place: Array | None = None
        self._outdated = False
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._show)
        workspace.hovered.connect(self._hover)
        workspace.run_manager.framed.connect(self._follow_frame)
        workspace.document.changed.connect(self._clear)

    def _hover(self, place: Array | None) -> None:
        self._place = place if self._workspace.options["probe"] else None
        if self._place is None:
            self._clear()
        self._ask()

    def _clear(self) -> None:
        self._worker.cancel()
        self._workspace.annotate("probe", ())

    def _follow_frame(self, index: int) -> None:
        if index == self._workspace.document.active:
            self._ask()

    def _ask(self) -> None:
        self._outdated = self._worker.busy
        if (place := self._place) is not None and not self._worker.busy:
            workspace, document = self._workspace, self._workspace.document
            frame, viewport = workspace.run_manager.current_frame(), workspace.run_manager.viewport
            painter = painter_for(document.scene, document.learner, viewport, workspace.options.switched_on)
            self._worker.submit(lambda _: painter.pointed(None if frame is None else frame.step, place))

    def _show(self, marks: list[Mark]) -> None:
        self._workspace.annotate("probe", marks)
        if self._outdated:
            self._ask()
