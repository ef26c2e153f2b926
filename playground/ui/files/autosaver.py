"""Keeps the user's work safe: saves it in the background, and archives it before it is replaced."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from playground.files.atomic import write_atomically
from playground.files.origins import is_precious, other_work_in, version_of
from playground.files.recovery import Recovery
from playground.files.scene_autosave import SceneAutosave
from playground.files.scene_file import SCENE_SUFFIX, left_out, scene_bytes
from playground.files.versions import FileVersion
from playground.limits import UserError
from playground.scene.history import Change, History, Origin, Snapshots
from playground.scene.scene import Scene
from playground.ui.files.writer import AUTOSAVE_MILLISECONDS, Save
from playground.ui.workspace import Workspace
from playground.wording import counted
from playground.workbench.registry import FIRST, workbench_of

TRAINING_MILLISECONDS = 15_000  # between saves of a model that is still training, since each slows it down
CONFLICT = (
    "Another window or program has changed that file. Use Save As: "
    "if you replace the file there, the other version goes to File > Recover."
)


def recovery_folder(home: Path, workbench: str) -> Path:
    """Each workbench has its own, so that each has a last scene."""
    return home / ("recovery" if workbench == FIRST else f"recovery-{workbench}")


class Autosaver(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._document, self._services = workspace, workspace.document, workspace.services
        self._recovery = Recovery(recovery_folder(workspace.home, workspace.workbench.key))
        self._scene_autosave = SceneAutosave(self._recovery)
        self._writer = workspace.services.writer
        self._replaced: tuple[Scene, Origin] | None = None
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self._autosave)
        self._stored: Snapshots = ()
        self._training_timer = QTimer(self, singleShot=True, interval=TRAINING_MILLISECONDS)
        self._training_timer.timeout.connect(self._schedule)
        workspace.run_manager.framed.connect(self._follow_training)
        self._document.changed.connect(self._schedule)
        self._document.view_changed.connect(self._schedule)
        self._document.replacing.connect(self._note_replacing)
        self._document.changed.connect(self._note_dropped_code)
        self._document.changed.connect(self._archive)
        workspace.run_manager.dropping_training.connect(self._note_replacing)
        workspace.run_manager.dropping_training.connect(self._archive)
        self._writer.flushing.connect(self._autosave_whole)
        workspace.services.closing.connect(self._close)
        self._schedule()

    def save(self, path: Path, may_replace: bool) -> None:
        """Save the scene.

        `may_replace` means that the user has just chosen this file, so it may be overwritten.
        """
        self._save(self._document.scene_to_save(), self._document.history.origin, may_replace, path)

    def _save(self, scene: Scene, origin: Origin, may_replace: bool, path: Path) -> None:
        def store(data: bytes) -> None:
            if (other := other_work_in(path, origin)) not in (None, data):
                if not may_replace:
                    raise UserError(CONFLICT)
                with suppress(UserError):  # a broken recovery folder has its own warning
                    self._recovery.archive(other, f"{path.stem}: as it was before it was replaced")
            write_atomically(path, data)
            # Set here rather than on the GUI thread, so that the next save already sees it.
            origin.path, origin.saved, origin.digest = path, scene, FileVersion.of(path, data).digest

        def note_saved(_: None) -> None:
            self._autosave()
            self._services.remember(path)
            self._services.file_saved.emit()
            self._services.say(f"Saved {path.name}.{left_out(scene)}")

        warning, content = f"{path.name} is not saved.", partial(scene_bytes, scene)
        save = Save(warning, content, store, note_saved, path.name, self._save_as(scene, origin))
        self._writer.keep(("file", id(origin)), save)

    def _save_as(self, scene: Scene, origin: Origin) -> Callable[[Path], None]:
        """Return a Save As function. It includes later edits if the same work is still open."""

        def save_as(path: Path) -> None:
            histories = (self._own_history, self._document.history)
            alike = (self._document.scene_to_save(each) for each in histories if each.origin is origin)
            self._save(next(alike, scene), origin, True, path)

        return save_as

    @property
    def _own_history(self) -> History:
        history: History = self._workspace.history_before_lesson or self._document.history
        return history

    def _schedule(self) -> None:
        # A running timer is not restarted, or a long drag would keep delaying the save.
        if not self._timer.isActive() and not self._writer.closed:
            self._timer.start()

    def _follow_training(self) -> None:
        snapshots = self._document.take_snapshots()
        is_stored = [id(each) for each in snapshots if each] == [id(each) for each in self._stored if each]
        if is_stored or self._workspace.history_before_lesson is not None:
            return
        if not self._workspace.run_manager.running:
            self._schedule()
        elif not self._training_timer.isActive():
            self._training_timer.start()

    def _autosave_whole(self) -> None:
        self._autosave(whole=True)

    def _autosave(self, whole: bool = False) -> None:
        self._timer.stop()
        self._training_timer.stop()
        scene, origin = self._document.scene_to_save(self._own_history), self._own_history.origin
        self._stored = scene.snapshots
        precious = partial(is_precious, scene, origin)
        save = Save(
            "Your work is not being saved in the background.",
            bytes,  # only the store knows how much of the scene must be encoded
            lambda _: self._scene_autosave.store(
                scene, _title(scene, origin), precious(), version_of(origin), whole
            ),
            copy=partial(scene_bytes, scene),
            name=_file_name(scene, origin),
            save_as=self._save_as(scene, origin),
            is_precious=precious,
        )
        self._writer.keep(("autosave", id(self)), save)

    def _note_replacing(self) -> None:
        self._replaced = self._document.scene_to_save(), self._document.history.origin

    def _note_dropped_code(self, change: Change) -> None:
        """Picking another model, or removing one, takes the user's code off the canvas."""
        before, after = (
            sum(entry.learner.user_code is not None for entry in scene.models)
            for scene in (change.before, change.after)
        )
        if after < before and self._replaced is None and not self._workspace.in_lesson:
            self._replaced = change.before, self._document.history.origin
            self._services.say("Undo brings your code back. It is also kept under File > Recover.")

    def _archive(self) -> None:
        """Archive the replaced scene.

        This waits until now, when we know whether the new scene kept the models.
        """
        if self._replaced is None:
            return
        (scene, origin), self._replaced = self._replaced, None
        precious = cache(partial(is_precious, scene, origin, scene.models == self._document.scene.models))
        save = Save(
            "The scene that was replaced is not saved. Undo brings it back.",
            lambda: scene_bytes(scene) if precious() else b"",
            lambda data: self._recovery.archive(data, _title(scene, origin)) if data else None,
            name=_file_name(scene, origin),
        )
        self._writer.keep(("archive", id(scene)), save)

    def _close(self) -> None:
        self._timer.stop()
        self._training_timer.stop()
        self._writer.submit(self._recovery.close)


def _file_name(scene: Scene, origin: Origin) -> str:
    return (
        origin.path.stem if origin.path else workbench_of(scene).sample_key(scene) or "scene"
    ) + SCENE_SUFFIX


def _title(scene: Scene, origin: Origin) -> str:
    sample = workbench_of(scene).samples.get(workbench_of(scene).sample_key(scene))
    source = "Your own" if sample is None else sample.title
    models = scene.models[0].learner.title if len(scene.models) == 1 else counted(len(scene.models), "model")
    return f"{origin.path.stem if origin.path else source}: {workbench_of(scene).describe(scene)}, {models}"
