"""The parts of an answer that can be dragged. The mouse and the keyboard both use them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from algorithms.by_hand import lines
from algorithms.core.arrays import Array
from playground.limits import UserError
from playground.render.viewport import Viewport
from playground.workbenches.points.by_hand.answer import Answer
from playground.workbenches.points.by_hand.attempt import MOST_PARTS, MOST_VERTICES, Attempt
from playground.workbenches.points.by_hand.marks import arrow_tip, cut_ends
from playground.workbenches.points.by_hand.measures import MOVES

REACH = 13  # pixels, as are the next three
STROKE_SPACING = 4
CLOSING_GAP = 22
SHORTEST_LINE = 8


class Grip(NamedTuple):
    label: str  # the name of the edit, for Undo
    at: Callable[[Array], Attempt]  # the attempt with the pointer at this place
    follows: bool = True  # whether it follows the pointer after the press


def take_hold(answer: Answer, viewport: Viewport, place: Array, shifted: bool) -> Grip:
    """Grip the part at this position, or else start a new part. Raise UserError if none can be added."""
    attempt, count = answer.attempt, len(answer.attempt.parts)
    if (grip := grip_on_part(answer, viewport, place)) is not None:
        return grip
    if attempt.kind == "line":
        return _new_line(answer, viewport, place)
    if count >= MOST_PARTS[attempt.kind]:
        raise UserError(f"The limit is {count:,} {MOVES[attempt.kind]}s. Right-click one to remove it.")
    if attempt.kind == "perceptron":
        return _update(answer, viewport, place)
    if attempt.kind == "sketch":
        return _stroke(answer, viewport, place)
    if attempt.kind == "splits":
        axis = int(shifted and answer.data.d > 1)
        return Grip("Add a split", lambda to: attempt.with_part(count, (*to, axis)))
    return Grip("Place a centre", lambda to: attempt.with_part(count, tuple(to)))


def grip_on_part(answer: Answer, viewport: Viewport, place: Array) -> Grip | None:
    attempt, places = answer.attempt, answer.places
    if attempt.kind == "line":
        return _on_line(answer, viewport, place) if attempt.parts else None
    if attempt.kind in ("perceptron", "sketch") or (index := part_at(answer, viewport, place)) is None:
        return None
    if attempt.kind == "centres":
        return Grip("Move a centre", lambda to: attempt.with_part(index, tuple(places[index] + to - place)))
    cut, scaler = answer.cuts[index], answer.data.context.inputs
    low, high = scaler.undo(np.array([cut.lower, cut.upper]))[:, cut.axis]
    room = viewport.pixel[cut.axis]  # it stays inside the leaf that it cuts

    def moved(to: Array) -> Attempt:
        anchor = places[index].copy()
        if shift := (to - place)[cut.axis]:
            anchor[cut.axis] = min(max(anchor[cut.axis] + shift, low + room), high - room)
        return attempt.with_part(index, (*anchor, cut.axis))

    return Grip("Move a split", moved)


def part_at(answer: Answer, viewport: Viewport, place: Array) -> int | None:
    """The latest part that passes near this place."""
    if answer.attempt.kind == "splits":
        near = [len(viewport.within(a, b, place[None], REACH / 2)) > 0 for a, b in cut_ends(answer, viewport)]
    elif answer.attempt.kind == "sketch":
        near = [viewport.nearest(place, stroke, REACH) is not None for stroke in answer.strokes]
    else:
        near = (viewport.pixels_from(place, answer.places) <= REACH).tolist()
    return max((index for index, is_near in enumerate(near) if is_near), default=None)


def without_part_at(answer: Answer, viewport: Viewport, place: Array) -> Attempt:
    """Remove the part at this position. A line is removed whole, and a perceptron loses its latest update."""
    attempt, index = answer.attempt, part_at(answer, viewport, place)
    if attempt.kind == "perceptron":
        return attempt._replace(parts=attempt.parts[:-1])
    if attempt.kind == "line":
        return attempt if grip_on_part(answer, viewport, place) is None else attempt._replace(parts=())
    return attempt if index is None else attempt.with_part(index, None)


def stops(answer: Answer, viewport: Viewport) -> Array:
    """The positions that the keyboard cursor can jump to, such as handles and mistakes."""
    if answer.attempt.kind == "perceptron":
        return np.asarray(answer.scene.points.xy[answer.mistakes])
    if answer.attempt.kind == "line" and answer.attempt.parts:
        turning = [arrow_tip(answer.places, viewport)] if answer.data.class_count else []
        return np.array([*answer.places, answer.places.mean(axis=0), *turning])
    return answer.places


def with_ends(attempt: Attempt, ends: Array) -> Attempt:
    return attempt._replace(parts=tuple(map(tuple, ends.tolist())))


def _on_line(answer: Answer, viewport: Viewport, place: Array) -> Grip | None:
    """A handle moves one end, the arrow turns the line, and anywhere else on it shifts it."""
    attempt, ends, pixel = answer.attempt, answer.places, viewport.pixel
    middle, half = ends.mean(axis=0), (ends[1] - ends[0]) / pixel / 2
    length = float(np.hypot(*half)) or 1.0

    def angle(to: Array) -> float:
        return float(np.arctan2(*((to - middle) / pixel)[::-1]))

    def turned(to: Array) -> Attempt:
        direction = angle(ends[1]) + angle(to) - angle(place)
        arm = length * np.array([np.cos(direction), np.sin(direction)]) * pixel
        return attempt if (to == place).all() else with_ends(attempt, np.array([middle - arm, middle + arm]))

    if (end := viewport.nearest(place, ends, REACH)) is not None:
        return Grip("Move the line", lambda to: attempt.with_part(end, tuple(ends[end] + (to - place))))
    offset = (place - middle) / pixel
    if abs(half[0] * offset[1] - half[1] * offset[0]) / length <= REACH / 2:
        return Grip("Move the line", lambda to: with_ends(attempt, ends + (to - place)))
    on_arrow = len(viewport.within(middle, arrow_tip(ends, viewport), place[None], REACH))
    return Grip("Turn the line", turned) if on_arrow and answer.data.class_count else None


def _new_line(answer: Answer, viewport: Viewport, start: Array) -> Grip:
    """Start a new line. θ points to the side that gives fewer mistakes."""
    data = answer.data

    def drawn(to: Array) -> Attempt:
        ends = np.array([start, to])
        if viewport.pixels_from(start, to[None])[0] < SHORTEST_LINE:
            return answer.attempt
        if data.class_count:
            theta = lines.separator_through(*data.context.inputs.apply(ends))
            ends = ends[::-1] if (lines.margins(data, theta) < 0).mean() > 0.5 else ends
        return with_ends(answer.attempt, ends)

    return Grip("Draw a line", drawn)


def _update(answer: Answer, viewport: Viewport, place: Array) -> Grip:
    points, attempt = answer.scene.points, answer.attempt
    if not len(answer.mistakes):
        raise UserError("No mistake is left, so the perceptron is done.")
    if (nearest := viewport.nearest(place, points.xy[answer.mistakes], REACH)) is None:
        raise UserError("The perceptron learns only from its mistakes. Pick one of the ringed points.")
    row = answer.mistakes[nearest]
    assert answer.model is not None
    sign = 1 if points.labels[row] == answer.model.classes[1] else -1
    return Grip("Update θ", lambda _: attempt.with_part(len(attempt.parts), (*points.xy[row], sign)), False)


def _stroke(answer: Answer, viewport: Viewport, start: Array) -> Grip:
    """Start a new stroke. A boundary that returns to its start is closed."""
    path, attempt = [start], answer.attempt

    def extended(to: Array) -> Attempt:
        pixels = viewport.pixels_from(to, path[-1][None])[0]
        if pixels >= STROKE_SPACING and len(path) < MOST_VERTICES - 1:
            path.append(to)
        gaps = viewport.pixels_from(start, np.array(path))
        closes = answer.data.class_count and gaps[-1] < CLOSING_GAP < gaps.max() / 1.5
        whole = np.ravel([*path, start] if closes else path)
        return attempt.with_part(len(attempt.parts), tuple(whole)) if len(path) > 1 else attempt

    return Grip("Sketch", extended)
