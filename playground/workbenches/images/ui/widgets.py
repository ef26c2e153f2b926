"""Opening pictures, and the editor of a filter's weights."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import ClassVar

from PySide6.QtWidgets import QFileDialog

from playground.ui.custom_widgets import CustomWidgets
from playground.ui.files.save_dialog import starting_folder
from playground.ui.panels.editors import Editor
from playground.ui.workspace import Workspace
from playground.workbenches.images import edits
from playground.workbenches.images.files.picture_file import Picture, conversion_notes, read_picture
from playground.workbenches.images.files.reading import is_picture
from playground.workbenches.images.scene import ImagesScene
from playground.workbenches.images.ui.weights_editor import WeightsEditor


class ImagesWidgets(CustomWidgets[ImagesScene]):
    editors: ClassVar[Mapping[str, type[Editor]]] = {"weights": WeightsEditor}

    def open_file(
        self, path: Path, model: str | None = None, settings: Mapping[str, str] | None = None
    ) -> None:
        """A single picture goes on the pad. A set of pictures is shown in a preview first."""
        if is_picture(path) and model is None:
            scene = self.document.scene
            self.workspace.background_task.run(
                "Opening",
                lambda _: read_picture(path, None if scene.has_filter else scene.pictures.side),
                partial(self._put_on_pad, path),
            )
        else:
            super().open_file(path, model, settings)

    def _put_on_pad(self, path: Path, picture: Picture) -> None:
        if self.document.apply("Open picture", partial(edits.show, pixels=picture.grey)):
            self.workspace.say(" ".join(conversion_notes({path.name: picture}, len(picture.grey))))


def ask_for_folder(workspace: Workspace) -> None:
    start = str(starting_folder(workspace))
    if name := QFileDialog.getExistingDirectory(workspace.window, "Open a Folder of Class Folders", start):
        ImagesWidgets(workspace).open_file(Path(name))
