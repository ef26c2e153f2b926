"""Finds, in the background, the first step at which the user's code differs from the built-in rule."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from playground.engine.worker import Worker
from playground.sandbox.difference import Difference
from playground.sandbox.user_code import code_of
from playground.ui.document import Document
from playground.ui.run_manager import RunManager
from playground.workbench.rule_checks import difference_in


class DifferenceFinder(QObject):
    """It follows the active model or, if that has no code, the first model that has some."""

    changed = Signal()

    def __init__(
        self, parent: QObject, document: Document, run_manager: RunManager, is_hidden: Callable[[], bool]
    ) -> None:
        super().__init__(parent)
        self._document, self._run_manager, self._is_hidden = document, run_manager, is_hidden
        self.found: Difference | None = None
        self.is_known = False
        self._subject: object = None
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._take)
        for signal in (run_manager.framed, document.changed, document.active_changed):
            signal.connect(self._follow)

    def _follow(self) -> None:
        scene, runs = self._document.scene, self._run_manager
        order = (self._document.active, *range(len(scene.models)))
        index = next((at for at in order if code_of(scene.models[at].learner) is not None), None)
        frame = None if index is None or runs.has_unrun_code(index) else runs.current_frame(index)
        # The step is one of the run that Restart gives, so it has no place on a run that has resumed.
        applies = frame and frame.step and not frame.ancestry.is_resumed and not self._is_hidden()
        subject = (index, frame.version) if frame and applies else None
        if subject == self._subject:
            return
        self._subject, self.found, self.is_known = subject, None, False
        self._worker.cancel()
        if subject is not None and index is not None:
            self._worker.submit(lambda _: difference_in(scene, scene.models[index]))
        self.changed.emit()

    def _take(self, found: Difference | None) -> None:
        self.found, self.is_known = found, True
        self.changed.emit()
