"""The pen, the spotlight and labels. They draw over the canvas, and never touch the scene."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from algorithms.core.arrays import Array
from playground.render.marks import Dots, Label, Line, Mark
from playground.ui.canvas.canvas import Canvas, DrawingState
from playground.ui.widgets import action_button, holder, named, row
from playground.ui.workspace import Workspace
from playground.workbench.tools import Gesture, Press

SPOTLIGHT = 170  # pixels across, until it is dragged to another size
MAX_LABEL = 120  # letters


class _Marker(Gesture):
    def __init__(self, markers: "Markers", press: Press) -> None:
        self.markers = markers
        super().__init__(press)


class _Pen(_Marker):
    def begin(self) -> None:
        self._path = [self.press.place]

    def passed(self, place: Array) -> None:
        self._path.append(place)

    def marks(self) -> list[Mark]:
        path = np.array(self._path)
        is_dot = (np.ptp(path, axis=0) < 2 * self.viewport.pixel).all()
        return [Dots(path[:1], "warning", 6) if is_dot else Line(path, "warning", 3, front=True)]

    def end(self) -> None:
        self.markers.show((*self.markers.marks, *self.marks()))


class _Spotlight(_Marker):
    def begin(self) -> None:
        self._size = float(SPOTLIGHT)

    def drag(self, place: Array) -> None:
        reach = float(self.viewport.pixels_from(self.press.place, place[None])[0])
        self._size = max(2 * reach / self.viewport.scale, 30)

    def marks(self) -> list[Mark]:
        return [Dots(self.press.place[None], "muted", self._size, "ring")]

    def end(self) -> None:
        others = (m for m in self.markers.marks if not (isinstance(m, Dots) and m.shape == "spotlight"))
        self.markers.show((*others, Dots(self.press.place[None], "ink", self._size, "spotlight")))


class _Labeller(_Marker):
    def end(self) -> None:
        self.markers.ask_for_label(self.press.place)


class _LabelField(QLineEdit):
    left = Signal()  # unlike editingFinished, also when nothing was typed

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def event(self, event: QEvent) -> bool:
        """Keep Esc for cancelling the label, so that it does not also leave presenter mode."""
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
            self.left.emit()
        else:
            super().keyPressEvent(event)
        event.accept()  # or the canvas would act on it too


KINDS = (
    ("pen", "Pen", "draw", "Ctrl+P", "Draw over the picture.", _Pen),
    (
        "spotlight",
        "Spotlight",
        "spotlight-beam",
        "Ctrl+Shift+P",
        "Click to light one place, or drag out a circle.",
        _Spotlight,
    ),
    ("label", "Label", "format-text", "Ctrl+T", "Click, and type a label.", _Labeller),
)


class Markers(QObject):
    """The tools that draw over the canvas.

    Their drawings have a separate undo history, which the Undo shortcut uses while one of these tools is
    selected.
    """

    taken = Signal()

    def __init__(self, workspace: Workspace, canvases: Callable[[], list[Canvas]]) -> None:
        super().__init__(workspace)
        commands = workspace.commands
        self._workspace, self._canvases = workspace, canvases
        self.state = DrawingState(self.undo)
        self._states: list[tuple[Mark, ...]] = [()]
        self._history = workspace.document.history
        self.selected = ""
        menu = commands.menus["View"].addMenu("Draw Over the Picture")
        self._actions = {
            key: commands.add(
                menu,
                f"marker_{key}",
                title,
                partial(self._toggle, key),
                [keys],
                icon,
                f"{title}. {hint} The data stays as it is.",
                False,
            )
            for key, title, icon, keys, hint, _ in KINDS
        }
        menu.addSeparator()
        undo = commands.add(menu, "undo_drawing", "Undo the Last Drawing", self.undo, icon="undo")
        clear = commands.add(
            menu, "clear_drawings", "Clear the Drawings", lambda: self.show(()), ["Ctrl+E"], "broom"
        )
        self._undoing: list[QToolButton] = [action_button(action) for action in (undo, clear)]
        taking = (action_button(action) for action in self._actions.values())
        self.bar: QWidget = holder(row(*self._undoing, *taking, spacing=1))
        workspace.document.changed.connect(self._follow)
        self._offer()

    @property
    def marks(self) -> tuple[Mark, ...]:
        return self._states[-1]

    def take(self, key: str = "") -> None:
        """Select the drawing tool with this key. An empty key goes back to the workbench's own tool."""
        self.selected = key
        self.state.marker = next((partial(kind[-1], self) for kind in KINDS if kind[0] == key), None)
        for name, action in self._actions.items():
            action.setChecked(name == key)
        self._workspace.commands.actions[f"{self._workspace.tool.key}_tool"].setChecked(not key)
        if key:
            self.taken.emit()

    def show(self, marks: tuple[Mark, ...]) -> None:
        if marks or self.marks:
            self._states.append(marks)
            self._draw()

    def undo(self) -> None:
        if len(self._states) > 1:
            self._states.pop()
            self._draw()

    def ask_for_label(self, place: Array) -> None:
        canvas = self._canvases()[self._workspace.document.active]
        field = named(_LabelField(canvas, maxLength=MAX_LABEL), "label_text", "The label's text")
        field.setPlaceholderText("Type, then Enter")
        field.adjustSize()
        corner = canvas.position_of(place).toPoint() - QPoint(0, field.height() // 2)
        field.move(max(min(corner.x(), canvas.width() - field.width()), 0), corner.y())

        def finish() -> None:
            field.blockSignals(True)
            if text := field.text().strip():
                self.show((*self.marks, Label(place[0], place[1], text, "warning", (0, 0.5), plate=True)))
            field.deleteLater()
            canvas.setFocus()

        field.editingFinished.connect(finish)
        field.left.connect(finish)
        field.show()
        field.setFocus()

    def _toggle(self, key: str) -> None:
        self.take("" if key == self.selected else key)
        hint = next(kind[4] for kind in KINDS if kind[0] == key)
        self._workspace.say(
            f"{hint} The data stays as it is." if self.selected else "Clicks edit the data again."
        )

    def _follow(self) -> None:
        """Clear the drawings when the canvas gets another undo history, as on a lesson's next page."""
        if self._history is not (history := self._workspace.document.history):
            self._history, self._states = history, [()]
        if self._states != [()] or self._undoing[0].isEnabled():
            self._draw()

    def _draw(self) -> None:
        self._workspace.annotate_each("drawings", [self.marks] * len(self._workspace.document.scene.models))
        self._offer()

    def _offer(self) -> None:
        for button, applies in zip(self._undoing, (len(self._states) > 1, bool(self.marks)), strict=True):
            button.defaultAction().setEnabled(applies)
            button.setVisible(len(self._states) > 1)
