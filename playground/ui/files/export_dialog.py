"""The choice of a picture's size, panels and style, with a preview."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from playground.engine.worker import Worker
from playground.limits import UserError
from playground.render.figure import Figure, Style
from playground.render.qt.files import figure_image
from playground.typed_numbers import parse_numbers
from playground.ui.dialog import Dialog
from playground.ui.panels.number_field import TextField
from playground.ui.widgets import STRETCH, Choice, button, column, label, named, notice, row, switch

SIZES = {
    "Slide, 16:9": (1920, 1080),
    "Slide, 4:3": (1600, 1200),
    "Page width": (2100, 1200),
    "Square": (1400, 1400),
    "Small": (960, 540),
}
SIDES = (400, 4000)  # pixels
PREVIEW = QSize(560, 400)
SWITCHES = {
    "canvas": "The canvas",
    "curves": "The curves",
    "inspector": "The open inspector or study",
    "captions": "Captions, with the settings",
    "legend": "The legend",
    "for_print": "Print style, for greyscale",
}


class ExportDialog(Dialog):
    """The dialog for exporting a picture. Its choices also apply to the Export menu's other pictures."""

    style_chosen = Signal(object)
    command_chosen = Signal(str)

    def __init__(
        self, window: QWidget, style: Style, figure_maker: Callable[[Style], Callable[[], Figure] | None]
    ) -> None:
        super().__init__(window, "export_dialog", "Export a Picture")
        self._style, self._figure_maker = style, figure_maker
        self._sizes = Choice("export_size", "Size", ((name, name) for name in SIZES))
        self._sizes.setPlaceholderText("Your own")
        self._sizes.on_choice(lambda name: self._choose(size=SIZES[name]))
        self._problem = named(label(role="warning", wrap=True), "export_problem", "Problem")
        self._pixels = TextField("export_pixels", "Width and height", self._type_size, self._problem.setText)
        switches = [
            switch(text, f"export_with_{name}", partial(self._switch, name))
            for name, text in SWITCHES.items()
        ]
        for name, box in zip(SWITCHES, switches, strict=True):
            box.setChecked(getattr(style, name))
        self._preview = notice("export_preview")
        self._preview.setFixedSize(PREVIEW)
        self._buttons = [
            button(
                text,
                f"export_dialog_{name}",
                partial(self._finish, name),
                role="primary" if name == "png" else "",
            )
            for name, text in (
                ("copy", "Copy"),
                ("pdf", "Save as PDF…"),
                ("svg", "Save as SVG…"),
                ("png", "Save as PNG…"),
            )
        ]
        close = button("Close", "export_dialog_close", self.reject)
        for each in (close, *self._buttons):
            each.setAutoDefault(False)  # Enter is for the size
        size = label("SIZE", "heading"), self._sizes, self._pixels
        choices = column(*size, label("SHOW", "heading"), *switches, self._problem, STRETCH, spacing=8)
        footer = row(close, STRETCH, *self._buttons)
        self.setLayout(column(row(choices, self._preview, spacing=16), footer, margin=14, spacing=12))
        self._worker = Worker(self)
        self._worker.succeeded.connect(self._show)
        self._worker.failed.connect(self._problem.setText)
        self._choose()

    def _switch(self, name: str, on: bool) -> None:
        self._choose(**{name: on})

    def _type_size(self, text: str) -> bool:
        width, height = parse_numbers(text.lower().replace("×", " ").replace("x", " "), 2)
        if not SIDES[0] <= min(width, height) <= max(width, height) <= SIDES[1]:
            raise UserError(f"Each side must be between {SIDES[0]} and {SIDES[1]} pixels.")
        self._choose(size=(round(width), round(height)))
        return True

    def _choose(self, **values: Any) -> None:
        style = self._style = self._style._replace(**values)
        self.style_chosen.emit(style)
        self._sizes.show_value(next((name for name, size in SIZES.items() if size == style.size), ""))
        self._pixels.show_text(f"{style.size[0]} × {style.size[1]}")
        self._problem.setText("")
        self._worker.cancel()
        make = self._figure_maker(style)
        for each in self._buttons:
            each.setEnabled(make is not None)
        if make is None:
            self._preview.setText("Choose something to show.")
        else:
            self._worker.submit(lambda _: figure_image(make()))

    def _show(self, image: QImage) -> None:
        density = self.devicePixelRatioF()
        image = image.scaled(
            PREVIEW * density, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(density)
        self._preview.setPixmap(QPixmap.fromImage(image))

    def _finish(self, form: str) -> None:
        self.accept()
        self.command_chosen.emit("copy_picture" if form == "copy" else f"export_{form}")
