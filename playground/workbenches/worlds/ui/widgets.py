"""Pasting a world as text."""

from PySide6.QtCore import QMimeData

from playground.ui.custom_widgets import CustomWidgets
from playground.workbenches.worlds import edits
from playground.workbenches.worlds.scene import WorldScene


class WorldWidgets(CustomWidgets[WorldScene]):
    def paste(self, data: QMimeData, open_tab: str | None) -> bool:
        if data.hasUrls() or not data.hasText():
            return False
        self.open_text(data.text())
        return True

    def open_text(self, text: str) -> None:
        self.document.apply("Paste", lambda scene: edits.with_rows(scene, text))
