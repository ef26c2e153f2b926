"""Presenter mode: full screen, large text and hidden panels. It also decides which controls are visible."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from playground.ui.shell import Shell
from playground.ui.widgets import named
from playground.ui.window_frame import WindowFrame

if TYPE_CHECKING:
    from playground.ui.lessons.player import Player

FULL_WIDTH, FULL_HEIGHT = 1200, 680  # pixels that a lesson or the panels need at ordinary size
LEAST_SCALE = 1.1
PANELS = frozenset({"tools", "transport", "picker", "settings", "results", "inspectors"})


class Blank(QWidget):
    """Black over the whole window, until any key or click."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        named(self, "blank_screen", "Blank screen. Any key brings the window back.")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setGeometry(window.rect())
        self.show()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress):
            self.close()
        elif event.type() != QEvent.Type.ShortcutOverride:
            return super().event(event)
        event.accept()
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)


class Presenter(QObject):
    def __init__(self, shell: Shell, frame: WindowFrame) -> None:
        super().__init__(shell)
        self._shell, self._frame = shell, frame
        self._player: Player | None = None
        self._state_before = shell.window.windowState()
        add = shell.commands.add
        self._presenting = add(
            "Lessons", "present", "Presenter Mode", self._switch, ["F5", "F11"], checked=False
        )
        self._panels = add(
            "Lessons", "present_panels", "Panels While Presenting", self._arrange, ["O"], checked=False
        )
        self._leave = add(
            "Lessons", "stop_presenting", "Leave Presenter Mode", self._presenting.trigger, ["Esc"]
        )
        self._blank = add("Lessons", "blank_screen", "Blank the Screen", lambda: Blank(shell.window), ["B"])
        for action in (self._panels, self._leave, self._blank):
            action.setEnabled(False)
        shell.switched.connect(self._arrange)

    def follow(self, player: "Player") -> None:
        self._player = player
        player.page_shown.connect(self._arrange)

    def _switch(self) -> None:
        window, presenting = self._shell.window, self._presenting.isChecked()
        for action in (self._panels, self._leave, self._blank):
            action.setEnabled(presenting)
        if presenting:
            self._state_before = window.windowState()
            window.showFullScreen()
            self._shell.say("Esc leaves presenter mode, O brings the panels back, and B blanks the screen.")
        self._arrange()
        if not presenting:
            window.setWindowState(self._state_before)

    def _arrange(self) -> None:
        shell, player, scale = self._shell, self._player, self._shell.appearance.text_size / 100
        controls = None if player is None else player.controls
        presenting, with_panels = self._presenting.isChecked(), self._panels.isChecked()
        if presenting:
            screen = shell.window.screen().size()
            scale = max(scale, LEAST_SCALE, min(screen.width() / FULL_WIDTH, screen.height() / FULL_HEIGHT))
            if controls is None and not with_panels:
                inspector = shell.page.drawer.current_key
                controls = frozenset(
                    [
                        "tools",
                        "transport",
                        "settings",
                        "results",
                        *([f"inspector:{inspector}"] if inspector else []),
                    ]
                )
            elif controls is not None and with_panels:
                controls |= PANELS - {"inspectors"} if player is not None and player.hidden else PANELS
        shell.window.menuBar().setVisible(with_panels or not presenting)
        self._frame.rail.setVisible(controls is None)
        shell.workspace.controls_limited.emit(controls)
        self._assign_blank_key(presenting)
        shell.page.canvas_area.markers.take(
            "pen" if presenting and self._leaves_the_mouse_free(controls) else ""
        )
        if scale != shell.appearance.theme.scale:
            shell.appearance.set_scale(scale)

    def _leaves_the_mouse_free(self, controls: frozenset[str] | None) -> bool:
        """Whether a page asks for no clicks or drags, so that the presenter can circle things at once."""
        page = None if self._player is None else self._player.page
        interface = self._shell.workspace.interface
        if page is None or controls is None or "tools" in controls or page.content.challenge:
            return False
        has_own_tool = interface.lesson_tool and interface.lesson_tool(self._shell.workspace.in_view)
        return not (has_own_tool or getattr(interface.tab(page.content.inspector), "click", None))

    def _assign_blank_key(self, presenting: bool) -> None:
        """While presenting, the B key blanks the screen instead of selecting a tool."""
        commands, blank = self._shell.workspace.commands, QKeySequence("B")
        self._blank.setShortcuts([blank] if presenting else [])
        for name, keys in commands.keys.maps[0].items():
            if blank in keys:
                commands.actions[name].setShortcuts(
                    [key for key in keys if not (presenting and key == blank)]
                )
