"""The policies make as many pulls as the user has made. If they ran ahead, they would reveal secret arms."""

from PySide6.QtCore import Qt

from playground.scene.history import Change
from playground.ui.custom_widgets import CustomWidgets
from playground.ui.workspace import Workspace
from playground.workbenches.bandits.scene import BanditScene


class Contest(CustomWidgets[BanditScene]):
    def __init__(self, workspace: Workspace[BanditScene]) -> None:
        super().__init__(workspace)
        self._workspace, self._run_manager = workspace, workspace.run_manager
        self._interrupted = False  # the runs were playing, and resume when the contest is over
        workspace.document.changed.connect(self._follow)
        workspace.run_manager.state_changed.connect(self._follow_playback)
        if workspace.document.scene.hidden or workspace.document.scene.pulled:
            self._pause_at(0)
            # The runs start later, and only then can they make the pulls of a game that is under way.
            workspace.run_manager.framed.connect(self._catch_up, Qt.ConnectionType.SingleShotConnection)

    @property
    def _in_lesson(self) -> bool:
        """In a lesson, each page decides whether the runs play."""
        return self._workspace.history_before_lesson is not None

    def _catch_up(self) -> None:
        if not self._run_manager.playing and (pulled := self._workspace.document.scene.pulled):
            self._pause_at(len(pulled))

    def _follow_playback(self) -> None:
        if self._run_manager.playing or self._in_lesson:
            self._interrupted = False

    def _follow(self, change: Change) -> None:
        before, scene = change.before, change.after
        same_arms = self._workspace.workbench.same_problem(before, scene)
        restarts = change.restart or not same_arms or before.models != scene.models
        if restarts and not (scene.hidden or scene.pulled):
            if self._interrupted:
                self._run_manager.play(True)
        elif before.pulled != scene.pulled or (restarts and not self._in_lesson):
            self._pause_at(len(scene.pulled))

    def _pause_at(self, pulls: int) -> None:
        run_manager = self._run_manager
        interrupted = self._interrupted or run_manager.playing
        frames = run_manager.current_frames
        trained = min(frame.last_number if frame else 0 for frame in frames)
        run_manager.seek(min(pulls, trained))
        for _ in range(pulls - trained):
            run_manager.step(forwards=True)
        self._interrupted = interrupted
