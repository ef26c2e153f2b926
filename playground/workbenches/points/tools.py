"""The tools that draw, move, erase and select points."""

from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from playground.render.marks import Area, Line, Mark, box
from playground.render.view import View
from playground.workbench.tools import PAN, Gesture, Press, Stroke, Tool
from playground.workbenches.points import edits, model_settings
from playground.workbenches.points.by_hand import tool as by_hand
from playground.workbenches.points.scene import PointsScene
from playground.workbenches.points.session import NO_ROWS, PointsToolState, select

REACH = 8  # a press within this many pixels grabs a point
CENTRE_REACH = 13


class PointsGesture(Gesture[PointsScene, PointsToolState]):
    @property
    def label(self) -> int:
        """The class to draw; with Shift, the next one."""
        scene, current = self.session.scene, self.session.tool_state.current_class
        return (current + 1) % len(scene.class_names) if self.press.shifted else current

    def placed(self, xy: Array) -> Array:
        return edits.snapped(xy, self.viewport.grid_spacing()) if "snap" in self.session.switches else xy

    def point_under(self, place: Array) -> int | None:
        return self.viewport.nearest(place, self.session.scene.points.xy, REACH)


class AddOrMove(PointsGesture):
    """A click adds a point, also on top of another. Dragging a point moves it."""

    def begin(self) -> None:
        self.row = self.point_under(self.press.place)
        self.added = self.row is None and self._add()
        if self.added:
            self.row = len(self.session.scene.points) - 1
        if self.row is not None:
            self.grip = self.session.scene.points.xy[self.row] - self.press.place

    def drag(self, place: Array) -> None:
        if self.row is not None:
            xy = self.placed(place + self.grip)
            self.session.apply("Move point", lambda scene: edits.move_points(scene, self.row, xy))

    def end(self) -> None:
        if self.row is not None and not self.added and not self.has_moved:
            self._add()

    def _add(self) -> bool:
        xy = self.placed(self.press.place)
        return self.session.apply("Add point", lambda scene: edits.add_points(scene, xy, self.label))


class Remove(PointsGesture):
    def begin(self) -> None:
        self.drag(self.press.place)

    def drag(self, place: Array) -> None:
        if (row := self.viewport.nearest(place, self.session.scene.points.xy, 1.5 * REACH)) is not None:
            self.session.apply("Remove point", lambda scene: edits.remove_points(scene, row))


class Spray(Stroke[PointsScene, PointsToolState], PointsGesture):
    def begin(self) -> None:
        super().begin()
        self._dab(self.last[None])

    def move(self, place: Array) -> None:
        distance = self.viewport.pixels_from(self.last, place[None])[0]
        if count := min(int(distance / (self.session.tool_state.radius / 3)), 100):
            path, self.last = np.linspace(self.last, place, count + 1)[1:], place
            self._dab(path)

    def _dab(self, path: Array) -> None:
        tool_state = self.session.tool_state
        xy = self.placed(
            edits.sprayed(
                path, tool_state.radius * self.viewport.pixel, 1 + tool_state.radius // 10, self.session.rng
            )
        )
        self.session.apply("Brush", lambda scene: edits.add_points(scene, xy, self.label))


class Sweep(Stroke[PointsScene, PointsToolState], PointsGesture):
    """A stroke that works on the points that are already there."""

    def begin(self) -> None:
        super().begin()
        self.move(self.last)

    def sweep_to(self, place: Array) -> Array:
        """Move the brush to this position, and return the rows that it passes over."""
        start, self.last = self.last, place
        return self.viewport.within(
            start, place, self.session.scene.points.xy, self.session.tool_state.radius
        )


class Erase(Sweep):
    def move(self, place: Array) -> None:
        if len(rows := self.sweep_to(place)):
            self.session.apply("Erase", lambda scene: edits.remove_points(scene, rows))


class Relabel(Sweep):
    def move(self, place: Array) -> None:
        rows, (table, target) = (
            self.sweep_to(place),
            (self.session.scene.table, self.session.scene.roles.target),
        )
        if table is not None and target is not None:
            value = table.held_values[target]
            if len(rows := rows[self.session.scene.points.cells[rows, target] != value]):
                self.session.apply("Repaint", lambda scene: edits.set_cells(scene, rows, target, value))
        elif len(rows := rows[self.session.scene.points.shown_labels[rows] != self.label]):
            self.session.apply("Relabel", lambda scene: edits.relabel(scene, rows, self.label))


class Select(PointsGesture):
    """Drag a box around points, or drag any selected point to move them all. Shift adds to the selection."""

    def begin(self) -> None:
        session, held = self.session, self.point_under(self.press.place)
        self.corner: Array | None = self.press.place if held is None else None
        self.kept = session.tool_state.selection if self.press.shifted else NO_ROWS
        if held is None or held not in session.tool_state.selection:
            select(session, self.kept if held is None else np.union1d(self.kept, [held]))
        self.rows, self.origins = (
            session.tool_state.selection,
            session.scene.points.xy[session.tool_state.selection],
        )

    def drag(self, place: Array) -> None:
        if self.corner is None:
            xy = self.placed(self.origins + place - self.press.place)
            self.session.apply("Move points", lambda scene: edits.move_points(scene, self.rows, xy))
        else:
            self.corner = place
            inside = np.flatnonzero(self._box().holds(self.session.scene.points.xy))
            select(self.session, np.union1d(self.kept, inside))

    def marks(self) -> list[Mark]:
        outline = None if self.corner is None else box(self._box())
        return (
            [] if outline is None else [Area(outline, opacity=0.08), Line(outline, "accent", 1, front=True)]
        )

    def _box(self) -> View:
        (left, bottom), (right, top) = np.sort([self.press.place, self.corner], axis=0)
        return View(left, right, bottom, top)


class MoveCentre(PointsGesture):
    """Drag a centre, or with the centre tool place the next one. The run starts again from there."""

    def begin(self) -> None:
        self.centres = centres_of(self.press)
        self.index = centre_under(self.press)
        if self.index is None:
            self.centres = model_settings.placed_centres(self.session.learner)
            self.index = len(self.centres)
            self.drag(self.press.place)

    def drag(self, place: Array) -> None:
        assert self.centres is not None and self.index is not None
        centres = np.vstack([self.centres[: self.index], self.placed(place), self.centres[self.index + 1 :]])
        active = self.session.active
        self.session.apply("Place centre", lambda scene: model_settings.place_centres(scene, active, centres))


def centres_of(press: Press) -> Array | None:
    """The centres of the model on the pressed canvas, or None if the user cannot move them."""
    movable = press.picture is not None and model_settings.takes_centres(press.session.learner)
    return press.picture.detail if press.picture is not None and movable else None


def centre_under(press: Press) -> int | None:
    centres = centres_of(press)
    return None if centres is None else press.viewport.nearest(press.place, centres, CENTRE_REACH)


def gesture_for(tool: Tool, press: Press) -> type[Gesture[Any, Any]]:
    if tool is by_hand.TOOL:
        return by_hand.RemovePart if press.is_right else by_hand.ByHand
    if press.is_right:
        return Remove
    if tool.key == "point" and by_hand.presses_a_handle(press):
        return by_hand.ByHand
    if tool.key == "point" and centre_under(press) is not None:
        return MoveCentre
    return tool.gesture if tool.applies(press.session.in_view) else AddOrMove


TOOLS = (
    Tool(
        "point",
        "Point",
        "dots-triangle",
        "P",
        "Click to add a point, Shift-click for the next class. Drag to move, right-click to remove.",
        AddOrMove,
        other_hint=lambda in_view: (
            ""
            if in_view.scene.task == "classification"
            else "Click to add a point. Drag to move, right-click to remove."
        ),
    ),
    Tool("brush", "Brush", "spray", "B", "Drag to spray points of the current class.", Spray),
    Tool("erase", "Erase", "eraser", "E", "Drag to erase points.", Erase),
    Tool(
        "select",
        "Select",
        "selection-drag",
        "S",
        "Drag a box, then move the points, press Delete, or pick a class to relabel them.",
        Select,
    ),
    Tool(
        "relabel",
        "Relabel",
        "format-color-fill",
        "L",
        "Drag over points to give them the current class, or the current value.",
        Relabel,
        applies=lambda in_view: (
            in_view.scene.task == "classification" or in_view.scene.coloured_target is not None
        ),
    ),
    PAN,
    Tool(
        "centre",
        "Centres",
        "target",
        "C",
        "Click to place the starting centres one by one, or drag one.",
        MoveCentre,
        applies=lambda in_view: model_settings.takes_centres(in_view.learner) and not in_view.scene.is_sliced,
        edits=lambda _: ("init", "centres", "restarts"),
    ),
    by_hand.TOOL,
)
