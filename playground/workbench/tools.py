"""Tools for the canvas. A gesture lasts from press to release, and its edits are undone in one step."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple

from algorithms.core.arrays import Array
from playground.render.marks import Mark
from playground.render.viewport import Viewport, panned
from playground.scene.scene import S
from playground.workbench.painter import Picture
from playground.workbench.session import InView, Session, T, always, edits_nothing

SHAKE = 5  # pixels that the pointer may move during a click


class Press(NamedTuple):
    session: Session[Any, Any]
    viewport: Viewport
    place: Array
    shifted: bool = False
    is_right: bool = False  # the right button
    picture: Picture | None = None  # of the model on the canvas that was pressed


class Gesture(Generic[S, T]):
    def __init__(self, press: Press) -> None:
        self.press, self.viewport = press, press.viewport
        self.session: Session[S, T] = press.session
        self.has_moved = False
        self.begin()

    def begin(self) -> None:
        """The button went down."""

    def drag(self, place: Array) -> None:
        """The pointer has moved too far for a click."""

    def passed(self, place: Array) -> None:
        """Called for every place on the way, while `move` gets only the newest. It must not edit."""

    def end(self) -> None:
        """The button came up."""

    def marks(self) -> list[Mark]:
        """What to draw while the gesture lasts."""
        return []

    def move(self, place: Array) -> None:
        self.has_moved |= bool(self.viewport.pixels_from(self.press.place, place[None])[0] > SHAKE)
        if self.has_moved:
            self.drag(place)


class Stroke(Gesture[S, T]):
    """A gesture that works on a disc along the pointer's path, without gaps however fast it moves."""

    def begin(self) -> None:
        self.last = self.press.place


class Pan(Gesture[Any]):
    def move(self, place: Array) -> None:
        self.session.set_view(panned(self.viewport.view, self.press.place - place))


@dataclass(frozen=True, eq=False)
class Tool:
    key: str
    title: str
    icon: str  # the name of a Material Design icon
    shortcut: str
    hint: str
    gesture: type[Gesture[Any, Any]]
    right_gesture: type[Gesture[Any, Any]] | None = None
    applies: Callable[[InView[Any]], bool] = always
    other_hint: Callable[[InView[Any]], str] | None = None  # replaces `hint`, unless it gives ""
    on_take: Callable[[Session[Any, Any]], object] | None = None
    on_leave: Callable[[Session[Any, Any]], object] | None = None
    edits: Callable[[InView[Any]], Collection[str]] = edits_nothing  # the settings that it can change

    def hint_for(self, in_view: InView[Any]) -> str:
        return (self.other_hint and self.other_hint(in_view)) or self.hint

    def gesture_for(self, press: Press) -> type[Gesture[Any, Any]] | None:
        return self.right_gesture if press.is_right else self.gesture


PAN = Tool("pan", "Pan", "hand-back-right-outline", "H", "Drag to pan. The wheel zooms.", Pan)
