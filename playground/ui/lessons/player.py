"""Plays a lesson: lends it the canvas, and gives the user their own scene back afterwards."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from playground.lessons.challenges import Check, Result, checks
from playground.lessons.lesson import Lesson, Page
from playground.scene.history import History
from playground.ui.arrangement import Arrangement
from playground.ui.lessons.panel import LessonPanel
from playground.ui.options import DEFAULTS
from playground.ui.panels.drawer import Drawer
from playground.ui.throttle import Throttle
from playground.ui.workspace import Workspace


class _Own(NamedTuple):
    """What the user had before the lesson."""

    history: History
    options: dict[str, bool]
    speed: float | None
    playing: bool
    inspector: str | None


class Player(QObject):
    page_shown = Signal()  # also when the lesson is left

    def __init__(self, workspace: Workspace, arrangement: Arrangement, drawer: Drawer) -> None:
        super().__init__(workspace)
        self._workspace, self._arrangement, self._drawer = workspace, arrangement, drawer
        self.lesson: Lesson | None = None
        self.index = 0
        self.hidden = False  # the result waits for a prediction
        self._chosen: int | None = None
        self._own: _Own | None = None
        self._panel: LessonPanel | None = None
        add = workspace.commands.add
        self._actions = [
            add("Lessons", "next_page", "Next Page", self.forward, ["PgDown"]),
            add("Lessons", "previous_page", "Previous Page", lambda: self.turn_to(self.index - 1), ["PgUp"]),
            add(
                "Lessons",
                "reset_page",
                "Reset This Page",
                lambda: self.turn_to(self.index),
                icon="backup-restore",
            ),
            add(
                "Lessons",
                "leave_lesson",
                "Leave the Lesson",
                self.leave,
                icon="close",
                tip="Leave the lesson and go back to your own scene",
            ),
        ]
        self._enable(False)
        self._throttle = Throttle(self, self._refresh, 100)
        workspace.conductor.framed.connect(self._follow)
        workspace.document.changed.connect(self._follow)
        workspace.opening.connect(self.leave)
        workspace.closing.connect(self._restore_options)

    @property
    def page(self) -> Page | None:
        return None if self.lesson is None else self.lesson.pages[self.index]

    @property
    def controls(self) -> frozenset[str] | None:
        if self.page is None:
            return None
        script = self.page.script
        return frozenset(
            [
                *script.controls,
                *[f"inspector:{script.inspector}"] * bool(script.inspector and not self.hidden),
            ]
        )

    def play(self, lesson: Lesson, index: int = 0) -> None:
        workspace, conductor = self._workspace, self._workspace.conductor
        if self._own is None:
            history = workspace.document.history
            self._own = _Own(
                history,
                workspace.options.values,
                conductor.speed,
                conductor.playing,
                self._drawer.current_key,
            )
            workspace.borrowed = history
        if self._panel is None:
            self._panel = LessonPanel(workspace, self.reveal)
            self._arrangement.add_left_panel(self._panel)
        self.lesson = lesson
        self._enable(True)
        self.turn_to(index)
        self._panel.show()

    def turn_to(self, index: int) -> None:
        if self.lesson is None or not 0 <= index < len(self.lesson.pages):
            return
        workspace, (script, scene) = self._workspace, self.lesson.pages[index]
        self.index, self.hidden, self._chosen = index, script.asks, None
        self._drawer.set_open(False)
        workspace.conductor.veil(self.hidden)
        workspace.conductor.set_speed(script.speed)
        workspace.conductor.play(not (script.paused or self.hidden))
        workspace.options.update({key: script.show.get(key, default) for key, default in DEFAULTS.items()})
        workspace.document.switch_to(History(scene))
        self._show()

    def reveal(self, chosen: int | None = None) -> None:
        if self.page is not None and self.hidden:
            self.hidden, self._chosen = False, chosen
            self._workspace.conductor.veil(False)
            self._workspace.conductor.play(not self.page.script.paused)
            self._workspace.conductor.restart()
            self._show()

    def forward(self) -> None:
        if self.hidden:
            self.reveal()
        elif self.lesson is not None and self.index + 1 == len(self.lesson.pages):
            self.leave()
        else:
            self.turn_to(self.index + 1)

    def leave(self) -> None:
        if (own := self._own) is None:
            return
        assert self._panel is not None
        workspace = self._workspace
        self._restore_options()
        self.lesson, self._own, self.hidden = None, None, False
        self._panel.hide()
        self._enable(False)
        workspace.conductor.veil(False)
        workspace.conductor.set_speed(own.speed)
        workspace.conductor.play(own.playing)
        workspace.document.switch_to(own.history)
        workspace.borrowed = None
        self.page_shown.emit()
        self._drawer.set_open(False)
        if own.inspector:
            self._drawer.open_page(own.inspector)

    def checks(self) -> list[Check]:
        page, document = self.page, self._workspace.document
        if page is None or page.script.challenge is None or self.hidden:
            return []
        frame, result = self._workspace.conductor.current_frame(), None
        if frame is not None and frame.finished and frame.picture is not None:
            readings = frame.picture.readings
            result = Result(readings.train_error, readings.test_error, readings.loss, frame.number)
        return checks(page.script.challenge, page.scene, document.scene, document.learner, result)

    def _show(self) -> None:
        assert self.page is not None
        script = self.page.script
        self.page_shown.emit()
        if not self.hidden and script.inspector in self._drawer.keys:
            self._drawer.open_page(script.inspector)
            if script.study is not None and hasattr(page := self._drawer.page(script.inspector), "run_with"):
                page.run_with(script.study)
        self._refresh()

    def _follow(self) -> None:
        if self.page is not None and self.page.script.challenge is not None:
            self._throttle.request()

    def _refresh(self) -> None:
        if self.lesson is not None and self._panel is not None:
            self._panel.show_page(self.lesson, self.index, self.hidden, self._chosen, self.checks())

    def _restore_options(self) -> None:
        if self._own is not None:
            self._workspace.options.update(self._own.options)

    def _enable(self, enabled: bool) -> None:
        for action in self._actions:
            action.setEnabled(enabled)
