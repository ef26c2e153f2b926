"""The window's main row: the workbench rail and the current page, which also shows a lesson's panel."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from playground.ui.arrangement import Arrangement
from playground.ui.panels.rail import Rail
from playground.ui.placement import GAP
from playground.ui.shell import Shell
from playground.ui.widgets import row

if TYPE_CHECKING:  # few launches need it
    from playground.ui.lessons.panel import LessonPanel


class WindowFrame(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._lesson: LessonPanel | None = None
        self._host: Arrangement | None = None
        self.rail = Rail(shell)
        self._row = row(self.rail, spacing=GAP)
        self._row.setContentsMargins(GAP, 2, GAP, 0)
        self.setLayout(self._row)
        shell.switched.connect(self._show_page)

    def add_left_panel(self, panel: "LessonPanel") -> None:
        self._lesson = panel
        panel.hide()
        self._shell.page.arrangement.host(panel)

    def add_right_panel(self, panel: QWidget) -> None:
        self._row.addWidget(panel)

    def _show_page(self) -> None:
        page, bar = self._shell.page, self._shell.window.menuBar()
        if self._host is not None:
            self._host.host(None)
        self._host = page.arrangement
        self._row.insertWidget(1, page, 1)
        self._host.host(self._lesson)
        page.show()
        bar.clear()
        for menu in page.workspace.commands.menus.values():
            bar.addMenu(menu)
