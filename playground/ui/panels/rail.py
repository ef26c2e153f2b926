"""The strip at the window's edge that switches workbench."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from playground.ui.shell import Shell
from playground.ui.widgets import STRETCH, action_button, column, named
from playground.workbench.registry import REGISTERED


class Rail(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        named(self, "rail", "Workbenches")
        self._shell = shell
        self._buttons: dict[str, QToolButton] = {}
        menu, group = shell.commands.menus["View"].addMenu("Workbench"), QActionGroup(self)
        for number, (key, title, icon, summary) in enumerate(REGISTERED, 1):
            switch = partial(shell.take_canvas, key)
            action = shell.commands.add(
                menu, f"workbench_{key}", title, switch, [f"Ctrl+{number}"], icon, summary, False
            )
            self._buttons[key] = _button(group.addAction(action))
        self._column = column(*self._buttons.values(), STRETCH, spacing=2)
        self.setLayout(self._column)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        shell.switched.connect(self._show_current)

    def add_at_foot(self, action: QAction) -> None:
        self._column.addWidget(_button(action))

    def _show_current(self) -> None:
        self._buttons[self._shell.workspace.workbench.key].defaultAction().setChecked(True)


def _button(action: QAction) -> QToolButton:
    button = action_button(action, role="rail")
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    button.setIconSize(QSize(24, 24))
    button.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
    return button
