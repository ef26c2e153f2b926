"""The list of unsaved work that can be brought back."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QListWidget, QWidget

from playground.files.recovery import Recovered
from playground.ui.dialog import Dialog
from playground.ui.widgets import STRETCH, button, column, label, named, row


class RecoverDialog(Dialog):
    def __init__(self, parent: QWidget, entries: list[Recovered], recover: Callable[[Path], object]) -> None:
        super().__init__(parent, "recover_dialog", "Recover")
        listing = named(QListWidget(), "recover_list", "Unsaved work")
        listing.addItems([f"{entry.time:%d %b %Y, %H:%M:%S}    {entry.title}" for entry in entries])
        listing.setCurrentRow(0)
        listing.setSpacing(2)

        def choose() -> None:
            recover(entries[listing.currentRow()].path)
            self.accept()

        listing.itemDoubleClicked.connect(choose)
        accept = button("Recover", "recover_accept", choose, role="primary")
        accept.setDefault(True)
        accept.setEnabled(bool(entries))
        about = (
            "Unsaved work that was cleared, replaced, or left in a window that closed. The newest is first."
        )
        buttons = row(STRETCH, button("Cancel", "recover_cancel", self.reject), accept)
        heading = label(about if entries else "There is no unsaved work to recover.", "muted", wrap=True)
        self.setLayout(column(heading, listing, buttons, margin=14, spacing=10))
        self.resize(600, 380)
