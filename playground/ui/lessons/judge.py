"""Judging the page in view, off the GUI thread."""

from PySide6.QtCore import QObject, Signal

from playground.engine.worker import Worker
from playground.lessons import judging
from playground.lessons.challenges import Check, is_solved
from playground.scene.scene import Scene
from playground.ui.lessons.page_work import PageWork
from playground.ui.shell import Shell


class Judge(QObject):
    judged = Signal()  # the checks or the page's work have changed

    def __init__(self, parent: QObject, shell: Shell) -> None:
        super().__init__(parent)
        self._shell = shell
        self.checks: list[Check] = []
        self._asked: tuple[object, bool] = None, False  # about what, and whether its run had ended
        self._challenge, self._number = Worker(self), Worker(self)
        self._challenge.succeeded.connect(self._take_checks)
        self._number.succeeded.connect(self._take_number)
        for worker in (self._challenge, self._number):
            worker.failed.connect(shell.warn)

    def forget(self) -> None:
        self.checks, self._asked = [], (None, False)
        self._challenge.cancel()
        self._number.cancel()

    def follow(self, state: PageWork, at_once: bool) -> None:
        """Judge the page again if it has changed.

        Unless `at_once` is set, the verdict waits until the visible run has ended, so that it does not give
        the result away.
        """
        page, scene, work = state.page, state.own_scene, state.work
        frame = self._shell.run_manager.current_frame()
        ended = frame is not None and (frame.finished or frame.step is None)
        at_rest = at_once or ended or work.committed or work.solved
        subject = scene.judged, scene.snapshot_of(work.model), work.model, work.committed
        if subject == self._asked[0] and at_rest <= self._asked[1]:
            return
        self._asked = subject, at_rest

        def judge(_: object) -> tuple[PageWork, Scene, list[Check], bool]:
            trained = judging.with_result(scene, work.model) if at_rest else scene
            return (
                state,
                trained,
                judging.student_checks(page, trained, work.model, at_rest, work.committed),
                at_rest,
            )

        self._challenge.submit(judge)

    def check_number(self, state: PageWork) -> None:
        self._number.submit(lambda _: (state, judging.right_number(state.page)))

    def _take_checks(self, found: tuple[PageWork, Scene, list[Check], bool]) -> None:
        state, judged, self.checks, at_rest = found
        if not state.own_scene.snapshots:  # the hand-in needs the model that the verdict is about
            state.follow_training(judged.snapshots)
        if (solved := at_rest and is_solved(self.checks)) != state.work.solved:
            state.update(solved=solved, scene=state.own_scene if solved else state.work.scene)
        self.judged.emit()

    def _take_number(self, found: tuple[PageWork, float | None]) -> None:
        state, right = found
        if right is not None and state.work.number is not None:
            state.update(number_is_right=judging.is_right(state.page, state.work, right))
            self.judged.emit()
