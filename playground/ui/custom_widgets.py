"""The part of a workbench that needs Qt: editors for its own settings, the clipboard, and opening files."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar, Generic

from PySide6.QtCore import QMimeData, QObject

from playground.scene.scene import S
from playground.ui.panels.editors import Editor
from playground.ui.workspace import Workspace
from playground.workbench import model_edits
from playground.workbench.importing import Loaded
from playground.workbench.registry import importer_for


class CustomWidgets(QObject, Generic[S]):
    """Everything is optional. A workbench names its subclass in `Interface.widgets`."""

    editors: ClassVar[Mapping[str, type[Editor]]] = {}  # for its own kinds of setting, or by a setting's name

    def __init__(self, workspace: Workspace[S]) -> None:
        super().__init__(workspace)
        self.workspace, self.document = workspace, workspace.document

    def copy(self) -> bool:
        """Put what is selected on the clipboard. If nothing is, the shell copies the picture."""
        return False

    def paste(self, data: QMimeData, open_tab: str | None) -> bool:
        """Whether it took the clipboard's contents. If not, they are opened as a file would be."""
        return False

    def open_text(self, text: str) -> None:
        self.workspace.warn("Text cannot be pasted onto this workbench.")

    def open_file(
        self, path: Path, model: str | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        """Read a file of data in the background, with progress and Cancel."""
        workbench = self.workspace.workbench
        learner = None if model is None else workbench.learners[model].checked({})

        def show(loaded: Loaded) -> None:
            self.workspace.opening.emit()
            scene = loaded.scene
            if self.document.replace("Open", lambda _: model_edits.set_everywhere(scene, **settings or {})):
                self.workspace.services.remember(path)
                sentences = (f"Opened {workbench.describe(scene)}", *loaded.remarks, *loaded.notes)
                self.workspace.say(
                    " ".join(f"{each[0].upper()}{each[1:].rstrip('.')}." for each in sentences)
                )

        self.workspace.background_task.run(
            "Opening", lambda report: importer_for(workbench, path).read_file(path, learner, {}, report), show
        )
