"""Presenter mode: full screen, large type, panels put away. It also decides which controls are visible."""

from PySide6.QtCore import QObject

from playground.ui.lessons.player import Player
from playground.ui.panels.drawer import Drawer
from playground.ui.workspace import Workspace

LARGE = 1.5
FULL_WIDTH = 1200  # pixels that a lesson or the panels need at ordinary size


class Presenter(QObject):
    def __init__(self, workspace: Workspace, player: Player, drawer: Drawer) -> None:
        super().__init__(workspace)
        self._workspace, self._player, self._drawer = workspace, player, drawer
        self._state_before = workspace.window.windowState()
        add = workspace.commands.add
        self._presenting = add(
            "Lessons", "present", "Presenter Mode", self._switch, ["F5", "F11"], checked=False
        )
        self._panels = add(
            "Lessons", "present_panels", "Panels While Presenting", self._arrange, ["O"], checked=False
        )
        self._leave = add(None, "stop_presenting", "Leave Presenter Mode", self._presenting.trigger, ["Esc"])
        for action in (self._panels, self._leave):
            action.setEnabled(False)
        player.page_shown.connect(self._arrange)

    def _switch(self) -> None:
        window, presenting = self._workspace.window, self._presenting.isChecked()
        for action in (self._panels, self._leave):
            action.setEnabled(presenting)
        window.menuBar().setVisible(not presenting)
        if presenting:
            self._state_before = window.windowState()
            window.showFullScreen()
            self._workspace.say("Esc leaves presenter mode, and O brings the panels back.")
        self._arrange()
        if not presenting:
            window.setWindowState(self._state_before)

    def _arrange(self) -> None:
        workspace, controls, scale = self._workspace, self._player.controls, 1.0
        if self._presenting.isChecked():
            scale = min(LARGE, max(1.0, workspace.window.screen().size().width() / FULL_WIDTH))
            if self._panels.isChecked():
                controls = (
                    None
                    if controls is None
                    else controls | {"tools", "picker", "settings", "results", "inspectors"}
                )
            elif controls is None:
                inspector = self._drawer.current_key
                controls, scale = (
                    frozenset(["tools", "transport", *[f"inspector:{inspector}"] * bool(inspector)]),
                    LARGE,
                )
        workspace.controls_limited.emit(controls)
        if scale != workspace.appearance.theme.scale:
            workspace.appearance.set_scale(scale)
