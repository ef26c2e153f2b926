"""Keeps the user's work safe: saves it in the background, and archives it before it is replaced."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from playground.engine.lane import explain
from playground.files.recovery import Recovered, Recovery
from playground.files.scene_file import read_scene, scene_bytes, write_scene
from playground.limits import UserError
from playground.pictures.wording import counted
from playground.scene import sources
from playground.scene.history import Origin
from playground.scene.scene import Scene
from playground.ui.document import Change
from playground.ui.workspace import Workspace

FOLDER = "recovery"
AUTOSAVE_MILLISECONDS = 1_000


def last_scene(home: Path) -> tuple[Scene | None, bool]:
    """The scene of the last window, if it can be read, and whether that window closed properly."""
    last = Recovery(home / FOLDER).last()
    try:
        return (None, True) if last is None else (read_scene(last.path), last.clean)
    except UserError:
        return None, True


class Keeper(QObject):
    """Writes go to one thread in order. Unlike a worker's, they are never cancelled, even by closing."""

    saved = Signal(object)  # Path
    _written = Signal(object)
    _failed = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._document = workspace, workspace.document
        self.recovery = Recovery(workspace.home / FOLDER)
        self._writer = ThreadPoolExecutor(1, "keeper")
        self._autosaving = self._closed = self._autosave_has_failed = False
        self._own: tuple[Scene, Origin] | None = None  # the last of the user's that was replaced
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self._autosave_when_free)
        self._written.connect(self._note_saved)
        self._failed.connect(workspace.warn)
        self._document.changed.connect(self._follow)
        self._document.view_changed.connect(self._schedule)
        self._document.replacing.connect(self._archive)
        workspace.closing.connect(self._close)
        self._schedule()

    def save(self, path: Path) -> None:
        scene, origin = self._document.scene, self._document.history.origin

        def write() -> None:
            write_scene(scene, path)
            origin.path, origin.saved = path, scene
            self._written.emit(path)

        self._later(write)

    def entries(self) -> list[Recovered]:
        """What can be recovered, once the writes so far are done. It waits, so call it on a worker."""
        return self._writer.submit(self.recovery.entries).result()

    def _note_saved(self, path: Path) -> None:
        self._schedule()
        self.saved.emit(path)

    def _follow(self, change: Change) -> None:
        if self._own is not None and change.after is self._own[0]:  # back from a lesson
            self._document.history.origin = self._own[1]
        self._schedule()

    def _schedule(self) -> None:
        if (
            not self._timer.isActive() and not self._closed
        ):  # not restarted, or a long stroke would put it off
            self._timer.start()

    def _autosave_when_free(self) -> None:
        if self._autosaving:
            self._schedule()
        else:
            self._autosave()

    def _autosave(self) -> None:
        borrowed = self._workspace.borrowed
        scene, origin = self._document.scene, self._document.history.origin
        if borrowed is not None:
            scene, origin = borrowed, self._own[1] if self._own else Origin()

        def write() -> None:
            try:
                self.recovery.autosave(scene_bytes(scene), _title(scene, origin), _is_precious(scene, origin))
            except UserError as error:
                if not self._autosave_has_failed:
                    self._failed.emit(f"Your work is not being saved in the background. {error}")
                self._autosave_has_failed = True
            finally:
                self._autosaving = False

        self._autosaving = True
        self._later(write)

    def _archive(self) -> None:
        if self._workspace.borrowed is not None:
            return
        scene, origin = self._own = self._document.scene, self._document.history.origin

        def write() -> None:
            if _is_precious(scene, origin):
                self.recovery.archive(scene_bytes(scene), _title(scene, origin))

        self._later(write)

    def _later(self, write: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                write()
            except Exception as error:
                self._failed.emit(explain(error))

        if not self._closed:
            self._writer.submit(guarded)

    def _close(self) -> None:
        self._timer.stop()
        self._autosave()
        self._closed = True
        self._writer.shutdown()
        self.recovery.close()


def is_saved(scene: Scene, origin: Origin) -> bool:
    saved = origin.saved
    return saved is not None and replace(saved, view=scene.view, equal_scales=scene.equal_scales) == scene


def _is_precious(scene: Scene, origin: Origin) -> bool:
    return not is_saved(scene, origin) and not sources.is_stock(scene)


def _title(scene: Scene, origin: Origin) -> str:
    sample = sources.current_sample(scene)
    source = "Table" if sample is None else "Drawn points" if sample.key == "empty" else sample.title
    models = scene.models[0].learner.title if len(scene.models) == 1 else counted(len(scene.models), "model")
    return f"{origin.path.stem if origin.path else source}: {counted(len(scene.points), 'point')}, {models}"
