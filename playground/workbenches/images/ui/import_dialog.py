"""The preview of a file or a folder of pictures, before they replace the set."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QProgressBar

from algorithms.core.arrays import Array
from playground.engine.worker import Report, Worker
from playground.ui.dialog import Dialog
from playground.ui.files.table_dialog import ENCODINGS, with_controls
from playground.ui.widgets import STRETCH, Choice, button, column, label, named, row, set_role
from playground.ui.workspace import Workspace
from playground.wording import counted, shortened
from playground.workbench.importing import FileChoices, Loaded
from playground.workbenches.images.files import reading
from playground.workbenches.images.files.found import Found, Layout
from playground.workbenches.images.scene import ImagesScene

SHOWN = 40  # pictures, shared among the classes
TILE = 64
OPTION_TITLES = {
    "transpose": "Pixel order",
    "label": "Label column",
    "header": "First row",
    "encoding": "Encoding",
    "decimal": "Decimal mark",
}
ORDERS = (("Row by row", False), ("Column by column", True))
HEADERS = (("Automatic", ""), ("Names", "yes"), ("Data", "no"))
DECIMAL_MARKS = (("Automatic", ""), ("Point: 1.5", "."), ("Comma: 1,5", ","))


class PicturesDialog(Dialog):
    """It shows pictures of each class, so that the user can see whether they were read the right way."""

    def __init__(
        self, workspace: Workspace, path: Path, learner: Any, load: Callable[[Loaded[ImagesScene]], bool]
    ) -> None:
        """`load` puts the pictures into the document. If it returns False, the dialog stays open."""
        super().__init__(workspace.window, "import_dialog", f"Import {path.name}")
        self._workspace, self._path, self._learner, self._load = workspace, path, learner, load
        self._found: Found | None = None
        self._loaded: Loaded[ImagesScene] | None = None
        tip = "Change this if the pictures look mirrored and turned on their side"
        self._transpose = Choice("import_transpose", "Pixel order", ORDERS, tip)
        self._label = named(QLineEdit(), "import_label", "Label column", "Its name, or its number from 1")
        self._label.setPlaceholderText("Automatic")
        self._choices = {
            option: Choice(f"import_{option}", OPTION_TITLES[option], options)
            for option, options in (
                ("header", HEADERS),
                ("encoding", (("Automatic", ""), *ENCODINGS.items())),
                ("decimal", DECIMAL_MARKS),
            )
        }
        self._gallery = named(QListWidget(), "import_preview", "Some pictures of each class")
        self._summary = named(label(wrap=True), "import_summary", "Summary")
        self._notes = named(label(role="muted", wrap=True), "import_notes", "Notes")
        self._bar = named(QProgressBar(), "import_progress", "Progress")
        self._import = button("Import", "import_accept", self._accept, role="primary")
        self._lay_out()
        self._worker = Worker(self)
        self._worker.progressed.connect(self._show_progress)
        self._worker.succeeded.connect(self._show)
        self._worker.failed.connect(self._refuse)
        self._transpose.on_choice(lambda _: self._convert())
        self._label.textChanged.connect(lambda _: self._read())
        for choice in self._choices.values():
            choice.on_choice(lambda _: self._read())
        self._read()

    def done(self, result: int) -> None:
        """The dialog is freed only by the cycle collector, and a large set should not wait for that."""
        super().done(result)
        self._found = self._loaded = None

    def _lay_out(self) -> None:
        self._gallery.setViewMode(QListWidget.ViewMode.IconMode)
        self._gallery.setMovement(QListWidget.Movement.Static)
        self._gallery.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._gallery.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self._gallery.setIconSize(QSize(TILE, TILE))
        self._gallery.setGridSize(QSize(TILE + 16, TILE + 2 * self.fontMetrics().height()))
        self._bar.setTextVisible(False)
        self._import.setDefault(True)
        form = QFormLayout()
        form.addRow(OPTION_TITLES["transpose"], self._transpose)
        applicable = reading.table_options(self._path)
        for option, control in (("label", self._label), *self._choices.items()):
            form.addRow(OPTION_TITLES[option], control)
            form.setRowVisible(control, option in applicable)
        body = row(column(form, STRETCH), self._gallery, spacing=14)
        body.setStretch(1, 1)
        buttons = row(STRETCH, button("Cancel", "import_cancel", self.reject), self._import)
        layout = column(body, self._bar, self._summary, self._notes, buttons, margin=14, spacing=10)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.resize(980, 620)

    def _read(self) -> None:
        self._found = None
        self._convert()

    def _convert(self) -> None:
        given = {option: choice.currentData() for option, choice in self._choices.items()}
        given["label"] = self._label.text().strip()
        choices = {name: value for name, value in given.items() if value}
        self._loaded = None
        self._import.setEnabled(False)
        self._tell("Reading…", "muted")
        self._bar.show()
        self._worker.submit(
            partial(_work, self._path, choices, self._found, self._learner, self._transpose.currentData())
        )

    def _show_progress(self, share: float) -> None:
        self._bar.setValue(round(100 * share))

    def _show(self, result: tuple[Found, Loaded[ImagesScene]]) -> None:
        self._found, self._loaded = result
        scene = self._loaded.scene
        self._gallery.clear()
        for index, name in enumerate(scene.class_names):
            for at in np.flatnonzero(scene.pictures.labels == index)[: SHOWN // len(scene.class_names)]:
                QListWidgetItem(_icon(scene.pictures.pixels[at]), shortened(name, 30), self._gallery)
        size, classes = self._workspace.workbench.describe(scene), counted(len(scene.class_names), "class")
        self._bar.hide()
        self._tell(f"{size[0].upper()}{size[1:]}, in {classes}.", "", self._loaded.notes)
        self._import.setEnabled(True)

    def _refuse(self, reason: str) -> None:
        self._bar.hide()
        self._gallery.clear()
        self._tell(with_controls(reason, OPTION_TITLES), "warning")

    def _tell(self, sentence: str, role: str, notes: Iterable[str] = ()) -> None:
        self._summary.setText(sentence)
        set_role(self._summary, role)
        self._notes.setText("\n".join(with_controls(note, OPTION_TITLES) for note in notes))
        self._notes.setVisible(bool(self._notes.text()))

    def _accept(self) -> None:
        assert self._loaded is not None
        self._workspace.opening.emit()
        if self._load(self._loaded):
            self._workspace.services.remember(self._path)
            self.accept()


def _work(
    path: Path, choices: FileChoices, found: Found | None, learner: Any, transpose: bool, report: Report
) -> tuple[Found, Loaded[ImagesScene]]:
    """Transposing reuses what was `found` before, since a large file takes seconds to read."""
    found = found or reading.find_pictures(path, Layout(), choices, report)
    return found, reading.as_scene(found, learner, transpose)


def _icon(grey: Array) -> QIcon:
    side = len(grey)
    data = grey.tobytes()  # QImage does not copy its data, so this must outlive it
    image = QImage(data, side, side, side, QImage.Format.Format_Grayscale8)
    sharp = image.scaled(4 * TILE, 4 * TILE, mode=Qt.TransformationMode.FastTransformation)
    return QIcon(QPixmap.fromImage(sharp))
