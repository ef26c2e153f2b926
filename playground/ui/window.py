"""The main window, which only wires its parts together."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QShowEvent
from PySide6.QtWidgets import QMainWindow

from playground.engine.interpreter import INTERPRETER
from playground.engine.worker_thread import stop_threads
from playground.files.preferences import load_preferences
from playground.scene.scene import Scene
from playground.ui.files.closing import ClosingGuard
from playground.ui.files.commands import FileCommands
from playground.ui.files.last_scene import restored_page
from playground.ui.files.unsaved import UnsavedBar
from playground.ui.focus import CanvasFocus
from playground.ui.help import add_help_commands
from playground.ui.lessons.menu import Lessons
from playground.ui.menus import add_theme_commands
from playground.ui.panels.status_line import StatusLine
from playground.ui.shell import Shell
from playground.ui.theme import asset_path
from playground.ui.widgets import column, holder
from playground.ui.window_frame import WindowFrame
from playground.ui.workbench_view import WorkbenchView

USUAL_SIZE = QSize(1440, 880)


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, first: Scene | str, home: Path) -> None:
        """`first` is the scene to open, or the key of a workbench whose last scene is opened."""
        super().__init__()
        self.setObjectName("main_window")
        self.setWindowIcon(QIcon(asset_path("icon.svg")))
        self._running = False
        self.shell = shell = Shell(self, home, load_preferences(home), self._make_page)
        self._frame = frame = WindowFrame(shell)
        unsaved = UnsavedBar(shell)
        self.guard = ClosingGuard(shell, unsaved)
        self.setCentralWidget(holder(column(unsaved, frame, spacing=4)))
        self.files = FileCommands(shell)
        add_theme_commands(shell)
        self.lessons = Lessons(shell, frame)
        self.files.lesson_chosen.connect(lambda path: self.lessons.open(str(path)))
        self.files.save_instead = self.lessons.save_if_writing
        add_help_commands(shell)
        self.status = StatusLine(shell)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        shell.switch_to(*(first, None) if isinstance(first, str) else (first.workbench_key, first))
        CanvasFocus(self, lambda: shell.page.canvas_area.canvases[0])
        self.resize(self.screen().availableSize().boundedTo(USUAL_SIZE))

    def showEvent(self, event: QShowEvent) -> None:
        if not self._running:
            self._running = True
            INTERPRETER.enter()
            self.shell.page.resume()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._running and not self.guard.allows_closing():
            event.ignore()
            return
        stop_threads(self)
        if self._running:
            self._running = False
            self.shell.closing.emit()
            self.shell.store_preferences()
            self.shell.writer.close()
            for page in self.shell.pages.values():
                if page is not self.shell.page:
                    page.setParent(self)  # so that it is deleted with the window
            INTERPRETER.leave()
            self.closed.emit()

    def _make_page(self, key: str, scene: Scene | None) -> WorkbenchView:
        make = partial(WorkbenchView, self._frame, self.shell)
        if scene is not None:
            return make(scene)
        page, notice = restored_page(self.shell, key, make)
        if notice:  # after the switch to that page, which clears the status line
            QTimer.singleShot(0, self, lambda: self.shell.warn(notice))
        return page
