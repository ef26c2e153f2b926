"""Judging the page in view, off the GUI thread."""

from collections.abc import Callable
from functools import cache, partial

from PySide6.QtCore import QObject, Signal

from playground.engine.worker import Worker
from playground.lessons import judging
from playground.lessons.challenges import Check, is_solved
from playground.lessons.code_cases import Case, marking_cases, starter_text, visible_cases
from playground.lessons.code_checks import check_code
from playground.lessons.lesson import Page
from playground.sandbox.user_code import code_of
from playground.scene.scene import Scene
from playground.ui.lessons.page_work import PageWork
from playground.ui.shell import Shell


def _code_checks(page: Page, text: str, cases: Callable[[], list[Case]]) -> list[Check]:
    try:
        return [Check(each.sentence, not each.problem) for each in check_code(page, text, cases())]
    except ValueError as error:
        return [Check(f"The code cannot be checked. {error}", False)]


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
        self.code_checks: list[Check] = []
        self._checked_code: object = None
        self._cases: Callable[[], list[Case]] | None = None  # of the page in view, made once
        self._code = Worker(self)
        self._code.succeeded.connect(self._take_code_checks)
        for worker in (self._challenge, self._number, self._code):
            worker.failed.connect(shell.warn)

    def forget(self) -> None:
        self.checks, self._asked = [], (None, False)
        self._challenge.cancel()
        self._number.cancel()
        self.code_checks, self._checked_code, self._cases = [], None, None
        self._code.cancel()

    def follow_code(self, state: PageWork, is_reviewing: bool) -> None:
        """Check the code once it has been run. A student gets the visible cases, and the marker gets all."""
        page, text = state.page, code_of(state.own_scene.models[0].learner) or ""
        is_unrun = self._shell.run_manager.has_unrun_code(0)
        if (text, is_unrun) == self._checked_code:
            return
        is_first, self._checked_code = self._checked_code is None, (text, is_unrun)
        self._code.cancel()
        if not is_first:
            state.update(code_passes=False)
        if text == starter_text(page) and not is_unrun:
            self.code_checks = [Check("Write your code on the right, and run it to have it checked.", None)]
        elif is_unrun:  # what was wrong stays in view while the student corrects it
            earlier = [each for each in self.code_checks if each.met is False]
            self.code_checks = [*earlier, Check("Run your code to have it checked.", None)]
        else:
            self.code_checks = [Check("Checking your code…", None)]
            cases = self._cases = self._cases or cache(
                partial(marking_cases if is_reviewing else visible_cases, page)
            )
            self._code.submit(lambda _: (state, _code_checks(page, text, cases)))
        self.judged.emit()

    def _take_code_checks(self, found: tuple[PageWork, list[Check]]) -> None:
        state, self.code_checks = found
        state.update(code_passes=is_solved(self.code_checks))
        self.judged.emit()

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
