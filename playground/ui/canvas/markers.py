"""The pen, the spotlight and labels. They draw over the canvas, and never touch the scene."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolButton, QWidget

from algorithms.core.arrays import Array
from playground.engine.worker import Worker
from playground.render.marks import Dots, Label, Line, Mark
from playground.scene.history import History
from playground.ui.canvas.canvas import Canvas, DrawingState
from playground.ui.canvas.formula_label import FormulaLabel, label_latex
from playground.ui.plots.plot_view import PlotView
from playground.ui.widgets import action_button, holder, named, row
from playground.ui.workspace import Workspace
from playground.workbench.tools import Gesture, Press

SPOTLIGHT = 170  # pixels across, until it is dragged to another size
MAX_LABEL = 120  # letters


class Drawing(NamedTuple):
    where: int | PlotView  # the index of a model's canvas, or a chart
    mark: Mark | FormulaLabel

    @property
    def is_spotlight(self) -> bool:
        return isinstance(self.mark, Dots) and self.mark.shape == "spotlight"


States = list[tuple[Drawing, ...]]  # the last is shown, and the others are for undoing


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
        self.markers.add(self.marks()[0])


class _Spotlight(_Marker):
    def begin(self) -> None:
        self._size = float(SPOTLIGHT)

    def drag(self, place: Array) -> None:
        reach = float(self.viewport.pixels_from(self.press.place, place[None])[0])
        self._size = max(2 * reach / self.viewport.scale, 30)

    def marks(self) -> list[Mark]:
        return [Dots(self.press.place[None], "muted", self._size, "ring")]

    def end(self) -> None:
        self.markers.add(Dots(self.press.place[None], "ink", self._size, "spotlight"))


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
    ("label", "Label", "format-text", "Ctrl+T", "Click, and type a label. $x^2$ gives a formula.", _Labeller),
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
        # Each page of a lesson has its own undo history, and so it keeps its own drawings.
        self._pages: WeakKeyDictionary[History, States] = WeakKeyDictionary()
        self._charts: set[PlotView] = set()  # those that have been drawn on
        self._has_drawn = False
        self._typesetter = Worker(self)
        self._typesetter.succeeded.connect(self._add_typeset)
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
        workspace.appearance.changed.connect(self.draw)
        workspace.drawn_on_chart.connect(self._draw_on_chart)
        self._offer()

    @property
    def _states(self) -> States:
        return self._pages.setdefault(self._workspace.document.history, [()])

    @property
    def drawings(self) -> tuple[Drawing, ...]:
        return self._states[-1]

    def take(self, key: str = "") -> None:
        """Select the drawing tool with this key. An empty key goes back to the workbench's own tool."""
        self.selected, self._workspace.is_drawing = key, bool(key)
        self.state.marker = next((partial(kind[-1], self) for kind in KINDS if kind[0] == key), None)
        for name, action in self._actions.items():
            action.setChecked(name == key)
        self._workspace.commands.actions[f"{self._workspace.tool.key}_tool"].setChecked(not key)
        if key:
            self.taken.emit()

    def add(self, mark: Mark) -> None:
        """Draw on the active model's canvas. A canvas has at most one spotlight."""
        new = Drawing(self._workspace.document.active, mark)
        kept = [
            each
            for each in self.drawings
            if not (new.is_spotlight and each.is_spotlight and each.where == new.where)
        ]
        self.show((*kept, new))

    def show(self, drawings: tuple[Drawing, ...]) -> None:
        if drawings or self.drawings:
            self._states.append(drawings)
            self._has_drawn = True
            self.draw()

    def undo(self) -> None:
        if len(self._states) > 1:
            self._states.pop()
            self.draw()

    def ask_for_label(self, place: Array) -> None:
        canvas = self._canvases()[self._workspace.document.active]
        field = named(_LabelField(canvas, maxLength=MAX_LABEL), "label_text", "The label's text")
        field.setPlaceholderText("Type, then Enter")
        field.adjustSize()
        corner = canvas.position_of(place).toPoint() - QPoint(0, field.height() // 2)
        field.move(max(min(corner.x(), canvas.width() - field.width()), 0), corner.y())

        def finish() -> None:
            field.blockSignals(True)
            if latex := label_latex(text := field.text().strip()):
                self._typeset(Drawing(canvas.index, FormulaLabel(place, latex)))
            elif text:
                label = Label(place[0], place[1], text, "warning", (0, 0.5), plate=True)
                self.show((*self.drawings, Drawing(canvas.index, label)))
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

    def _typeset(self, drawing: Drawing) -> None:
        """Typeset on a worker, since the first formula is slow. Drawing it then finds the image cached."""
        label, theme, states = drawing.mark, self._workspace.appearance.theme, self._states
        assert isinstance(label, FormulaLabel)
        self._typesetter.submit(lambda _: (states, drawing, label.image(theme)))

    def _add_typeset(self, typeset: tuple[States, Drawing, object]) -> None:
        states, drawing, _ = typeset  # the page may have been turned meanwhile
        states.append((*states[-1], drawing))
        self._has_drawn = True
        self.draw()

    def _draw_on_chart(self, plot: PlotView, place: Array, begins: bool) -> None:
        last = self.drawings[-1] if self.drawings else None
        if self.selected != "pen":
            self._workspace.say("Only the pen draws on a chart.")
        elif begins:
            self._charts.add(plot)
            self.show((*self.drawings, Drawing(plot, Line(place[None], "warning", 3, front=True))))
        elif last is not None and last.where is plot and isinstance(last.mark, Line):
            longer = replace(last.mark, xy=np.vstack([last.mark.xy, place]))
            self._states[-1] = (*self.drawings[:-1], Drawing(plot, longer))
            self.draw()

    def draw(self) -> None:
        if self._has_drawn:
            canvases = self._canvases()
            self._workspace.annotate_each("drawings", [self._marks(each.index, each) for each in canvases])
            for plot in self._charts:
                plot.show_marks("drawings", self._marks(plot, plot))
            self._offer()

    def _marks(self, where: int | PlotView, plot: PlotView) -> tuple[Mark, ...]:
        marks = (each.mark for each in self.drawings if each.where == where)
        theme = self._workspace.appearance.theme
        return tuple(m.mark(plot.shown, theme) if isinstance(m, FormulaLabel) else m for m in marks)

    def _offer(self) -> None:
        for button, applies in zip(self._undoing, (len(self._states) > 1, bool(self.drawings)), strict=True):
            button.defaultAction().setEnabled(applies)
            button.setVisible(len(self._states) > 1)
