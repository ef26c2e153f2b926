"""The canvas: turns the mouse into gestures, and shows one model's frames."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QKeyCombination, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QKeyEvent, QKeySequence, QMouseEvent, QNativeGestureEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy

from playground.render.marks import Dots, Mark
from playground.render.viewport import Viewport, zoomed
from playground.scene.history import Change
from playground.ui.canvas.scene_view import SceneView
from playground.ui.widgets import named
from playground.ui.workspace import Workspace
from playground.workbench.tools import Gesture, Pan, Press, Stroke

ZOOM_PER_NOTCH = 1.2
LINES_PER_NOTCH = 3


@dataclass
class DrawingState:
    """The state of the pen, the spotlight or the label tool, which replace the workbench's tool while
    selected.
    """

    undo: Callable[[], None]
    marker: Callable[[Press], Gesture] | None = None


class Canvas(SceneView):
    def __init__(self, workspace: Workspace, drawing: DrawingState, index: int) -> None:
        super().__init__(workspace.appearance.theme)
        named(self, "canvas" if index == 0 else f"canvas_{index + 1}", f"Canvas of model {index + 1}")
        self.index, self._workspace, self._drawing = index, workspace, drawing
        self._gesture: Gesture | None = None
        self._undo_step: object = None
        self._moving = False
        self._position = QPointF()
        self._unscrolled = np.zeros(2)  # a touchpad turns by fractions of a line
        # A fast mouse sends hundreds of moves a second; only the newest is acted on.
        self._mover = QTimer(self, singleShot=True, interval=0)
        self._mover.timeout.connect(self._move)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.viewport().installEventFilter(self)
        workspace.document.changed.connect(self._drop_overtaken_gesture)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self.place_at(event.position())
        if self._gesture is not None or not self.shown.view.holds(place):
            return
        workspace = self._workspace
        workspace.document.activate(self.index)
        frame = workspace.run_manager.frame(self.index)
        picture, is_right = (
            None if frame is None else frame.picture,
            event.button() == Qt.MouseButton.RightButton,
        )
        shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        press = Press(workspace, self.shown, place, shifted, is_right, picture)
        if (kind := self._gesture_for(event.button(), press)) is not None:
            self._button, self._corner = event.button(), self.position_of(place)
            workspace.hovered.emit(None)
            self._undo_step = object()
            with workspace.one_undo_step(self._undo_step):
                self._gesture = kind(press)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._position = event.position()
        if self._gesture is not None:
            self._gesture.passed(self.place_at(self._position))
        self._mover.start()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture is not None and event.button() == self._button:
            self._position = event.position()
            self._move()
            gesture, self._gesture = self._gesture, None
            if gesture is not None:
                with self._workspace.one_undo_step(self._undo_step):
                    gesture.end()
            self._show_pointer()

    def enterEvent(self, event: QEnterEvent) -> None:
        """Stop Qt merging mouse moves, which would cut a drawing's corners while the window is busy."""
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
        super().enterEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, True)
        if self._gesture is None:
            self._mover.stop()
            self.show_marks("pointer", ())
            self._workspace.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        across, down = -event.angleDelta().x() / 120, -event.angleDelta().y() / 120
        if self.framing.axes.zooms:
            self._zoom(event.position(), ZOOM_PER_NOTCH**down)
        else:
            self._unscrolled, lines = np.modf(self._unscrolled + LINES_PER_NOTCH * np.array([across, down]))
            if lines.any() and (scroll := self._workspace.interface.scroll) is not None:
                scroll(self._workspace, self.place_at(event.position()), int(lines[0]), int(lines[1]))

    def eventFilter(self, viewport: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self._zoom(event.position(), 1 / (1 + max(event.value(), -0.5)))
            return True
        return False

    def event(self, event: QEvent) -> bool:
        """Let the workbench handle a key press before the menu shortcuts get it."""
        if isinstance(event, QKeyEvent) and event.type() in (
            QEvent.Type.ShortcutOverride,
            QEvent.Type.KeyPress,
        ):
            keys = QKeyCombination(
                event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier, Qt.Key(event.key())
            )
            action: Callable[[], object] | None = None
            if self._drawing.marker is not None and event.matches(QKeySequence.StandardKey.Undo):
                action = self._drawing.undo
            elif (key_action := self._workspace.interface.key_action) is not None:
                action = key_action(self._workspace, QKeySequence(keys).toString())
            if action is not None:
                event.accept()
                if event.type() == QEvent.Type.KeyPress:
                    action()
                return True
        return bool(super().event(event))

    def _gesture_for(self, button: Qt.MouseButton, press: Press) -> Callable[[Press], Gesture] | None:
        if button == Qt.MouseButton.MiddleButton:
            return Pan if self.framing.axes.zooms else None
        if (marker := self._drawing.marker) is not None:
            return marker if button == Qt.MouseButton.LeftButton else None
        return (
            self._workspace.interface.gesture_for(self._workspace.tool, press)
            if press.is_right or button == Qt.MouseButton.LeftButton
            else None
        )

    def _move(self) -> None:
        self._mover.stop()
        if (gesture := self._gesture) is not None:
            # Measure in the view as it was at the press, since panning changes the view under the pointer.
            moved = self._position - self._corner
            self._moving = True
            with self._workspace.one_undo_step(self._undo_step):
                gesture.move(gesture.press.place + np.array([moved.x(), -moved.y()]) * gesture.viewport.pixel)
            self._moving = False
        elif self.index == self._workspace.document.active:
            place = self.place_at(self._position)
            self._workspace.hovered.emit(place if self.shown.view.holds(place) else None)
        self._show_pointer()

    def _show_pointer(self) -> None:
        marks: list[Mark] = self._gesture.marks() if self._gesture else []
        if issubclass(self._workspace.tool.gesture, Stroke) and self._drawing.marker is None:
            diameter = 2 * self._workspace.tool_state.radius / self.theme.scale
            marks.append(Dots(self.place_at(self._position)[None], "muted", diameter, "ring"))
        self.show_marks("pointer", marks)
        panning = self._workspace.tool.gesture is Pan or isinstance(self._gesture, Pan)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if panning else Qt.CursorShape.CrossCursor)

    def _zoom(self, position: QPointF, factor: float) -> None:
        if self._gesture is None and self.framing.axes.zooms:
            shown: Viewport = self.shown
            self._workspace.document.set_view(zoomed(shown.view, self.place_at(position), factor))

    def _drop_overtaken_gesture(self, change: Change) -> None:
        """Cancel a drag if something else edits the scene, since an undo may remove the dragged point."""
        if self._gesture is not None and not self._moving:
            self._gesture = None
