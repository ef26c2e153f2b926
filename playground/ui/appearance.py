"""The current theme, and the icons that are coloured by it."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from playground.files.preferences import TextSize, ThemeChoice
from playground.render.theme import DARK, LIGHT, Theme
from playground.ui.icons import themed_icon
from playground.ui.theme import palette_of, stylesheet_of

ICON_PROPERTY = "themed_icon"


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, choice: ThemeChoice = "system", text_size: TextSize = 100) -> None:
        super().__init__(window)
        self._window = window
        self.choice: ThemeChoice = choice
        self.theme: Theme = LIGHT
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self.text_size: TextSize = text_size
        self._apply(text_size / 100)

    def choose(self, choice: ThemeChoice) -> None:
        self.choice = choice
        self._apply(self.theme.scale)

    def set_text_size(self, size: TextSize) -> None:
        self.text_size = size
        self._apply(size / 100)

    def set_scale(self, scale: float) -> None:
        self._apply(scale)

    def set_icon(self, target: QAction | QAbstractButton, name: str, tint: str = "ink") -> None:
        """Give the target a themed icon.

        `name` is a Material Design icon, and `tint` is the name of a theme colour or "white".
        """
        target.setProperty(ICON_PROPERTY, f"{name} {tint}")
        target.setIcon(themed_icon(name, tint, self.theme, self._window.devicePixelRatioF()))

    def _follow_system(self) -> None:
        self._apply(self.theme.scale)

    def _apply(self, scale: float) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.choice == "dark" or (self.choice == "system" and system_is_dark)
        self.theme = (DARK if dark else LIGHT).scaled(scale)
        QApplication.setPalette(palette_of(self.theme))
        self._window.setStyleSheet(stylesheet_of(self.theme))
        self.tint_icons(self._window)
        self.changed.emit()

    def tint_icons(self, owner: QWidget) -> None:
        targets: list[QAction | QAbstractButton] = list(owner.findChildren(QAction))
        for target in targets + list(owner.findChildren(QAbstractButton)):
            if described := target.property(ICON_PROPERTY):
                self.set_icon(target, *described.split())
