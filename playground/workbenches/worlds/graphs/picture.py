"""A world of states and arrows, and what a model has learned in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.step import Step
from algorithms.reinforcement.acting import Learned
from algorithms.reinforcement.graph import GraphWorld, Transition
from algorithms.reinforcement.model import Solution
from algorithms.reinforcement.sweeps import Plan
from algorithms.reinforcement.temporal_difference import UpdatedTable
from playground.render.boxes import LETTER_WIDTH, Box, PixelLayout
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO
from playground.render.marks import Dots, Label, Line, Mark, Tint, joined
from playground.render.state_diagram import StateDiagram
from playground.render.viewport import Viewport
from playground.wording import counted, number_text, shortened
from playground.workbench.painter import Curve, Drawing, Painter
from playground.workbenches.worlds.graphs.edits import graph_of, places_of
from playground.workbenches.worlds.measures import episode_curves
from playground.workbenches.worlds.pictures.layout import largest_size
from playground.workbenches.worlds.pictures.painter import ONE_DASH, VISIT_VIEW, WEDGE_VIEW
from playground.workbenches.worlds.pictures.sums import about_state, update_sum
from playground.workbenches.worlds.scene import Place, WorldScene

ACTION_TINTS = (2, 3, 4, 5, 6, 7, 8, 9)  # the first two colours stand for the sign of a value
MOST_LABELLED = 60  # arrows
DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)


@dataclass(frozen=True)
class GraphPage(PixelLayout):
    @cached_property
    def zoom(self) -> float:
        """The diagram grows with the canvas, so that it can be read on a projector."""
        return float(np.clip(min(self.viewport.width / 620, self.viewport.height / 440), 0.5, 2))


@dataclass(frozen=True, eq=False)
class GraphLayout:
    scene: WorldScene
    viewport: Viewport

    @property
    def graph(self) -> GraphWorld:
        return graph_of(self.scene)

    @cached_property
    def page(self) -> GraphPage:
        return GraphPage(self.viewport)

    @cached_property
    def diagram(self) -> StateDiagram[str]:
        width, height = self.page.width, self.page.height
        centres = {s: complex(x * width, y * height) for s, (x, y) in places_of(self.scene).items()}
        nearest = min((abs(a - b) for a, b in combinations(centres.values(), 2)), default=np.inf)
        radius = float(np.clip(nearest / 3.2, 16, 34))
        return StateDiagram(self.page, centres, radius, complex(width / 2, height / 2))

    def place_at(self, place: Array) -> Place:
        x, y = np.clip(
            np.divide(self.page.at(place), (self.page.width, self.page.height)), 0.04, 0.96
        ).tolist()
        return round(x, 3), round(y, 3)

    @cached_property
    def _spare_directions(self) -> dict[str, list[complex]]:
        """For each state, the directions of its loops and then of the start's arrow, far from its others."""
        centres, found = self.diagram.centres, {}
        for state, centre in centres.items():
            ends = [(m.source, m.target) for m in self.graph.moves if state in (m.source, m.target)]
            ways = [centres[end] - centre for pair in ends for end in pair if centres[end] != centre]
            used = [way / abs(way) for way in ways]
            tips, page = (
                centre + 3 * self.diagram.radius * DIRECTIONS,
                Box(0, 0, self.page.width, self.page.height),
            )
            fits = np.array([page.holds(tip.real, tip.imag) for tip in tips])
            for loops_left in range(ends.count((state, state)), -1, -1):
                avoided = used if loops_left else [*used, 1j]  # the state's Q would hide a start from below
                room = abs(DIRECTIONS[:, None] - avoided).min(axis=1, initial=1.5) + fits
                # Above or below a state, a loop's wide label is not cut off by the canvas's edge.
                used.append(DIRECTIONS[(room + 0.3 * abs(DIRECTIONS.imag) - 0.01 * DIRECTIONS.imag).argmax()])
            found[state] = used[len(ways) :]
        return found

    @cached_property
    def paths(self) -> list[Array]:
        pairs, found = [(move.source, move.target) for move in self.graph.moves], []
        for at, (source, target) in enumerate(pairs):
            lane = pairs[:at].count((source, target))
            loop = self._spare_directions[source][lane] if source == target else None
            found.append(self.diagram.path(source, target, lane, loop))
        return found

    @cached_property
    def _actions(self) -> list[str]:
        return list(dict.fromkeys(move.action for move in self.graph.moves))

    def tint(self, move: Transition) -> Tint:
        return ACTION_TINTS[self._actions.index(move.action) % len(ACTION_TINTS)]

    @property
    def _is_roomy(self) -> bool:
        return self.page.zoom * self.diagram.radius >= 32

    @property
    def _letter(self) -> float:
        """The width of a letter of an arrow's text."""
        return LETTER_WIDTH * (1.15 if self._is_roomy else 1) * self.viewport.scale / self.page.zoom

    @cached_property
    def labels(self) -> list[tuple[str, Box]]:
        """Each arrow's text, at the first place along it where it covers no state and no other text."""
        found: list[tuple[str, Box]] = []
        taken = [self.diagram.box(state).grown(-4, -4) for state in self.graph.states]
        for move, path in zip(self.graph.moves, self.paths, strict=True):
            lines = [f"p {number_text(move.chance, 3)}"]
            if move.reward:
                lines[0] += f", r {'+' if move.reward > 0 else ''}{number_text(move.reward, 3)}"
            if len(self._actions) > 1:
                lines.insert(0, shortened(move.action, 14))
            size = self._letter * (max(map(len, lines)) / 2 + 0.5), self._letter * (1.2 * len(lines) + 0.2)
            places = path[[20, 15, 25, 11, 29]]
            if move.source == move.target:  # beside the loop, which it would otherwise hide
                away = (places[0] - self.diagram.centres[move.source]) / self.diagram.radius / 1.87
                places = places[:1] + complex(away.real * size[0], away.imag * size[1])
            boxes = [Box(at.real, at.imag, 0, 0).grown(*size) for at in places]
            box = next((box for box in boxes if not any(map(box.overlaps, taken))), boxes[0])
            box = box.moved_into(Box(0, 0, self.page.width, self.page.height))
            found.append(("\n".join(lines), box))
            taken.append(box)
        return found

    def part_at(self, place: Array) -> str | int | None:
        """The name of the state or the index of the move at this place."""
        x, y = self.page.at(place)
        if (state := self.diagram.state_at(x, y)) is not None or not self.paths:
            return state
        for at, (_, box) in enumerate(self.labels if len(self.paths) <= MOST_LABELLED else ()):
            if box.holds(x, y):
                return at
        distances = abs(np.array(self.paths) - complex(x, y)).min(axis=1)
        return int(distances.argmin()) if distances.min() < 9 else None

    def marks(self) -> list[Mark]:
        graph, diagram, selected = self.graph, self.diagram, self.scene.selected
        ends = [state for state, actions in zip(graph.states, graph.actions, strict=True) if not actions]
        start = diagram.entry(graph.states[0], self._spare_directions[graph.states[0]][-1])
        marks: list[Mark] = [diagram.outlines(graph.states), diagram.outlines(ends, gap=3)]
        marks += diagram.arrows([start], "ink", 2, "start")
        marks += [diagram.title(state, state) for state in graph.states]
        if isinstance(selected, str):
            marks.append(diagram.outlines([selected], "accent", 3))
        for at, (move, path) in enumerate(zip(graph.moves, self.paths, strict=True)):
            is_wrong = move[:2] in graph.wrong_sums
            marks += diagram.arrows(
                [path], "warning" if is_wrong else self.tint(move), 3.4 if at == selected else 1.7
            )
            if len(self.paths) <= MOST_LABELLED or at == selected:
                text, box = self.labels[at]
                tint = "warning" if is_wrong else "accent" if at == selected else "ink"
                marks.append(
                    diagram.label(
                        complex(box.left + box.width / 2, box.top + box.height / 2),
                        text,
                        tint,
                        not self._is_roomy,
                    )
                )
        for state in dict.fromkeys(state for state, _ in graph.wrong_sums):
            lines = [
                f"{shortened(action, 14)}: sum {total:.7g}, not 1"
                for (source, action), total in graph.wrong_sums.items()
                if source == state
            ]
            marks.append(
                diagram.label(diagram.centres[state] + 0.55j * diagram.radius, "\n".join(lines), "warning")
            )
        return marks


def next_state(model: object, scene: WorldScene) -> int:
    """Where an agent makes its next move. Between episodes, that is the start."""
    if isinstance(model, Learned) and model.mdp.graph == scene.graph and model.record.playing:
        return int(model.record.trail[-1])
    return 0


class GraphPainter(Painter[WorldScene]):
    @cached_property
    def _layout(self) -> GraphLayout:
        return GraphLayout(self.scene, self.viewport)

    def draw(self, step: Step[Solution], budget: float | None) -> Drawing:
        model, layout = step.model, self._layout
        if model.mdp.graph != layout.graph:  # the step of an earlier scene
            return Drawing(())
        marks = self._values(model)
        if "policy-arrows" in self.switches:
            marks += self._policy(model)
        offered = ["cell-numbers", "policy-arrows"]
        if getattr(model, "evaluated", getattr(model, "theta", None)) is not None:
            offered.append("greedy-arrows")
        if isinstance(model, Learned):
            offered.append("agent")
            if "agent" in self.switches:
                diagram = layout.diagram
                here = diagram.centres[layout.graph.states[model.record.trail[-1]]]
                marks.append(
                    Dots(diagram.xy(here + diagram.radius * (0.75 - 0.75j))[None], "accent", 16, name="agent")
                )
        if isinstance(model, Plan) and model.stages is not None:
            text = f"{counted(len(model.stages) - 1, 'step')} to go"
            marks.append(layout.diagram.label(complex(layout.page.width / 2, 14), text, small=False))
        if isinstance(model, UpdatedTable) and self.scene.waits:
            marks += self._steering(model)
        return Drawing(marks, offered=tuple(offered))

    def _steering(self, model: UpdatedTable) -> list[Mark]:
        """The latest update, and the actions from which the user can choose next."""
        layout, s = self._layout, next_state(model, self.scene)
        state, page = layout.graph.states[s], layout.page
        actions = (f"{at} {shortened(action, 14)}" for at, action in enumerate(layout.graph.actions[s], 1))
        lines = [update_sum(model), f"In {state}, click an arrow or press its number: {', '.join(actions)}"]
        return [
            layout.diagram.outlines([state], "accent", 3),
            Label(
                *page.place(page.width / 2, 4), "\n".join(filter(None, lines)), anchor=(0.5, 0), plate=True
            ),
        ]

    def curves(self, step: Step[Any]) -> tuple[Curve, ...]:
        return episode_curves(step.model) if isinstance(step.model, Learned) else ()

    def pointed(self, step: Step[Any] | None, place: Array) -> Sequence[Mark]:
        layout, graph = self._layout, self._layout.graph
        if (part := layout.part_at(place)) is None or step is None or step.model.mdp.graph != graph:
            return ()
        state = part if isinstance(part, str) else graph.moves[part].source
        is_low = layout.diagram.centres[state].imag > layout.page.height / 2
        x, y = layout.page.place(4, 4 if is_low else layout.page.height - 4)
        text = about_state(step.model, graph.states.index(state))
        return [
            layout.diagram.outlines([state], "ink", 3),
            Label(x, y, text, anchor=(0, 0 if is_low else 1), plate=True),
        ]

    def _values(self, model: Solution) -> list[Mark]:
        diagram, graph, values = self._layout.diagram, self._layout.graph, model.values
        scale, marks = largest_size(values, model.optimal_values) or 1.0, list[Mark]()
        for s, (state, value) in enumerate(zip(graph.states, values.tolist(), strict=True)):
            strength = 0.5 * min(abs(float(np.nan_to_num(value))) / scale, 1)
            marks.append(diagram.discs([state], ABOVE_ZERO if value > 0 else BELOW_ZERO, strength))
            if VISIT_VIEW in self.switches and isinstance(model, Learned):
                marks.append(diagram.subtitle(state, f"{model.record.visits[s]:,}", None))
            elif "cell-numbers" in self.switches:
                marks.append(diagram.subtitle(state, number_text(value), None))
            if WEDGE_VIEW in self.switches and graph.actions[s]:
                pairs = zip(graph.actions[s], model.q[s].tolist(), strict=False)
                lines = [f"Q({shortened(action, 12)}) = {number_text(q)}" for action, q in pairs]
                marks.append(
                    diagram.label(
                        diagram.centres[state] + 1j * (diagram.radius + 8 * len(lines)), "\n".join(lines)
                    )
                )
        return marks

    def _policy(self, model: Solution) -> list[Mark]:
        """A broad band lies under the arrows of the actions that the policy takes, where it has a choice."""
        layout, graph = self._layout, self._layout.graph
        policy = model.greedy if "greedy-arrows" in self.switches else model.followed
        bands: dict[float, list[Array]] = {}
        for move, path in zip(graph.moves, layout.paths, strict=True):
            s = graph.states.index(move.source)
            chance = round(float(policy[s, graph.actions[s].index(move.action)]), 1)
            if chance and model.mdp.actions > 1:
                bands.setdefault(chance, []).append(layout.diagram.xy(path))
        return [
            Line(joined(paths), "accent", 11 * chance, opacity=0.25, dashes=ONE_DASH, name="policy")
            for chance, paths in sorted(bands.items(), reverse=True)
        ]
