"""The preview of a file or a folder of pictures, before they replace the set."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem

from algorithms import create
from algorithms.core.arrays import Array
from playground.engine.worker import Report
from playground.ui.files.import_preview import ImportPreview, with_controls
from playground.ui.widgets import Choice, named
from playground.ui.workspace import Workspace
from playground.wording import counted, shortened
from playground.workbench import model_edits
from playground.workbench.importing import Loaded
from playground.workbenches.images.files import reading
from playground.workbenches.images.files.found import Found, Layout
from playground.workbenches.images.scene import ImagesScene

SHOWN = 40  # pictures, shared among the classes
TILE = 64
ORDERS = (("Row by row", False), ("Column by column", True))
HELD_OUT = 0.2  # the share to test on, if a file has no test pictures of its own


class PicturesDialog(ImportPreview[Loaded[ImagesScene]]):
    """It shows pictures of each class, so that the user can see whether they were read the right way."""

    def __init__(
        self,
        workspace: Workspace,
        source: Path,
        model: str | None = None,
        settings: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(workspace, source, model, settings)
        self._path = source
        self._found: Found | None = None
        self.option_titles = {
            "transpose": "Pixel order",
            "label": "Label column",
            **{option: self.option_titles[option] for option in ("header", "encoding", "decimal")},
        }
        tip = "Change this if the pictures look mirrored and turned on their side"
        self._transpose = Choice("import_transpose", "Pixel order", ORDERS, tip)
        self._transpose.on_choice(lambda _: self._convert())
        self._label = named(QLineEdit(), "import_label", "Label column", "Its name, or its number from 1")
        self._label.setPlaceholderText("Automatic")
        self._label.textChanged.connect(lambda _: self.read())
        self._choices = {"header": self.header, "encoding": self.encoding, "decimal": self.decimal}
        applicable = ("transpose", *reading.table_options(source))
        for option, control in {"transpose": self._transpose, "label": self._label, **self._choices}.items():
            self.form.addRow(self.option_titles[option], control)
            self.form.setRowVisible(control, option in applicable)
        self._gallery = named(QListWidget(), "import_preview", "Some pictures of each class")
        self._gallery.setViewMode(QListWidget.ViewMode.IconMode)
        self._gallery.setMovement(QListWidget.Movement.Static)
        self._gallery.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._gallery.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self._gallery.setIconSize(QSize(TILE, TILE))
        self._gallery.setGridSize(QSize(TILE + 16, TILE + 2 * self.fontMetrics().height()))
        self.lay_out(self._gallery)
        self.resize(980, 620)
        self.read()

    def read(self) -> None:
        self._found = None
        self._convert()

    def describe(self, converted: Loaded[ImagesScene]) -> tuple[str, Iterable[str]]:
        scene = converted.scene
        self._gallery.clear()
        for index, name in enumerate(scene.class_names):
            for at in np.flatnonzero(scene.pictures.labels == index)[: SHOWN // len(scene.class_names)]:
                QListWidgetItem(_icon(scene.pictures.pixels[at]), shortened(name, 30), self._gallery)
        size, classes = self.workspace.workbench.describe(scene), counted(len(scene.class_names), "class")
        return f"{size[0].upper()}{size[1:]}, in {classes}.", converted.notes

    def load(self, converted: Loaded[ImagesScene]) -> bool:
        scene, document = converted.scene, self.workspace.document
        pictures = scene.pictures if scene.pictures.test.any() else scene.pictures.holding_out(HELD_OUT)
        scene = replace(scene, pictures=pictures, kept=document.scene.kept)
        if not document.replace("Open", lambda _: model_edits.set_everywhere(scene, **self.settings)):
            return False
        self.workspace.set_tool_state(file_notes=with_controls(" ".join(converted.notes), {}))
        self.workspace.say(f"Opened {self.workspace.workbench.describe(scene)}.")
        return True

    def show_error(self, reason: str) -> None:
        self._gallery.clear()
        super().show_error(reason)

    def done(self, result: int) -> None:
        super().done(result)
        self._found = None

    def _convert(self) -> None:
        """Transposing reuses the pictures that were found before, since a large file is slow to read."""
        given = {option: choice.currentData() for option, choice in self._choices.items()}
        given["label"] = self._label.text().strip()
        choices = {name: value for name, value in given.items() if value}
        path, known, transpose = self._path, self._found, self._transpose.currentData()
        learner = self.named_learner or create("cnn")

        def work(report: Report) -> tuple[Found, Loaded[ImagesScene]]:
            found = known or reading.find_pictures(path, Layout(), choices, report)
            return found, reading.as_scene(found, learner, transpose)

        self.begin(work, self._show_found)

    def _show_found(self, result: tuple[Found, Loaded[ImagesScene]]) -> None:
        self._found, loaded = result
        self.show_converted(loaded)


def _icon(grey: Array) -> QIcon:
    side = len(grey)
    data = grey.tobytes()  # QImage does not copy its data, so this must outlive it
    image = QImage(data, side, side, side, QImage.Format.Format_Grayscale8)
    sharp = image.scaled(4 * TILE, 4 * TILE, mode=Qt.TransformationMode.FastTransformation)
    return QIcon(QPixmap.fromImage(sharp))
