"""What the mouse and the keys do to the matrix."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.recommenders.data import Side
from playground.workbench.session import Session, ToolState
from playground.workbench.tools import Gesture, Press, Tool
from playground.workbenches.ratings import edits
from playground.workbenches.ratings.pictures.grid import Grid, scrolled, with_chosen_in_view
from playground.workbenches.ratings.scene import RatingsScene

DRAG_PER_SCALE = 80  # pixels from the lowest rating to the highest
TYPING_PAUSE = 1.5  # seconds, after which a digit begins a new number


MOVES: dict[str, tuple[Side, int]] = {
    "Up": ("user", -1),
    "Down": ("user", 1),
    "Ctrl+Up": ("user", -1),
    "Ctrl+Down": ("user", 1),
    "Ctrl+Left": ("item", -1),
    "Ctrl+Right": ("item", 1),
    "Shift+Return": ("item", -1),
    "Return": ("item", 1),
    "Enter": ("item", 1),
}


@dataclass
class RatingsToolState(ToolState):
    level: int = 4  # which of the five ratings in the toolbar a click gives
    typer: "RatingTyper" = field(default_factory=lambda: RatingTyper())


RatingsSession = Session[RatingsScene, RatingsToolState]


def on_cell(
    session: RatingsSession,
    label: str,
    edit: Callable[[RatingsScene, int, int], RatingsScene],
    gesture: object = None,
) -> bool:
    """Edit the chosen cell, if there is one."""
    cell = session.scene.cell
    return cell is not None and session.apply(label, lambda scene: edit(scene, *cell), gesture)


def rate(session: RatingsSession, value: float, gesture: object = None) -> bool:
    return on_cell(session, "Rate", lambda scene, user, item: edits.rate(scene, user, item, value), gesture)


def toggle_held_out(session: RatingsSession) -> None:
    on_cell(
        session,
        "Hold out",
        lambda s, user, item: edits.hold_out(s, user, item, not s.matrix.at(user, item)[1]),
    )


def go_to(session: RatingsSession, user: int | None = None, item: int | None = None) -> None:
    viewport = session.viewport
    session.adjust(lambda scene: with_chosen_in_view(edits.choose(scene, user, item), viewport))


def move_by(session: RatingsSession, side: Side, lines: int) -> None:
    order = session.scene.in_order(side)
    if len(order):
        at = int(np.argmax(order == session.scene.chosen_of(side)))
        go_to(session, **{side: int(order[min(max(at + lines, 0), len(order) - 1)])})


class RatingTyper:
    """Turns keys into the chosen rating: "4", ".", "5" make 4.5, but "4", "5" make 5 on a scale to 5."""

    def __init__(self) -> None:
        self._text, self._gesture, self._time = "", object(), 0.0
        self._scene: RatingsScene | None = None

    def is_typing(self, scene: RatingsScene) -> bool:
        return scene is self._scene and time.monotonic() < self._time + TYPING_PAUSE

    def type(self, session: RatingsSession, key: str) -> None:
        key, scene, now = key.replace(",", "."), session.scene, time.monotonic()
        joined = _number(self._text + key)
        continues = joined is not None and abs(joined) <= max(*map(abs, scene.matrix.scale), 10)
        if not (continues and self.is_typing(scene)):
            self._text, self._gesture = "", object()
        self._text += key
        if self._text.strip("-.") and (value := _number(self._text)) is not None:
            rate(session, value, self._gesture)
        self._scene, self._time = session.scene, now


def _number(text: str) -> float | None:
    try:
        return float(f"{text}0" if text in ("-", ".", "-.") else text) + 0.0
    except ValueError:
        return None


class Choose(Gesture[RatingsScene, RatingsToolState]):
    def begin(self) -> None:
        self.grid = Grid.of(self.session.scene, self.viewport)
        self.user, self.item, _ = self.grid.target(self.press.place)
        self.session.adjust(lambda scene: edits.choose(scene, self.user, self.item))


class Rate(Choose):
    """A click gives the rating that is selected in the toolbar. A drag raises or lowers the cell's rating."""

    def begin(self) -> None:
        super().begin()
        matrix = self.session.scene.matrix
        self._scale, self._given = matrix.scale, matrix.levels[self.session.tool_state.level]
        rating = float(matrix.at(self.user, self.item)[0])
        self._start = self._given if np.isnan(rating) else rating

    def drag(self, place: Array) -> None:
        low, high = self._scale
        rise = (place[1] - self.press.place[1]) / self.viewport.pixel[1] / DRAG_PER_SCALE * (high - low)
        decimals = 0 if high - low >= 4 else 1 - int(np.floor(np.log10(high - low)))
        rate(self.session, min(max(round(float(self._start + rise), decimals), low), high))

    def end(self) -> None:
        if not self.has_moved:
            rate(self.session, self._given)


class Sweep(Choose):
    """Works on every cell that the pointer passes over."""

    label: str

    def edit(self, scene: RatingsScene, user: int, item: int) -> RatingsScene:
        raise NotImplementedError

    def begin(self) -> None:
        super().begin()
        self._last = self.press.place
        self.drag(self._last)

    def drag(self, place: Array) -> None:
        steps = 2 + int(self.viewport.pixels_from(self._last, place[None])[0] / 6)
        passed = dict.fromkeys(map(self.grid.target, np.linspace(self._last, place, min(steps, 300))))
        self._last = place

        def edit(scene: RatingsScene) -> RatingsScene:
            for user, item, _ in passed:
                if user is not None and item is not None:
                    scene = self.edit(scene, user, item)
            return scene

        self.session.apply(self.label, edit)


class Erase(Sweep):
    label = "Clear ratings"

    def edit(self, scene: RatingsScene, user: int, item: int) -> RatingsScene:
        return edits.clear(scene, user, item)


class HoldOut(Sweep):
    """Holds ratings out. If the first rating that it meets is held out, it restores ratings instead."""

    label = "Hold out"
    _holds: bool | None = None

    def edit(self, scene: RatingsScene, user: int, item: int) -> RatingsScene:
        rating, is_held = scene.matrix.at(user, item)
        if self._holds is None and not np.isnan(rating):
            self._holds = not is_held
        return edits.hold_out(scene, user, item, bool(self._holds))


class HoldOutLine(Choose):
    def begin(self) -> None:
        super().begin()
        side: Side = "item" if self.user is None else "user"
        at = getattr(self, side)
        holds = bool((getattr(self.session.scene.matrix.train, side) == at).any())
        self.session.apply("Hold out", lambda scene: edits.hold_out_all_of(scene, side, at, holds))


class DragBar(Gesture[RatingsScene, RatingsToolState]):
    def begin(self) -> None:
        self._grid = grid = Grid.of(self.session.scene, self.viewport)
        self._is_down = grid.target(self.press.place).bar == "user"
        self._lines = grid.rows if self._is_down else grid.columns
        (begin, end), at = self._lines.thumb, grid.at(self.press.place)[self._is_down]
        self._grip = (begin + end) / 2 - at if begin <= at <= end else 0.0
        if not self._grip:
            self.drag(self.press.place)

    def drag(self, place: Array) -> None:
        first = self._lines.first_for(self._grid.at(place)[self._is_down] + self._grip)
        corner = (first, self._grid.columns.first) if self._is_down else (self._grid.rows.first, first)
        self.session.adjust(lambda scene: replace(scene, corner=corner))


def gesture_for(tool: Tool, press: Press) -> type[Gesture[Any, Any]] | None:
    user, item, bar = Grid.of(press.session.scene, press.viewport).target(press.place)
    if bar is not None:
        return DragBar
    if user is None and item is None:
        return None
    if user is None or item is None:
        holds = tool.gesture is HoldOut and not (press.is_right or press.shifted)
        return HoldOutLine if holds else Choose
    return Choose if press.shifted else tool.gesture_for(press)


def key_action(session: RatingsSession, key: str) -> Callable[[], object] | None:
    if key in MOVES:
        return partial(move_by, session, *MOVES[key])
    key = key.removeprefix("Shift+")  # some keyboards need Shift for digits
    typer = session.tool_state.typer
    # Outside a number, the comma and the full stop set the speed.
    keys = "0123456789-.," if typer.is_typing(session.scene) else "0123456789-"
    return partial(typer.type, session, key) if len(key) == 1 and key in keys else None


def scroll(session: RatingsSession, place: Array, across: int, down: int) -> None:
    grid = Grid.of(session.scene, session.viewport)
    if not grid.rows.scrolls or grid.at(place)[1] < grid.rows.start:  # over the items' names
        across, down = across + down, 0
    session.adjust(lambda scene: scrolled(scene, session.viewport, down, across))


TOOLS = (
    Tool("rate", "Rate", "star-outline", "P", "Click a cell to rate it, or drag it up or down.", Rate, Erase),
    Tool(
        "choose",
        "Choose",
        "cursor-default-outline",
        "S",
        "Click a cell or a name, then type a rating.",
        Choose,
        Erase,
    ),
    Tool(
        "hold_out",
        "Hold Out",
        "flask-outline",
        "T",
        "Click a rating to hold it out for testing, or a name for all its ratings.",
        HoldOut,
        Erase,
    ),
    Tool("erase", "Erase", "eraser", "E", "Click or drag over ratings to clear them.", Erase, Erase),
)
