"""Switching between the workbenches' pages."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal, SignalInstance
from PySide6.QtWidgets import QMainWindow

from playground.files.preferences import Preferences
from playground.scene.scene import Scene
from playground.ui.document import Document
from playground.ui.run_manager import RunManager
from playground.ui.services import Services
from playground.ui.workbench_view import WorkbenchView
from playground.ui.workspace import Workspace


class Shell(Services):
    """Shows one workbench's page at a time.

    The others keep their scenes, histories and panels, but their threads are stopped.
    """

    switched = Signal()  # another page is in view
    opening = Signal()  # the user's own work is about to take the canvas
    # These repeat the signals of the page in view.
    scene_changed = Signal()
    active_changed = Signal()
    run_changed = Signal()  # a new frame, or playing or pausing

    page: WorkbenchView

    def __init__(
        self,
        window: QMainWindow,
        home: Path,
        preferences: Preferences,
        make_page: Callable[[str, Scene | None], WorkbenchView],
    ) -> None:
        super().__init__(window, home, preferences)
        self.canvas_wanted.connect(self.take_canvas)
        self.pages: dict[str, WorkbenchView] = {}
        self._make_page = make_page

    @property
    def workspace(self) -> Workspace:
        return self.page.workspace

    @property
    def document(self) -> Document:
        return self.workspace.document

    @property
    def run_manager(self) -> RunManager:
        return self.workspace.run_manager

    def switch_to(self, key: str, first_scene: Scene | None = None) -> Workspace:
        """Show this workbench. A page that is new opens on `first_scene`, or else on its last scene."""
        left = self.page if self.pages else None
        if left is None or left is not self.pages.get(key):
            page = self.pages.get(key) or self._new_page(key, first_scene)
            self.page = page
            if left is not None:
                left.suspend()
            self.switched.emit()
            self.preferences.workbench = key
            if left is not None:
                page.resume()
                self.store_preferences()
            self.scene_changed.emit()
            self.run_changed.emit()
        return self.workspace

    def take_canvas(self, key: str) -> Workspace:
        """Leave any lesson, and show the user's own work on this workbench."""
        self.opening.emit()
        return self.switch_to(key)

    def _new_page(self, key: str, scene: Scene | None) -> WorkbenchView:
        page = self.pages[key] = self._make_page(key, scene)
        document, run_manager = page.workspace.document, page.workspace.run_manager

        def repeat(source: SignalInstance, own: SignalInstance) -> None:
            source.connect(lambda: own.emit() if page is self.page else None)

        repeat(document.changed, self.scene_changed)
        repeat(document.active_changed, self.active_changed)
        repeat(run_manager.framed, self.run_changed)
        repeat(run_manager.state_changed, self.run_changed)
        return page
