"""The tools and fields with which the user draws states and arrows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from algorithms.core.arrays import Array
from algorithms.core.settings import Setting
from algorithms.reinforcement.graph import Transition
from algorithms.reinforcement.mdp import MAX_REWARD
from playground.render.marks import Arrows, Mark
from playground.workbench.commands import editing
from playground.workbench.forms import Button, Controls, Dropdown, Field, Note, TextBox
from playground.workbench.session import InView
from playground.workbench.tools import Tool
from playground.workbenches.worlds.graphs import edits
from playground.workbenches.worlds.graphs.picture import GraphLayout
from playground.workbenches.worlds.scene import WorldScene
from playground.workbenches.worlds.tools import WorldGesture


class GraphGesture(WorldGesture):
    def begin(self) -> None:
        self.layout = GraphLayout(self.session.scene, self.viewport)
        self.part, self.last = self.layout.part_at(self.press.place), self.press.place

    def select(self) -> None:
        self.session.adjust(lambda scene: replace(scene, selected=self.part))


class PlaceState(GraphGesture):
    def begin(self) -> None:
        super().begin()
        if self.part is None:
            self.apply("Add state", edits.add_state, self.layout.place_at(self.press.place))
            self.part = GraphLayout(self.session.scene, self.viewport).part_at(self.press.place)
        else:
            self.select()

    def drag(self, place: Array) -> None:
        if isinstance(self.part, str):
            self.apply("Move state", edits.move_state, self.part, self.layout.place_at(place))


class DrawMove(GraphGesture):
    def drag(self, place: Array) -> None:
        self.last = place

    def marks(self) -> list[Mark]:
        if not (self.has_moved and isinstance(self.part, str)):
            return []
        return [Arrows(self.press.place[None], self.last[None], "accent", 2)]

    def end(self) -> None:
        if not self.has_moved:
            self.select()
        elif isinstance(self.part, str) and isinstance(target := self.layout.part_at(self.last), str):
            self.apply(
                "Add arrow", edits.add_move, self.part, self.session.tool_state.action, target, self.amount
            )


class Remove(GraphGesture):
    def end(self) -> None:
        if self.part is not None:
            self.apply("Remove", edits.remove, self.part)


class ChooseAction(GraphGesture):
    def end(self) -> None:
        if self.part is None:
            return
        state, action = (
            (self.part, "") if isinstance(self.part, str) else self.layout.graph.moves[self.part][:2]
        )
        self.apply(
            "Draw a policy",
            edits.choose_action,
            self.session.active,
            state,
            "" if self.press.is_right else action,
        )


def _is_graph(in_view: InView[WorldScene]) -> bool:
    return in_view.scene.graph is not None


TOOLS = (
    Tool(
        "state",
        "State",
        "circle-outline",
        "Q",
        "Click to add a state, or drag one. Click an arrow to edit it. Point at a state to see its sum.",
        PlaceState,
        Remove,
        applies=_is_graph,
    ),
    Tool(
        "arrow",
        "Arrow",
        "arrow-top-right",
        "T",
        "Drag from a state to another, or within one for a loop. Right-click removes.",
        DrawMove,
        Remove,
        applies=_is_graph,
    ),
    Tool(
        "choose_policy",
        "Choose a Policy",
        "arrow-decision-outline",
        "U",
        "Click an arrow to always take its action. Click a state to choose at random there.",
        ChooseAction,
        ChooseAction,
        applies=_is_graph,
    ),
)


def _selected_move(scene: WorldScene) -> Transition | None:
    if scene.graph is None or not isinstance(scene.selected, int):
        return None
    return scene.graph.moves[scene.selected]


def _selected_state(scene: WorldScene) -> str:
    return scene.selected if isinstance(scene.selected, str) else ""


def _parts(scene: WorldScene) -> list[tuple[str, str | int]]:
    if scene.graph is None:
        return []
    moves = [(f"{m.source} → {m.target} ({m.action})", at) for at, m in enumerate(scene.graph.moves)]
    return [*((state, state) for state in scene.graph.states), *moves]


def _move_field(name: str, entry: Any) -> Field[WorldScene]:
    def edit(scene: WorldScene, value: Any) -> WorldScene:
        return (
            edits.change_move(scene, scene.selected, **{name: value})
            if isinstance(scene.selected, int)
            else scene
        )

    def read(scene: WorldScene) -> Any:
        return getattr(_selected_move(scene) or Transition("", "", ""), name)

    return Field(f"move_{name}", entry, read, edit, shown=_selected_move)


def _on_selected(label: str, edit: Callable[[WorldScene, Any], WorldScene]) -> Callable[[Any], bool]:
    return editing(label, lambda scene: edit(scene, scene.selected))


FIELDS: Controls = [
    Field(
        "selected_part",
        Dropdown("Edit", _parts, "The state or arrow to edit. You can also click it.", placeholder="Choose"),
        lambda scene: scene.selected,
        lambda scene, part: replace(scene, selected=part),
        "view",
        shown=lambda scene: scene.graph,
    ),
    Field(
        "state_name",
        TextBox("Name"),
        _selected_state,
        lambda scene, name: edits.rename_state(scene, _selected_state(scene), name),
        shown=_selected_state,
    ),
    _move_field(
        "action", TextBox("Action", "A state's arrows with the same action are its possible outcomes.")
    ),
    _move_field(
        "chance", Setting(1, "Chance", "How often the action has this outcome.", {"ge": 0, "le": 1}, (0, 1))
    ),
    _move_field(
        "reward",
        Setting(0, "Reward", "Paid for this move.", {"ge": -MAX_REWARD, "le": MAX_REWARD}, (-10, 10)),
    ),
    Button(
        "start_here",
        "Start here",
        _on_selected("Start here", edits.start_at),
        "Begin each episode in this state",
        shown=lambda session: _selected_state(session.scene),
    ),
    Button(
        "remove_part",
        "Remove",
        _on_selected("Remove", edits.remove),
        "Remove this state or arrow",
        shown=lambda session: session.scene.selected is not None,
    ),
    Button(
        "normalise",
        "Scale to sum to 1",
        editing("Scale the chances", edits.normalise),
        "Divide each action's chances by their sum",
        shown=lambda session: session.scene.graph and session.scene.graph.wrong_sums,
    ),
    Note("A state with no arrows from it ends the episode.", shown=lambda session: session.scene.graph),
]
