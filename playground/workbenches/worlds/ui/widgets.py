"""Pasting a world as text."""

from PySide6.QtCore import QMimeData

from playground.ui.custom_widgets import CustomWidgets
from playground.workbenches.worlds import edits
from playground.workbenches.worlds.graphs.text import with_graph_text
from playground.workbenches.worlds.scene import WorldScene


class WorldWidgets(CustomWidgets[WorldScene]):
    def paste(self, data: QMimeData, open_tab: str | None) -> bool:
        if data.hasUrls() or not data.hasText():
            return False
        self.open_text(data.text())
        return True

    def open_text(self, text: str) -> None:
        is_graph = self.document.scene.graph is not None and "," in text
        read = with_graph_text if is_graph else edits.with_rows
        self.document.apply("Paste", lambda scene: read(scene, text))
