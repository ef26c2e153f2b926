"""Plays a lesson, and keeps what the student does on each page."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from playground.lessons.formula_answers import judge_formula
from playground.lessons.lesson import Lesson, Page
from playground.lessons.progress import Progress
from playground.ui.lessons.capture import open_inspector
from playground.ui.lessons.judge import Judge
from playground.ui.lessons.own_work import OwnWork
from playground.ui.lessons.page_work import PageWork
from playground.ui.lessons.progress_saver import ProgressSaver
from playground.ui.shell import Shell
from playground.ui.window_frame import WindowFrame
from playground.workbench.registry import workbench_of

if TYPE_CHECKING:
    from playground.ui.lessons.panel import LessonPanel


class Player(QObject):
    page_shown = Signal()  # also when the lesson is left

    def __init__(self, shell: Shell, frame: WindowFrame) -> None:
        super().__init__(shell)
        self._shell, self._frame = shell, frame
        self.progress: Progress | None = None
        self.hidden = False  # the result waits for a prediction
        self.is_reviewing = False  # the work is a student's, and the lecturer is looking at it
        self.saver = ProgressSaver(shell)
        self._pages: dict[int, PageWork] = {}
        self._state: PageWork | None = None  # of the page that is on the canvas
        self._own_work: OwnWork | None = None
        self._panel: LessonPanel | None = None
        self.judge = Judge(self, shell)
        self.judge.judged.connect(self._refresh)
        shell.run_changed.connect(self._follow_run)
        shell.scene_changed.connect(self._follow_scene)
        shell.active_changed.connect(self._follow_scene)
        shell.opening.connect(self.leave)
        shell.closing.connect(lambda: self._own_work and self._own_work.restore_options())

    @property
    def lesson(self) -> Lesson | None:
        return None if self.progress is None else self.progress.lesson

    @property
    def index(self) -> int:
        return 0 if self.progress is None else self.progress.index

    @property
    def page(self) -> Page | None:
        return None if self.lesson is None else self.lesson.pages[self.index]

    @property
    def controls(self) -> frozenset[str] | None:
        if self.lesson is None or self.page is None:
            return None
        content = self.page.content
        if not content.shows_canvas:
            return frozenset({"hide:canvas"})
        controls = set(content.controls)
        if any(page.content.coding for page in self.lesson.pages):
            controls.add("hide:rule")  # on every page, since models share functions
        if content.inspector:
            controls.add(f"inspector:{content.inspector}")
        if content.coding is not None:
            controls = controls - {"picker", "compare"} | {"inspector:code"}
            if not content.coding.follows_built_in_rule:
                controls.add("hide:difference")
        elif self.is_reviewing and content.writing and not content.challenge:
            controls &= {"transport"}  # the answer needs the room
        if "scores" in controls and "results" not in controls:
            controls |= {"results", "hide:curves"}
        if self.hidden and "predict-first" in controls:
            controls = {name for name in controls if not name.startswith(("setting", "picker"))}
        if "results" in controls:
            controls.add("setting:")  # the model's name, even if none of its settings is shown
        # A study trains models of its own, so it would give the result away.
        return frozenset(name for name in controls if not (self.hidden and name.startswith("inspector")))

    def play(self, lesson: Lesson, index: int = 0) -> None:
        """Play a lesson to try it out. No progress is saved."""
        self._begin(Progress(lesson), index, is_reviewing=False)

    def resume(self, progress: Progress) -> None:
        self._begin(progress, progress.index, is_reviewing=False)
        if progress.notice and self._panel is not None:
            self._panel.show_notice(progress.notice.strip())

    def review(self, progress: Progress, index: int) -> None:
        """Show a student's work to the lecturer. Its stored verdicts are dropped and computed again."""
        for at, (work, page) in enumerate(zip(progress.work, progress.lesson.pages, strict=True)):
            opened = page.content.is_sealed and work.scene is not None
            progress.put(
                at,
                work._replace(
                    revealed=True,
                    committed=opened,
                    solved=False,
                    number_is_right=None,
                    formula_is_right=None,
                    code_passes=False,
                ),
            )
        self._begin(progress, index, is_reviewing=True)

    def start_over(self) -> None:
        if self.progress is not None:
            self.progress.start_over()
            self._begin(self.progress, 0, is_reviewing=False)

    def turn_to(self, index: int) -> None:
        if self.progress is None or self._own_work is None or not 0 <= index < len(self.progress.work):
            return
        shell, self._state, self.progress.index = self._shell, None, index
        state = self._pages[index] = self._pages.get(index) or PageWork(self.progress, index)
        content = state.page.content
        self.hidden = state.hides_result
        self._own_work.take_canvas(state.page.scene.workbench_key)
        shell.page.drawer.reset()
        shell.run_manager.set_speed(content.speed)
        self._hide_or_play()
        shell.options.reset(content.show)
        shell.document.switch_to(state.history)
        shell.document.activate(state.work.model)
        shell.page.toolbar.reset()  # the page may hide the tools, and must not be left with the eraser
        if not content.shows_canvas:
            shell.say("")  # in place of the tool's hint
        self._state = state
        state.update(seen=True)
        self._show()
        if self.is_reviewing:
            self.check_number()
            self.check_formula()

    def leave(self) -> None:
        if (own_work := self._own_work) is None:
            return
        assert self._panel is not None
        self.saver.save_now()
        self.progress = self._state = self._own_work = None
        self.hidden = self.is_reviewing = False
        self._pages = {}
        self.judge.forget()
        self._panel.hide()
        own_work.end()
        self.page_shown.emit()

    def reveal(self, chosen: int | None = None) -> None:
        if self._state is not None and self.hidden and not self._state.work.revealed:
            self._state.update(revealed=True, choice=chosen)
            document = self._shell.document
            if workbench_of(document.scene).homework.waiting_message(document.scene):
                document.apply("Let it try", workbench_of(document.scene).homework.revealed)
            self._follow_hiding()

    def answer(self, **fields: object) -> None:
        if self._state is not None:
            self._state.answer(**fields)
            self._refresh()

    def check_number(self) -> None:
        if self._state is not None and self._state.work.number is not None:
            self.judge.check_number(self._state)

    def check_formula(self) -> None:
        if (state := self._state) is None or (question := state.page.content.formula) is None:
            return
        if state.work.formula.strip() and not question.withheld:
            self.answer(formula_is_right=judge_formula(question, state.work.formula)[0])

    def open_hint(self) -> None:
        if self._state is not None:
            self.answer(hints=self._state.work.hints + 1)

    def commit(self) -> None:
        if self._state is not None:
            self._state.commit(self._shell.document)
            self._shell.run_manager.show_ends()  # the verdict is about the end of the run

    def go_on(self) -> None:
        if not self._at_end:
            self.forward()
        elif self.is_reviewing:
            self.leave()
        else:
            self.summarise(False)

    def _begin(self, progress: Progress, index: int, is_reviewing: bool) -> None:
        self._own_work = self._own_work or OwnWork(self._shell)
        if self._panel is None:
            from playground.ui.lessons.panel import LessonPanel  # few launches need it

            self._panel = LessonPanel(self._shell, self, self.go_on)
            self._frame.add_left_panel(self._panel)
        self.progress, self.is_reviewing, self._pages = progress, is_reviewing, {}
        self._panel.show_notice("")
        self.turn_to(index)
        self._panel.show()

    @property
    def _at_end(self) -> bool:
        return self.lesson is not None and self.index + 1 == len(self.lesson.pages) and not self._reveals

    @property
    def _reveals(self) -> bool:
        return self.hidden and self.page is not None and self.page.content.may_be_revealed

    def forward(self) -> None:
        if self._reveals:
            self.reveal()
        elif self._at_end:  # one click too many on a clicker must not close the lesson
            self._shell.say("This is the last page. Finish shows how you did.")
        else:
            self.turn_to(self.index + 1)

    def reset_page(self) -> None:
        if self._state is not None:
            self._state.reset(self._shell.document)
            self.turn_to(self.index)
            self._shell.say("The page has been reset. Undo brings your work back.")

    def summarise(self, to_hand_in: bool) -> None:
        if self.progress is not None:
            from playground.ui.lessons.summary import Summary

            Summary(self._shell, self, self.progress, to_hand_in).open()

    def _follow_scene(self) -> None:
        if self._state is not None and self._shell.document.history is self._state.history:
            self._state.follow(self._shell.document)
            self._follow_training()
            given, scene = self._state.page.scene, self._shell.document.scene
            if (
                self.hidden
                and workbench_of(given).homework.waiting_message(given)
                and not workbench_of(scene).homework.waiting_message(scene)
            ):
                self._state.update(revealed=True)  # the student has let the model try
            self._follow_hiding()

    def _follow_run(self) -> None:
        self._follow_training()
        self._check()

    def _follow_training(self) -> None:
        state, document = self._state, self._shell.document
        if state is None or self.progress is None or document.history is not state.history:
            return
        snapshots = document.take_snapshots()
        if state.page.content.is_judged:
            judged = document.active if state.page.content.challenge else 0
            result = self._shell.run_manager.result(judged)
            snapshots = tuple(result if at == judged else None for at in range(len(document.scene.models)))
        if state.follow_training(snapshots):
            self.saver.save_soon(self.progress)

    def _follow_hiding(self) -> None:
        assert self._state is not None
        if (hidden := self._state.hides_result) != self.hidden:
            self.hidden = hidden
            self._hide_or_play()
            self._shell.run_manager.restart()
            self._show()
        else:
            self._check()
            self._refresh()

    def _hide_or_play(self) -> None:
        assert self.page is not None
        scene = self.page.scene  # if it hides its own models, the results are the student's
        self._shell.run_manager.hide_results(
            self.hidden and not workbench_of(scene).homework.waiting_message(scene)
        )
        self._shell.run_manager.play(not (self.page.content.paused or self.hidden))

    def _show(self) -> None:
        assert self.page is not None
        self.page_shown.emit()
        if not self.hidden:
            open_inspector(self._shell, self.page.content)
        self.judge.forget()
        self._check()
        self._refresh()

    def _check(self) -> None:
        if self._state is not None and self._state.page.content.challenge is not None and not self.hidden:
            self.judge.follow(self._state, at_once=self.is_reviewing)
        if self._state is not None and self._state.page.content.coding is not None and not self.hidden:
            self.judge.follow_code(self._state, self.is_reviewing)

    def _refresh(self) -> None:
        if self.progress is not None and self._panel is not None:
            self._panel.show_page(
                self.progress, [*self.judge.checks, *self.judge.code_checks], self.is_reviewing
            )
            self.saver.save_soon(self.progress)
