"""Every command, once: its menu entry, shortcut, icon and tooltip."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QMainWindow,
    QMenu,
    QTabBar,
    QWidget,
)

from playground.ui.appearance import Appearance
from playground.ui.widgets import plain_tip

MENUS = ("File", "Edit", "View", "Train", "Compare", "Lessons", "Help")
Keys = str | QKeySequence.StandardKey
# Keys that a focused control needs for itself.
_CONTROL_KEYS = frozenset({"Space", "Left", "Right", "Up", "Down", "Home", "End"})
_KEYED_CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QAbstractItemView, QTabBar)


class Commands(QObject):
    def __init__(self, window: QMainWindow, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._appearance = window, appearance
        self.menus = {title: window.menuBar().addMenu(f"&{title}") for title in MENUS}
        self.actions: dict[str, QAction] = {}
        self.keys: dict[str, list[QKeySequence]] = {}
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._lend_keys)

    def add(
        self,
        menu: str | QMenu | None,
        name: str,
        text: str,
        slot: Callable[[], object],
        keys: Sequence[Keys] = (),
        icon: str = "",
        tip: str = "",
        checked: bool | None = None,
    ) -> QAction:
        action = QAction(text, self._window)
        action.setObjectName(name)
        action.triggered.connect(lambda: slot())
        bound = (
            QKeySequence.keyBindings(key) if not isinstance(key, str) else [QKeySequence(key)] for key in keys
        )
        # A key bound twice would be ambiguous, and so do nothing.
        self.keys[name] = list({key.toString(): key for sequences in bound for key in sequences}.values())
        action.setShortcuts(self.keys[name])
        self.actions[name] = action
        self.describe(action, tip or action.iconText())
        if checked is not None:
            action.setCheckable(True)
            action.setChecked(checked)
        if icon:
            self._appearance.set_icon(action, icon)
            action.setIconVisibleInMenu(False)
        if menu is not None:
            (self.menus[menu] if isinstance(menu, str) else menu).addAction(action)
        self._window.addAction(action)  # so that it works while the menu bar is hidden
        return action

    def describe(self, action: QAction, tip: str) -> None:
        keys = self.keys[action.objectName()]
        shortcut = f" ({keys[0].toString(QKeySequence.SequenceFormat.NativeText)})" if keys else ""
        action.setToolTip(plain_tip(tip + shortcut))

    def separate(self, menu: str) -> None:
        self.menus[menu].addSeparator()

    def _lend_keys(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused is None or focused.window() is not self._window:
            return
        lent = isinstance(focused, _KEYED_CONTROLS)
        for name, keys in self.keys.items():
            if any(key.toString() in _CONTROL_KEYS for key in keys):
                self.actions[name].setShortcuts(
                    [k for k in keys if not (lent and k.toString() in _CONTROL_KEYS)]
                )
