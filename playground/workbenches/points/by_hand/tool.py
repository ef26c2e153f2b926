"""The By hand tool: its gestures, its keys and its commands."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from algorithms.core.arrays import Array
from playground.limits import UserError
from playground.scene.weights import START
from playground.workbench.commands import Command
from playground.workbench.session import InView
from playground.workbench.tools import Gesture, Press, Tool
from playground.workbenches.points.by_hand import edits, grips
from playground.workbenches.points.by_hand.answer import Answer, answer_in, kinds_for, usual_kind
from playground.workbenches.points.by_hand.attempt import Attempt, Kind
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import PointsSession

HINTS: dict[Kind | None, str] = {
    "line": "Drag to draw a line, then drag it or its handles.",
    "perceptron": "Click a mistake to apply the perceptron's update to θ.",
    "splits": "Click for a vertical split, Shift-click for a horizontal one, and drag to move one.",
    "centres": "Click to place centres, and drag them. Each arrow leads to the mean of a centre's points.",
    "sketch": "Drag to sketch. Right-click a stroke to remove it.",
    None: "By hand needs training points (two classes or more to classify), and only the axes as inputs.",
}
KEYS = "Arrows move a cursor, Enter grabs and releases, and . jumps to the next handle or mistake."
_DIRECTIONS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}
STEP, LONG_STEP = 4, 24  # pixels that an arrow key moves the cursor; and with Shift


def answer_to_edit(session: PointsSession) -> Answer | None:
    """The current answer, or an empty one of the kind that suits the model."""
    scene, kind = session.scene, usual_kind(session.scene, session.active)
    if kind is not None and (scene.attempt is None or scene.attempt.kind != kind):
        scene = replace(scene, attempt=Attempt(kind))
    return answer_in(scene)


def apply_attempt(session: PointsSession, label: str, attempt: Attempt, gesture: object = None) -> None:
    session.apply(label, lambda scene: edits.with_attempt(scene, attempt), gesture)


class ByHand(Gesture[PointsScene]):
    def begin(self) -> None:
        self.grip: grips.Grip | None = None
        if (answer := answer_to_edit(self.session)) is not None:
            try:
                self.grip = grips.take_hold(answer, self.viewport, self.press.place, self.press.shifted)
            except UserError as error:
                apply_attempt(self.session, "By hand", answer.attempt)  # this marks the mistakes
                self.session.warn(str(error))
            self.drag(self.press.place)

    def drag(self, place: Array) -> None:
        if self.grip is not None:
            apply_attempt(self.session, self.grip.label, self.grip.at(place))


class RemovePart(Gesture[PointsScene]):
    def begin(self) -> None:
        _remove_part(self.session, self.press.place)


def presses_a_handle(press: Press) -> bool:
    """Whether the press is on a handle of the user's answer. The Point tool can then move it too."""
    answer = answer_in(press.session.scene)
    if answer is None or answer.attempt.kind not in ("line", "centres"):
        return False
    return press.viewport.nearest(press.place, grips.stops(answer, press.viewport), grips.REACH) is not None


def key_action(session: PointsSession, key: str) -> Callable[[], object] | None:
    """The action for a key. The keys move a cursor that can do everything that the mouse can.

    Once the model is revealed, the arrows step its run, unless they are moving something.
    """
    state, attempt = session.tool_state, session.scene.attempt
    if state.tool != TOOL.key:
        return None
    shifted, name = key.startswith("Shift+"), key.removeprefix("Shift+")
    if name in _DIRECTIONS and (state.grip or attempt is None or not attempt.revealed):
        return partial(_move, session, np.array(_DIRECTIONS[name]) * (LONG_STEP if shifted else STEP))
    if name in ("Return", "Enter"):
        return partial(_press, session, shifted)
    if name in ("Del", "Backspace") and state.cursor is not None:
        return lambda: _remove_part(session, _cursor(session))
    return partial(_jump, session, 1 if key == "." else -1) if key in (".", ",") else None


def _cursor(session: PointsSession) -> Array:
    cursor, viewport = session.tool_state.cursor, session.viewport
    return cursor if cursor is not None and viewport.view.holds(cursor) else viewport.centre


def _move(session: PointsSession, pixels: Array) -> None:
    viewport = session.viewport
    _go_to(
        session, np.clip(_cursor(session) + pixels * viewport.pixel, viewport.view[::2], viewport.view[1::2])
    )


def _jump(session: PointsSession, way: int) -> None:
    answer, viewport, state = answer_to_edit(session), session.viewport, session.tool_state
    places = np.zeros((0, 2)) if answer is None else grips.stops(answer, viewport)
    places = places[viewport.view.holds(places)]
    if len(places):
        places = places[np.sort(np.unique(places, axis=0, return_index=True)[1])]
        here = None if state.cursor is None else viewport.nearest(state.cursor, places, 0.01)
        state.grip = None
        _go_to(session, places[0 if here is None else (here + way) % len(places)])


def _press(session: PointsSession, shifted: bool) -> None:
    answer, place, state = answer_to_edit(session), _cursor(session), session.tool_state
    try:
        state.grip = (
            None if state.grip or not answer else grips.take_hold(answer, session.viewport, place, shifted)
        )
    except UserError as error:
        session.warn(str(error))
    _go_to(session, place)


def _remove_part(session: PointsSession, place: Array) -> None:
    if (answer := answer_in(session.scene)) is not None:
        apply_attempt(session, "Remove", grips.without_part_at(answer, session.viewport, place))


def _go_to(session: PointsSession, place: Array) -> None:
    state = session.tool_state
    if state.cursor is None:
        session.say(KEYS)
    state.cursor = place
    if (grip := state.grip) is not None:
        state.is_moving_grip = True
        apply_attempt(session, grip.label, grip.at(place), grip)
        state.is_moving_grip, state.grip = False, grip if grip.follows else None
    state.draw_cursor(session)


def _hint(in_view: InView[PointsScene]) -> str:
    kind = usual_kind(in_view.scene, in_view.active)
    if kind == "splits" and in_view.scene.task == "regression":
        return "Click to split the input, and drag to move a split. Y lets the model try."
    return HINTS[kind] if kind is None else f"{HINTS[kind]} Y lets the model try."


def _take(session: PointsSession) -> None:
    if session.in_lesson:  # a lesson's page decides what is shown
        return
    session.open_inspector("by_hand")
    if session.scene.attempt is None and (kind := usual_kind(session.scene, session.active)) is not None:
        apply_attempt(session, "Start by hand", Attempt(kind))  # which hides the model's answer


def _leave(session: PointsSession) -> None:
    session.tool_state.hide_cursor(session)
    attempt = session.scene.attempt
    if attempt is not None and not (attempt.parts or attempt.revealed or session.in_lesson):
        session.apply("Remove your answer", edits.remove_answer)


def _settings_from_answer(in_view: InView[PointsScene]) -> tuple[str, ...]:
    """Let It Try starts the model from the user's answer."""
    if (attempt := in_view.scene.attempt) is None:
        return ()
    return ("k",) if attempt.kind == "centres" else (START,)


def let_it_try(session: PointsSession) -> None:
    session.play(True)
    session.apply("Let it try", edits.let_it_try, restart=True)


TOOL = Tool(
    "by_hand",
    "By Hand",
    "gesture",
    "A",
    "Draw your own answer, then compare it with the model's.",
    ByHand,
    applies=lambda in_view: bool(kinds_for(in_view.scene)),
    other_hint=_hint,
    on_take=_take,
    on_leave=_leave,
    edits=_settings_from_answer,
)
LET_IT_TRY = Command(
    "let_it_try",
    "Let It Try",
    let_it_try,
    "Train",
    shortcuts=["Y"],
    icon="robot-outline",
    tip="Train the model, starting from your answer if it can",
    enabled=lambda session: session.scene.attempt is not None,
)
