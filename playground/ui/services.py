"""What the whole window offers to each of its pages: preferences, the status line, and writing files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from playground.engine.worker import Report
from playground.files.atomic import write_atomically
from playground.files.preferences import Preferences, preferences_bytes, write_preferences
from playground.ui.appearance import Appearance
from playground.ui.commands import Commands
from playground.ui.files.writer import Save, Writer
from playground.ui.options import Options
from playground.ui.panels.background_task import BackgroundTask

MOST_RECENT = 10


class Services(QObject):
    said = Signal(str, bool)  # a sentence for the status bar, and whether it is a warning
    file_saved = Signal()
    canvas_wanted = Signal(str)  # the user's own work is to be shown on the workbench with this key
    closing = Signal()  # the workers have stopped; saving is done on the writer's `flushing`

    def __init__(self, window: QMainWindow, home: Path, preferences: Preferences) -> None:
        super().__init__(window)
        self.window, self.home, self.preferences = window, home, preferences
        self.appearance = Appearance(window, preferences.theme, preferences.text_size)
        self.commands = Commands(window, self.appearance)
        self.options = Options(self, preferences.switches)
        self.background_task = BackgroundTask()
        self.background_task.said.connect(self.said)
        self.writer = Writer(self)
        self.writer.failed.connect(self.warn)

    def say(self, sentence: str) -> None:
        self.said.emit(sentence, False)

    def warn(self, sentence: str) -> None:
        self.said.emit(sentence, True)

    def remember(self, path: Path) -> None:
        """Add a file to the Open Recent menu."""
        preferences, path = self.preferences, path.absolute()
        preferences.recent = [path, *(other for other in preferences.recent if other != path)][:MOST_RECENT]
        self.store_preferences()

    def store_preferences(self) -> None:
        self.preferences.theme, self.preferences.switches = self.appearance.choice, self.options.values
        self.preferences.text_size = self.appearance.text_size
        content = partial(preferences_bytes, self.preferences.model_copy())
        store = partial(write_preferences, self.home)
        self.writer.keep(
            "preferences", Save("Your preferences are not saved.", content, store, is_precious=lambda: False)
        )

    def export(self, path: Path, make: Callable[[], bytes]) -> None:
        self.export_in_steps(path, "Exporting", lambda _: make(), done=0.5)

    def export_in_steps(
        self, path: Path, title: str, make: Callable[[Report], bytes], done: float = 0
    ) -> None:
        """Make a file's bytes in the background. If they cannot be written, they are kept and tried again."""

        def write(data: bytes) -> None:
            save = Save(
                f"{path.name} is not exported.",
                lambda: data,
                partial(write_atomically, path),
                lambda _: self.say(f"Exported {path.name}."),
                path.name,
                may_be_given_up=True,
            )
            self.writer.keep(path, save)

        self.background_task.run(title, make, write, done, makes_file=True)
