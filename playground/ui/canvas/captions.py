"""The legend above the canvas and the banner below it. Neither covers the data."""

from collections.abc import Sequence

from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from playground.render.boxes import Box
from playground.render.legend import Legend
from playground.render.marks import LegendEntry
from playground.render.qt.surface import MEASURER, QtSurface
from playground.ui.appearance import Appearance
from playground.ui.terms import TermTooltipWidget
from playground.ui.widgets import button, label, named, row, set_role
from playground.ui.workspace import Workspace


class LegendBar(TermTooltipWidget):
    """The canvas's legend.

    It only grows until `shrink` is called, so that the canvas does not move during a run.
    """

    def __init__(self, appearance: Appearance) -> None:
        super().__init__()
        named(self, "key", "Legend of the canvas")
        self._appearance = appearance
        self.entries: Sequence[LegendEntry] = ()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        appearance.changed.connect(self.shrink)
        self.shrink()

    @property
    def legend(self) -> Legend:
        return Legend("", self.entries, self._appearance.theme)

    def show_entries(self, entries: Sequence[LegendEntry]) -> None:
        if entries != self.entries:
            self.entries = entries
            self.setAccessibleDescription(", ".join(entry.name for entry in entries))
            self.setFixedHeight(max(self.height(), self.legend.height(self.width(), MEASURER)))
            self.update()

    def shrink(self) -> None:
        self.setFixedHeight(self.legend.height(self.width(), MEASURER))

    def term_at(self, event: QHelpEvent) -> str:
        return self.legend.text_at(event.x(), event.y(), self.width(), MEASURER)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.shrink()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.legend.draw(QtSurface(painter), Box(0, 0, self.width(), self.height()))


class Banner(QWidget):
    """Shows a hint, a note on the step, or a problem.

    It always takes up its line, so that the canvas does not move.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._appearance = workspace.appearance
        self.sentence = named(label(wrap=True), "banner", "Note on the picture")
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.lesson_button = button(
            "New here? Take a lesson",
            "lesson_invitation",
            lambda: workspace.commands.actions["choose_lesson"].trigger(),
            "Short guided tours, with questions and challenges",
            "invitation",
        )
        self.line = row(self.sentence, self.lesson_button, spacing=8)
        self.line.setStretch(0, 1)
        self.line.setContentsMargins(4, 0, 0, 0)
        self.setLayout(self.line)
        self._appearance.changed.connect(self.shrink)
        self.shrink()

    def say(self, text: str, role: str) -> None:
        set_role(self.sentence, role)
        if text != self.sentence.text():
            self.sentence.setText(text)
            self.setFixedHeight(max(self.height(), self._needed()))

    def shrink(self) -> None:
        self.setFixedHeight(self._needed())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.shrink()

    def _needed(self) -> int:
        """Return the height for the current text. The minimum height holds two lines."""
        px = self._appearance.theme.px
        self.line.activate()
        wanted = self.sentence.heightForWidth(max(self.sentence.width(), px(200))) if self.isVisible() else 0
        return max(px(32), min(wanted, px(66)))
