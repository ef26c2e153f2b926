"""Defines each command in one place, with its menu entry, shortcut, icon and tooltip."""

import re
from collections import ChainMap
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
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
    """A set of commands, which work while their owner is shown.

    The window has one set. Each workbench's page has its own set, which includes the window's.
    """

    def __init__(self, owner: QWidget, appearance: Appearance, shared: "Commands | None" = None) -> None:
        super().__init__(owner)
        self._owner, self._appearance, self.shared = owner, appearance, shared
        self.menus = {title: QMenu(f"&{title}", owner) for title in MENUS}
        self.actions: ChainMap[str, QAction] = ChainMap({}, *shared.actions.maps if shared else ())
        self.keys: ChainMap[str, list[QKeySequence]] = ChainMap({}, *shared.keys.maps if shared else ())
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._release_keys_to_control)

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
        action = QAction(text, self._owner)
        action.setObjectName(name)
        action.triggered.connect(lambda: slot())
        bound = (
            QKeySequence.keyBindings(key) if not isinstance(key, str) else [QKeySequence(key)] for key in keys
        )
        # A key bound twice would be ambiguous, and so do nothing.
        self.keys[name] = list({key.toString(): key for sequences in bound for key in sequences}.values())
        action.setShortcuts(self.keys[name])
        self.actions[name] = action
        action.setIconText(sentence_case(action.iconText()))
        self.describe(action, tip or action.iconText())
        if checked is not None:
            action.setCheckable(True)
            action.setChecked(checked)
        if icon:
            self._appearance.set_icon(action, icon)
            action.setIconVisibleInMenu(False)
        if menu is not None:
            (self.menus[menu] if isinstance(menu, str) else menu).addAction(action)
        self._owner.addAction(action)  # so that it works while the menu bar is hidden
        return action

    def list_below_open(self, action: QAction) -> None:
        """Add a command that reads a file to the File menu, below Open."""
        menu = self.menus["File"]
        menu.insertAction(next(entry for entry in menu.actions() if entry.menu() is not None), action)

    def describe(self, action: QAction, tip: str) -> None:
        keys = self.keys[action.objectName()]
        shortcut = f" ({keys[0].toString(QKeySequence.SequenceFormat.NativeText)})" if keys else ""
        action.setToolTip(plain_tip(tip + shortcut))

    def separate(self, menu: str) -> None:
        self.menus[menu].addSeparator()

    def include_shared(self, *titles: str) -> None:
        """Put the window's own entries at the end of these menus."""
        assert self.shared is not None
        for title in titles:
            self.separate(title)
            self.menus[title].addActions(self.shared.menus[title].actions())

    def _release_keys_to_control(self, _: QWidget | None, focused: QWidget | None) -> None:
        if focused is None or focused.window() is not self._owner.window():
            return
        needs_keys = isinstance(focused, _KEYED_CONTROLS)
        for name, keys in self.keys.maps[0].items():
            if any(key.toString() in _CONTROL_KEYS for key in keys):
                self.actions[name].setShortcuts(
                    [k for k in keys if not (needs_keys and k.toString() in _CONTROL_KEYS)]
                )


def sentence_case(title: str) -> str:
    """Menus capitalise every main word, and buttons only the first. "Save as PNG" stays as it is."""
    return re.sub(r"(?<=[ -])[A-Z](?=[a-z])", lambda letter: letter[0].lower(), title)
