"""Keeps the user's own scene and view while a lesson uses the canvas, and restores them afterwards."""

from typing import NamedTuple

from playground.ui.shell import Shell


class _Own(NamedTuple):
    """The state of the user's workbench before the lesson took it over."""

    active: int
    speed: float | None
    playing: bool
    inspector: str | None


class OwnWork:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._workbench, self._options = shell.workspace.workbench.key, shell.options.values
        self._own: _Own | None = None

    def take_canvas(self, workbench: str) -> None:
        shell = self._shell
        if shell.workspace.workbench.key != workbench:
            self._restore_scene()
            shell.switch_to(workbench)
        if self._own is None:
            run_manager = shell.run_manager
            self._own = _Own(
                shell.document.active, run_manager.speed, run_manager.playing, shell.page.drawer.current_key
            )
            shell.workspace.history_before_lesson = shell.document.history

    def restore_options(self) -> None:
        self._shell.options.reset(self._options)

    def end(self) -> None:
        self.restore_options()
        self._restore_scene()
        self._shell.switch_to(self._workbench)

    def _restore_scene(self) -> None:
        own, workspace, drawer = self._own, self._shell.workspace, self._shell.page.drawer
        if own is None or workspace.history_before_lesson is None:
            return
        workspace.run_manager.hide_results(False)
        workspace.run_manager.set_speed(own.speed)
        workspace.run_manager.play(own.playing)
        workspace.document.switch_to(workspace.history_before_lesson)
        workspace.document.activate(own.active)
        self._own = workspace.history_before_lesson = None
        drawer.reset()
        if own.inspector:
            drawer.open_page(own.inspector)
