"""The File menu, and whatever is dropped on or pasted into the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QFileDialog

from playground.files.origins import is_saved, opened
from playground.files.recovery import Recovered, Recovery
from playground.files.scene_autosave import read_recovered
from playground.files.scene_file import SCENE_SUFFIX
from playground.lessons import HAND_IN_SUFFIX, LESSON_SUFFIX
from playground.scene.history import Origin
from playground.scene.scene import Scene
from playground.ui.files.autosaver import recovery_folder
from playground.ui.files.recover_dialog import RecoverDialog
from playground.ui.files.save_dialog import ask_where_to_save, starting_folder
from playground.ui.shell import Shell
from playground.ui.throttle import Throttle
from playground.ui.widgets import plain_caption
from playground.workbench.registry import REGISTERED, importers, workbench_for_file

Key = QKeySequence.StandardKey


class FileCommands(QObject):
    lesson_chosen = Signal(object)  # Path

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._shell = shell
        self.save_instead: Callable[[], bool] = lambda: False  # for a panel that has a file of its own
        commands, add = shell.commands, partial(shell.commands.add, "File")
        add(
            "open",
            "Open…",
            self._ask_what_to_open,
            [Key.Open],
            "folder-open-outline",
            "Open your own data, a scene or a lesson",
        )
        self._recent = commands.menus["File"].addMenu("Open Recent")
        self._recent.aboutToShow.connect(self._list_recent)
        add("recover", "Recover…", self._offer_recovery)
        commands.separate("File")
        add("save", "Save", lambda: self._save(self._shell.document.history.origin.path), [Key.Save])
        add("save_as", "Save As…", lambda: self._save(None), [Key.SaveAs, "Ctrl+Shift+S"])
        commands.add(None, "quit", "Quit", shell.window.close, [Key.Quit, "Ctrl+Q"])
        commands.add("Edit", "copy", "Copy the Selection, or the Picture", self._copy, [Key.Copy])
        commands.add("Edit", "paste", "Paste", self._paste, [Key.Paste])
        self._title = Throttle(self, self.show_title, 200)
        shell.scene_changed.connect(self._title.request)
        shell.run_changed.connect(self._title.request)
        shell.file_saved.connect(self.show_title)

    def open(self, path: Path) -> None:
        if path.suffix.lower() in (LESSON_SUFFIX, HAND_IN_SUFFIX):
            self.lesson_chosen.emit(path)
        elif path.suffix.lower() == SCENE_SUFFIX:
            self._shell.background_task.run(
                "Opening", lambda _: opened(path), lambda origin: self._show_scene(origin.saved, origin)
            )
        else:
            workbench = workbench_for_file(path, self._shell.workspace.workbench.key)
            if workbench is not self._shell.workspace.workbench:
                self._shell.take_canvas(workbench.key)
            self._shell.page.widgets.open_file(path)

    def receive(self, data: QMimeData) -> None:
        """Open dropped or pasted data, which is a file or the text of a table."""
        files = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        if files:
            self.open(files[0])
        elif data.text().strip() and not data.hasUrls():
            self._shell.page.widgets.open_text(data.text())
        else:
            self._shell.warn("That is neither a file on this computer nor the rows of a table.")

    def show_title(self) -> None:
        origin = self._shell.document.history.origin
        edited = "" if is_saved(self._shell.document.scene_to_save(), origin) else " (edited)"
        name = "" if origin.path is None else f"{origin.path.stem.replace('[*]', '[*][*]')}{edited} – "
        self._shell.window.setWindowTitle(f"{name}ML Playground")

    def _ask_what_to_open(self) -> None:
        suffixes = dict.fromkeys(suffix for importer in importers() for suffix in importer.suffixes)
        patterns = " ".join(
            f"*{suffix}" for suffix in (SCENE_SUFFIX, LESSON_SUFFIX, HAND_IN_SUFFIX, *suffixes)
        )
        kinds = f"Scenes, lessons and data ({patterns});;All files (*)"
        if name := QFileDialog.getOpenFileName(
            self._shell.window, "Open", str(starting_folder(self._shell.workspace)), kinds
        )[0]:
            self.open(Path(name))

    def _show_scene(self, scene: Scene, origin: Origin | None = None) -> None:
        self._shell.take_canvas(scene.workbench_key).document.replace("Open", lambda _: scene, origin)
        if origin is not None and origin.path is not None:
            self._shell.remember(origin.path)

    def _save(self, own: Path | None) -> None:
        if self.save_instead():
            return
        if path := own or ask_where_to_save(self._shell.workspace, "Scene", SCENE_SUFFIX):
            self._shell.page.autosaver.save(path, may_replace=own is None)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in self._shell.preferences.recent:
            self._recent.addAction(plain_caption(f"{path.name}    {path.parent}"), partial(self.open, path))
        if not self._shell.preferences.recent:
            self._recent.addAction("Nothing yet").setEnabled(False)

    def _offer_recovery(self) -> None:
        def recover(path: Path) -> None:
            self._shell.background_task.run("Recovering", lambda _: read_recovered(path), self._show_scene)

        def earlier_work() -> list[Recovered]:
            folders = (recovery_folder(self._shell.home, entry.key) for entry in REGISTERED)
            found = [work for folder in folders for work in Recovery(folder).entries()]
            return sorted(found, key=lambda work: work.time, reverse=True)

        self._shell.writer.submit(
            earlier_work, lambda found: RecoverDialog(self._shell.window, found, recover).open()
        )

    def _copy(self) -> None:
        if not self._shell.page.widgets.copy():
            self._shell.page.exporter.copy()

    def _paste(self) -> None:
        if (data := QGuiApplication.clipboard().mimeData()) is None:
            self._shell.warn("The clipboard is empty.")
        elif not self._shell.page.widgets.paste(data, self._shell.page.drawer.current_key):
            self.receive(data)
