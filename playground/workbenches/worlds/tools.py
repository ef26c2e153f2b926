"""The tools that paint a world, draw a policy and steer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.reinforcement.graph import MAX_ACTIONS, ONLY_ACTION
from algorithms.reinforcement.grid import CLIFF, OPEN, WALL, Cell, GridWorld, Jump
from playground.render.marks import Mark
from playground.workbench.session import InView, Session, ToolState
from playground.workbench.tools import PAN, Gesture, Tool
from playground.workbenches.worlds import edits
from playground.workbenches.worlds.graphs.picture import GraphLayout, next_state
from playground.workbenches.worlds.pictures.layout import cell_at, centres, nearest_action
from playground.workbenches.worlds.pictures.painter import VISIT_VIEW, WEDGE_VIEW
from playground.workbenches.worlds.pictures.world import jump_marks
from playground.workbenches.worlds.scene import ANY_ACTION, WorldScene

STRONGEST_BY_CLICKS = 3
STEERING_KEYS = ("Up", "Right", "Down", "Left")  # by action
ACTION_KEYS = tuple(str(action + 1) for action in range(MAX_ACTIONS))  # among states and arrows


@dataclass
class WorldToolState(ToolState):
    amount: float = 1.0  # what the next exit, reward or jump pays
    action: str = ONLY_ACTION  # of the next arrow between states


class WorldGesture(Gesture[WorldScene, WorldToolState]):
    @property
    def world(self) -> GridWorld:
        return self.session.scene.world

    @property
    def amount(self) -> float:
        state = self.session.tool_state
        return -state.amount if self.press.shifted else state.amount

    def apply(self, label: str, edit: Any, *arguments: Any) -> None:
        self.session.apply(label, lambda scene: edit(scene, *arguments))


class CellStroke(WorldGesture):
    """Works on each cell along the pointer's path, without gaps however fast it moves."""

    def begin(self) -> None:
        self._last, self.first = self.press.place, cell_at(self.world, self.press.place)
        self.was = None if self.first is None else self.world.cell(self.first)
        self.path: list[Cell] = [] if self.first is None else [self.first]
        self._corners: list[Array] = []
        if self.path:
            self.cover(self.path)

    def passed(self, place: Array) -> None:
        self._corners.append(place)

    def drag(self, place: Array) -> None:
        known = len(self.path)
        for corner in (*self._corners, place):
            count = min(int(8 * abs(corner - self._last).sum()) + 2, 2000)
            for between in np.linspace(self._last, corner, count):
                if (at := cell_at(self.world, between)) is not None and [at] != self.path[-1:]:
                    self.path.append(at)
            self._last = corner
        self._corners = []
        if len(self.path) > known:
            self.cover(self.path[max(known - 1, 0) :])

    def cover(self, cells: list[Cell]) -> None:
        """Edit the newest cells of the path. Each call begins with the last cell of the previous call."""
        raise NotImplementedError


class PaintWall(CellStroke):
    cell, name = WALL, "walls"

    def cover(self, cells: list[Cell]) -> None:
        if self.was == self.cell:  # a stroke that starts on a wall removes walls
            self.apply(
                f"Remove {self.name}",
                edits.paint,
                [at for at in cells if self.world.cell(at) == self.cell],
                OPEN,
            )
        else:
            self.apply(f"Paint {self.name}", edits.paint, cells, self.cell)


class PaintCliff(PaintWall):
    cell, name = CLIFF, "cliffs"


class PaintExit(CellStroke):
    def cover(self, cells: list[Cell]) -> None:
        self.apply("Paint exits", edits.paint_exit, cells, self.amount)


class PaintReward(CellStroke):
    def cover(self, cells: list[Cell]) -> None:
        self.apply("Paint rewards", edits.put_rewards, cells, self.amount)


class MoveStart(CellStroke):
    def cover(self, cells: list[Cell]) -> None:
        self.apply("Move the start", edits.move_start, cells[-1])


class Erase(CellStroke):
    def cover(self, cells: list[Cell]) -> None:
        self.apply("Erase", edits.erase, cells)


class DrawPolicy(CellStroke):
    """Each cell points to the next of the stroke. A click points towards the side that it is nearest."""

    def cover(self, cells: list[Cell]) -> None:
        steps = zip(cells, np.diff(cells, axis=0), strict=False)
        self._draw({at: nearest_action(np.array([across, -down])) for at, (down, across) in steps})

    def end(self) -> None:
        if len(self.path) == 1:
            shift = self._last - (
                self.press.place if self.has_moved else centres(self.world, self.world.state(*self.path[0]))
            )
            self._draw({self.path[0]: nearest_action(shift)})

    def _draw(self, arrows: dict[Cell, int]) -> None:
        if arrows:
            self.apply("Draw a policy", edits.draw_policy, self.session.active, arrows)


class ErasePolicy(CellStroke):
    def cover(self, cells: list[Cell]) -> None:
        if self.session.scene.drawn:
            self.apply(
                "Erase arrows", edits.draw_policy, self.session.active, dict.fromkeys(cells, ANY_ACTION)
            )


class ChangeWind(WorldGesture):
    def begin(self) -> None:
        self._at = cell_at(self.world, self.press.place)

    def drag(self, place: Array) -> None:
        height = self.world.height
        self._set(int(np.clip(np.round(place[1] - self.press.place[1]), -height, height)))

    def end(self) -> None:
        if self._at is not None and not self.has_moved:
            strength = self.world.wind[self._at[1]] if self.world.wind else 0
            self._set(strength + 1 if strength < STRONGEST_BY_CLICKS else 0)

    def _set(self, strength: int) -> None:
        if self._at is not None:
            self.apply("Change the wind", edits.set_wind, self._at[1], strength)


class RemoveWind(CellStroke):
    def cover(self, cells: list[Cell]) -> None:
        for _, column in cells:
            self.apply("Remove the wind", edits.set_wind, column, 0)


class AddJump(WorldGesture):
    def begin(self) -> None:
        self._source = self._target = cell_at(self.world, self.press.place)

    def drag(self, place: Array) -> None:
        self._target = cell_at(self.world, place)

    def end(self) -> None:
        if (jump := self._jump()) is not None:
            self.apply("Add jump", edits.add_jump, *jump)
        else:
            self.session.say("Drag from one cell to another to make a jump.")

    def marks(self) -> list[Mark]:
        jump = self._jump()
        return jump_marks(self.world, () if jump is None else (jump,), float(1 / self.viewport.pixel.max()))

    def _jump(self) -> Jump | None:
        if self._source is None or self._target is None or self._source == self._target:
            return None
        return Jump(self._source, self._target, self.amount)


class Steer(WorldGesture):
    def begin(self) -> None:
        if self.session.scene.graph is None:
            self._towards_the_click()
        else:
            self._along_the_arrow()

    def _along_the_arrow(self) -> None:
        layout, s = GraphLayout(self.session.scene, self.viewport), agent_state(self.session)
        graph, part = layout.graph, layout.part_at(self.press.place)
        if isinstance(part, int) and graph.moves[part].source == graph.states[s]:
            steer(self.session, graph.actions[s].index(graph.moves[part].action))
        else:
            self.session.say(f"The agent is in “{graph.states[s]}”. Click an arrow that starts there.")

    def _towards_the_click(self) -> None:
        frame = self.session.run()
        record = None if frame is None or frame.step is None else getattr(frame.step.model, "record", None)
        if record is None or not record.playing:  # the next move is made from the start
            starts = np.flatnonzero(self.world.cells == "S")
            here = centres(self.world, starts[0]) if len(starts) else self.viewport.centre
        else:
            here = centres(self.world, record.trail[-1])
        steer(self.session, nearest_action(self.press.place - here))


def agent_state(session: Session[WorldScene]) -> int:
    """Among states and arrows, the state from which the agent makes its next move."""
    frame = session.run()
    return next_state(None if frame is None or frame.step is None else frame.step.model, session.scene)


def take_over(session: Session[WorldScene]) -> None:
    """Start steering. The agent stops where it is, and the cells show Q, which each move changes."""
    session.set_switches({WEDGE_VIEW: True, VISIT_VIEW: False})
    session.apply("Take over", lambda scene: edits.take_over(scene, session.active))


def steer(session: Session[WorldScene], action: int) -> None:
    if (graph := session.scene.graph) is not None:
        state = agent_state(session)
        if action >= max(len(graph.actions[state]), 1):
            session.say(f"“{graph.states[state]}” has no action {action + 1}.")
            return
    session.apply("Steer", lambda scene: edits.steer(scene, session.active, action))
    session.play(True)


def hand_over(session: Session[WorldScene]) -> None:
    if session.scene.waits:
        session.apply("Hand over", edits.hand_over)
        session.play(True)


def key_action(session: Session[WorldScene], key: str) -> Callable[[], object] | None:
    keys = STEERING_KEYS if session.scene.graph is None else ACTION_KEYS
    return partial(steer, session, keys.index(key)) if key in keys and session.scene.waits else None


def lesson_tool(in_view: InView[WorldScene]) -> str:
    if in_view.scene.waits:
        return "steer"
    if getattr(in_view.learner, "policy", "") != "drawn":
        return ""
    return "policy" if in_view.scene.graph is None else "choose_policy"


_ERASES = " Right-click erases."
_NEGATES = " Shift makes it negative."
_TOOLS = (
    Tool(
        "wall",
        "Wall",
        "wall",
        "W",
        "Draw walls. Point at a cell to see its sum.",
        PaintWall,
        Erase,
    ),
    Tool(
        "exit", "Exit", "flag-checkered", "X", "Click to make an exit." + _NEGATES + _ERASES, PaintExit, Erase
    ),
    Tool(
        "reward",
        "Reward",
        "circle-multiple-outline",
        "G",
        "Click a cell to give a reward for each move into it." + _NEGATES,
        PaintReward,
        Erase,
    ),
    Tool(
        "cliff",
        "Cliff",
        "texture-box",
        "C",
        "Click or drag to draw cliffs, which send the agent back to the start.",
        PaintCliff,
        Erase,
    ),
    Tool(
        "wind",
        "Wind",
        "weather-windy",
        "D",
        "Click a column for more wind, or drag up or down. Right-click removes it.",
        ChangeWind,
        RemoveWind,
    ),
    Tool(
        "jump",
        "Jump",
        "redo-variant",
        "J",
        "Drag from one cell to another to make a jump." + _ERASES,
        AddJump,
        Erase,
    ),
    Tool(
        "start",
        "Start",
        "map-marker-outline",
        "S",
        "Click where episodes start. With no start, they begin anywhere.",
        MoveStart,
        Erase,
    ),
    Tool("erase", "Erase", "eraser", "E", "Click or drag to clear cells.", Erase, Erase),
    Tool(
        "policy",
        "Draw a Policy",
        "arrow-decision-outline",
        "P",
        "Drag along a route to draw a policy and see its values." + _ERASES,
        DrawPolicy,
        ErasePolicy,
    ),
)
*TOOLS, GRID_PAN = (
    replace(tool, applies=lambda in_view: in_view.scene.graph is None) for tool in (*_TOOLS, PAN)
)
STEER = Tool(
    "steer",
    "Steer",
    "gamepad-outline",
    "A",
    "Clicks or keys move the agent. Space lets it continue by itself.",
    Steer,
    on_take=take_over,
)
