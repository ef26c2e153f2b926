"""What the mouse does on the canvas. That depends more on what is under it than on the tool."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.vision.autoencoder import Autoencoder
from algorithms.vision.filter import LARGEST_WEIGHT, HandFilter
from playground.scene.history import Change
from playground.workbench.model_edits import change_settings
from playground.workbench.session import InView, Session, ToolState
from playground.workbench.tools import Gesture, Press, Tool
from playground.workbenches.images import edits, enlarging
from playground.workbenches.images.pictures.autoencoder_painter import CodePlane, CoderBoard
from playground.workbenches.images.pictures.board import Board
from playground.workbenches.images.pictures.diagram import Diagram
from playground.workbenches.images.pictures.enlargement import Enlargement
from playground.workbenches.images.pictures.filter_painter import FilterBoard
from playground.workbenches.images.pictures.page import ImageLayout
from playground.workbenches.images.scene import ChosenUnit, ImagesScene

LEAST_MOVE = 0.02  # of the pad's side, between the points of a stroke
PIXELS_PER_WEIGHT = 30.0
ARROWS = {"Left": (0, -1), "Right": (0, 1), "Up": (-1, 0), "Down": (1, 0)}
PAINT_HINT = "Paint the picture, and drag a weight up or down. Point at an output to see its sum."


@dataclass
class ImagesToolState(ToolState):
    file_notes: str = ""  # about how the last file was read

    def follow(self, session: Session[Any, Any], change: Change) -> None:
        if change.after.sample:
            self.file_notes = ""


def _as_meant(press: Press) -> Press:
    """The Erase tool does what the right button does."""
    return press._replace(is_right=True) if press.session.tool_state.tool == ERASE.key else press


class ImagesGesture(Gesture[ImagesScene]):
    def __init__(self, press: Press) -> None:
        self.page = ImageLayout(press.viewport)
        self.start = self.page.at(press.place)
        super().__init__(_as_meant(press))

    @property
    def board(self) -> Board:
        return _board(self.session, self.page)

    @property
    def filter_board(self) -> FilterBoard:
        found = _filter_board(self.press)
        assert found is not None
        return found


class Draw(ImagesGesture):
    def begin(self) -> None:
        self._pad, self._stroke = self.board.pad, list[tuple[float, float]]()
        self._earlier = self.session.scene.pad.strokes
        self.move(self.press.place)

    def passed(self, place: Array) -> None:
        x, y = self.page.at(place)
        across, down = np.clip([x - self._pad.left, y - self._pad.top], 0, self._pad.width) / self._pad.width
        point = round(float(across), 3), round(float(down), 3)
        if not self._stroke or math.dist(point, self._stroke[-1]) >= LEAST_MOVE:
            self._stroke.append(point)

    def move(self, place: Array) -> None:
        self.passed(place)
        if (strokes := (*self._earlier, tuple(self._stroke))) != self.session.scene.pad.strokes:
            self.session.apply("Draw", partial(edits.draw, strokes=strokes))


class Paint(ImagesGesture):
    """Flips the first pixel between ink and background, and paints that same grey along the drag."""

    def begin(self) -> None:
        scene, self._path = self.session.scene, [self.start]
        ink, cell = scene.pictures.look[0].ink, self.filter_board.pixel_at(*self.start)
        self._grey = scene.paper if self.press.is_right else 0.5 if self.press.shifted else ink
        if cell is not None and scene.picture[cell] == self._grey:
            self._grey = scene.paper
        self.move(self.press.place)

    def passed(self, place: Array) -> None:
        self._path.append(self.page.at(place))

    def move(self, place: Array) -> None:
        self.passed(place)
        board, legs, self._path = self.filter_board, pairwise(self._path), self._path[-1:]
        path = np.vstack([np.linspace(*leg, int(math.dist(*leg) / 3) + 2) for leg in legs])
        cells = [cell for x, y in path if (cell := board.pixel_at(x, y)) is not None]
        self.session.apply("Paint", lambda scene: edits.paint(scene, cells, self._grey))


class DragWeight(ImagesGesture):
    """Dragging up or down changes a weight. A click adds 1, and a right click subtracts 1."""

    def begin(self) -> None:
        board = self.filter_board
        self._weights, self._cell = board.model.W, board.weights.cell_at(*self.start, board.model.W.shape)

    def drag(self, place: Array) -> None:
        self._add(round((self.start[1] - self.page.at(place)[1]) / PIXELS_PER_WEIGHT, 1))

    def end(self) -> None:
        if not self.has_moved:
            self._add(-1 if self.press.is_right else 1)

    def _add(self, amount: float) -> None:
        weights, index = self._weights.copy(), self.session.active
        weights[self._cell] = np.clip(
            np.round(weights[self._cell] + amount, 9), -LARGEST_WEIGHT, LARGEST_WEIGHT
        )
        self.session.apply("Change Weights", lambda scene: change_settings(scene, index, weights=weights))


class Shift(ImagesGesture):
    def begin(self) -> None:
        scene, board = self.session.scene, _filter_board(self.press)
        self._from = scene.pad.shift
        self._pixel = (
            self.board.pad.width / scene.pictures.side if board is None else board.panels[0].block(0, 0).width
        )

    def drag(self, place: Array) -> None:
        right, down = (
            round(distance / self._pixel) for distance in np.subtract(self.page.at(place), self.start)
        )
        self.session.apply(
            "Shift", lambda scene: edits.shift_to(scene, self._from[0] + down, self._from[1] + right)
        )


class GoToOutput(ImagesGesture):
    def begin(self) -> None:
        self.move(self.press.place)

    def move(self, place: Array) -> None:
        if (number := self.filter_board.output_at(*self.page.at(place))) is not None:
            self.session.seek(number)


class Enlarge(ImagesGesture):
    """A click enlarges a unit. In the enlargement, a click or a drag on a map moves to another unit."""

    def begin(self) -> None:
        assert self.press.picture is not None
        self._shown: Diagram | Enlargement = self.press.picture.detail
        self._show(self._shown.chosen_at(*self.start))

    def drag(self, place: Array) -> None:
        if isinstance(self._shown, Enlargement) and (unit := self._shown.chosen_at(*self.page.at(place))):
            self._show(unit)

    def _show(self, unit: ChosenUnit | None) -> None:
        self.session.adjust(lambda scene: replace(scene, enlarged=unit))


class ClearPad(ImagesGesture):
    def begin(self) -> None:
        self.session.apply("Clear the pad", edits.clear_pad)


class AddToClass(ImagesGesture):
    def begin(self) -> None:
        if (label := self.board.plus_at(*self.start)) is not None:
            self.session.apply("Add picture", partial(edits.add_to_class, label=label))


class PickPicture(ImagesGesture):
    def begin(self) -> None:
        edit: Callable[..., ImagesScene] = edits.remove_picture if self.press.is_right else edits.choose
        label = "Remove picture" if self.press.is_right else "Choose picture"
        self.session.apply(label, partial(edit, index=self.board.picture_at(*self.start)))


class DragCode(ImagesGesture):
    def begin(self) -> None:
        self.move(self.press.place)

    def move(self, place: Array) -> None:
        assert self.press.picture is not None
        x, y = self.press.picture.detail.code_at(self.page.at(place)).tolist()
        self.session.adjust(lambda scene: replace(scene, dragged_code=(scene.pad, (x, y))))


def _board(session: Session[ImagesScene], page: ImageLayout) -> Board:
    return (CoderBoard if isinstance(session.learner, Autoencoder) else Board)(session.scene, page)


def _hint(in_view: InView[ImagesScene]) -> str:
    if isinstance(in_view.learner, Autoencoder):
        return "Draw on the pad to see it rebuilt, or drag in the plane to decode any code."
    return PAINT_HINT if isinstance(in_view.learner, HandFilter) else ""


def _filter_board(press: Press) -> FilterBoard | None:
    """The filter's layout on the canvas, or None if the picture was resized since it was drawn."""
    board = None if press.picture is None else press.picture.detail
    fits = isinstance(board, FilterBoard) and board.model.picture.shape == press.session.scene.picture.shape
    return board if fits and isinstance(press.session.learner, HandFilter) else None


def gesture_for(tool: Tool, press: Press) -> type[Gesture[Any]] | None:
    press = _as_meant(press)
    page, shifting = ImageLayout(press.viewport), tool is SHIFT and not press.is_right
    x, y = page.at(press.place)
    if isinstance(press.session.learner, HandFilter):
        if (found := _filter_board(press)) is None:
            return None
        if found.weights.holds(x, y):
            return DragWeight
        if found.pixel_at(x, y) is not None:
            return Shift if shifting else Paint
        return None if found.output_at(x, y) is None else GoToOutput
    board = _board(press.session, page)
    plane = None if press.picture is None else press.picture.detail
    if isinstance(plane, CodePlane) and plane.box.holds(x, y):
        return DragCode
    shown = None if press.picture is None else press.picture.detail
    if isinstance(shown, Diagram | Enlargement) and board.diagram and board.diagram.holds(x, y):
        return Enlarge
    if board.pad.holds(x, y):
        return ClearPad if press.is_right else Shift if shifting else Draw
    if board.plus_at(x, y) is not None and not press.is_right:
        return AddToClass
    return None if board.picture_at(x, y) is None else PickPicture


def key_action(session: Session[ImagesScene], key: str) -> Callable[[], object] | None:
    if key.startswith("Alt+") and session.scene.enlarged and (way := ARROWS.get(key.removeprefix("Alt+"))):
        return partial(
            enlarging.change_enlarged, session, partial(enlarging.moved, down=way[0], right=way[1])
        )
    if session.tool_state.tool != SHIFT.key or key not in ARROWS:
        return None
    (down, right), (by_down, by_right) = session.scene.pad.shift, ARROWS[key]
    return lambda: session.apply("Shift", lambda s: edits.shift_to(s, down + by_down, right + by_right))


def scroll(session: Session[ImagesScene], place: Array, across: int, down: int) -> None:
    first = max(min(session.scene.first_shown + across + down, len(session.scene.pictures) - 1), 0)
    session.adjust(lambda scene: replace(scene, first_shown=first))


PEN = Tool(
    "pen",
    "Draw",
    "pencil-outline",
    "P",
    "Draw on the pad, and right-click to clear it. Click any unit to enlarge its sum.",
    Draw,
    other_hint=_hint,
    edits=lambda _: ("weights",),
)
SHIFT = Tool("shift", "Shift", "cursor-move", "V", "Drag the picture, or use the arrow keys.", Shift)
ERASE = Tool(
    "erase",
    "Erase",
    "eraser",
    "E",
    "Click to clear the pad or to remove a picture from the strip. Drag to erase painted pixels.",
    ClearPad,
)
