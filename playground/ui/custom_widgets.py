"""The part of a workbench that needs Qt: editors for its own settings, the clipboard, and opening files."""

from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import ClassVar, Generic

from PySide6.QtCore import QMimeData, QObject

from playground.limits import UserError
from playground.scene.scene import S
from playground.ui.panels.editors import Editor
from playground.ui.workspace import Workspace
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
        importer = self.workspace.workbench.importer
        if importer is not None and importer.reads_pasted_text:
            resolve_name(importer.preview)(self.workspace, text).open()
        else:
            self.workspace.warn("Text cannot be pasted onto this workbench.")

    def open_file(
        self, path: Path, model: str | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        """Show a file of data in the workbench's import preview."""
        try:
            importer = importer_for(self.workspace.workbench, path)
        except UserError as error:
            self.workspace.warn(str(error))
        else:
            resolve_name(importer.preview)(self.workspace, path, model, settings).open()
