"""A model's picture in a grid world."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.core.step import Step
from algorithms.reinforcement.acting import Learned
from algorithms.reinforcement.grid import GridWorld
from algorithms.reinforcement.journeys import likeliest_route
from algorithms.reinforcement.model import Solution
from algorithms.reinforcement.sweeps import Plan
from algorithms.reinforcement.temporal_difference import UpdatedTable
from playground.render.marks import Area, Arrows, Dots, Label, Line, Mark
from playground.wording import counted, number_text
from playground.workbench.painter import Curve, Drawing, Painter
from playground.workbench.switches import Switch
from playground.workbenches.worlds.measures import episode_curves
from playground.workbenches.worlds.pictures import tables
from playground.workbenches.worlds.pictures.layout import (
    WEDGES,
    cell_at,
    centres,
    corridor,
    largest_size,
    outlines,
)
from playground.workbenches.worlds.pictures.sums import about_cell, update_sum
from playground.workbenches.worlds.scene import WorldScene

ROUTE = 2  # a tint that differs from those of positive and negative values
# One very long dash. A solid line is drawn in pieces, and a transparent one gets darker where they meet.
ONE_DASH = (1e5, 1)
WEDGE_VIEW, VISIT_VIEW = "q-wedges", "visit-counts"
SWITCHES = (
    Switch("cell-numbers", "Numbers in the cells"),
    Switch("policy-arrows", "Policy as arrows"),
    Switch("greedy-arrows", "Greedy actions in place of the policy's own", False),
    Switch("route", "The likeliest route from the start"),
    Switch("agent", "The agent and its trail"),
    Switch(WEDGE_VIEW, "", False),
    Switch(VISIT_VIEW, "", False),
)


class WorldPainter(Painter[WorldScene]):
    @property
    def _world(self) -> GridWorld:
        return self.scene.world

    @cached_property
    def _side(self) -> float:
        """The side of a cell, in pixels."""
        return float(1 / self.viewport.pixel.max())

    @cached_property
    def _has_numbers(self) -> bool:
        least = tables.LEAST_FOR_Q_NUMBERS if WEDGE_VIEW in self.switches else tables.LEAST_FOR_NUMBERS
        return "cell-numbers" in self.switches and self._side >= least

    @cached_property
    def _exits(self) -> Array:
        return np.asarray(~np.isnan(self._world.payoffs.ravel()))

    def draw(self, step: Step[Solution], budget: float | None) -> Drawing:
        model = step.model
        if model.mdp.grid != self._world:  # the step of an earlier scene
            return Drawing(())
        marks, route = self._tables(model), self._route(model)
        if self._has_numbers:  # a line through the cells would cross them
            route = corridor(route)
        if "route" in self.switches and self._has_numbers:
            marks.append(Line(route, ROUTE, float(np.clip(self._side / 20, 3, 5)), name="likeliest route"))
        elif "route" in self.switches:
            width, opacity = float(np.clip(self._side / 5, 3, 16)), 0.5 if self._side >= 20 else 1.0
            marks.append(Line(route, ROUTE, width, opacity=opacity, dashes=ONE_DASH, name="likeliest route"))
        if isinstance(model, Learned) and "agent" in self.switches:
            marks += self._agent(model)
        offered = ["cell-numbers", "policy-arrows", "route"]
        if isinstance(model, Learned):
            offered.append("agent")
        if getattr(model, "evaluated", getattr(model, "theta", None)) is not None:
            offered.append("greedy-arrows")
        return Drawing(
            [*marks, *self._caption(model)], route + (0.03 if self._has_numbers else 0.08), tuple(offered)
        )

    def curves(self, step: Step[Any]) -> tuple[Curve, ...]:
        return episode_curves(step.model) if isinstance(step.model, Learned) else ()

    def pointed(self, step: Step[Any] | None, place: Array) -> Sequence[Mark]:
        world, view = self._world, self.viewport.view
        if (at := cell_at(world, place)) is None:
            return ()
        model, s = None if step is None else step.model, world.state(*at)
        # At the far edge of the canvas, so that it hides neither the cell nor its neighbours.
        is_low, (across, up) = place[1] < self.viewport.centre[1], 4 * self.viewport.pixel
        y, anchor = (view.top - up, (0, 0)) if is_low else (view.bottom + up, (0, 1))
        text = Label(view.left + across, y, about_cell(world, at, model), anchor=anchor, plate=True)
        return [
            Line(outlines(world, s), "ink", 2.5),
            *([] if model is None else self._outcomes(model, s)),
            text,
        ]

    def _tables(self, model: Solution) -> list[Mark]:
        world, side, values = self._world, self._side, model.values
        floor = model.mdp.live & ~self._exits
        scale = largest_size(values[model.mdp.live], model.optimal_values[floor])
        lift, reach = 0.0, 0.36
        if WEDGE_VIEW in self.switches:
            q = np.where(floor[:, None], model.q, np.nan)
            marks, reach = tables.wedges(world, q, scale, side), 0.24
            if self._has_numbers:
                marks, reach = [*marks, tables.wedge_numbers(world, q, side)], 0.14
        else:
            counts = isinstance(model, Learned) and VISIT_VIEW in self.switches
            shown = np.where(floor, model.record.visits if counts else values, np.nan)  # type: ignore[attr-defined]
            marks = (
                [tables.shaded_visits(world, shown)] if counts else tables.value_shades(world, shown, scale)
            )
            if self._has_numbers:
                marks, lift, reach = [*marks, tables.low_numbers(world, shown, side)], 0.14, 0.23
        if "policy-arrows" in self.switches:
            jumping = [world.state(*jump.source) for jump in world.jumps]
            floor[jumping] = False  # there every action does the same
            middles = centres(world, np.flatnonzero(floor)) + np.array([0, lift])
            marks += tables.arrows(middles, self._policy(model)[floor], reach, side, "policy")
        return marks

    def _policy(self, model: Solution) -> Array:
        return model.greedy if "greedy-arrows" in self.switches else model.followed

    def _agent(self, model: Learned) -> list[Mark]:
        world, record, marks = self._world, model.record, list[Mark]()
        if isinstance(model, UpdatedTable) and model.backup is not None and record.last is not None:
            if model.backup.planned:
                states, actions = np.transpose(model.backup.planned)
                planned = centres(world, states) + 0.8 * WEDGES[actions, 1:3].mean(axis=1)
                marks.append(Dots(planned, "accent", min(6.0, self._side / 3), "ring", name="replayed"))
            if not self._exits[record.last.s]:
                wedge = centres(world, record.last.s) + WEDGES[record.last.a]
                marks.append(Area(wedge, "accent", 0.25, name="latest update"))
        # Each move is shifted a little, so that a path that is walked twice shows twice.
        turns = 2.4 * (record.length - np.arange(len(record.trail))[::-1])
        trail = centres(world, record.trail) + 0.06 * np.column_stack([np.cos(turns), np.sin(turns)])
        if self._has_numbers:  # in a corner, which has no arrow and no number
            trail += (0.3, 0.27)
        # The agent is moved aside where it would hide a payoff or a value.
        is_aside = self._exits[record.trail[-1]] or self._has_numbers
        trail[-1] = centres(world, record.trail[-1]) + (0.3 if is_aside else 0)
        width = float(np.clip(self._side / 22, 1.5, 4))
        for part, opacity in ((trail[:-12], 0.2), (trail[-13:-4], 0.4), (trail[-5:], 0.7)):
            if self._has_numbers:  # footprints, since a line would cross the numbers
                marks.append(Dots(part[:-1], "accent", 3 + opacity * min(self._side / 7, 12)))
            else:
                marks.append(Line(part, "accent", width, opacity=opacity))
        return [*marks, Dots(trail[-1:], "accent", float(np.clip(0.27 * self._side, 9, 30)), name="agent")]

    def _caption(self, model: Solution) -> list[Mark]:
        text, view = "", self.viewport.view
        if isinstance(model, Plan) and model.stages is not None:
            text = f"{counted(len(model.stages) - 1, 'step')} to go"
        elif isinstance(model, UpdatedTable) and self.scene.waits:
            text = update_sum(model) or "Steer with the arrow keys. Space lets the agent continue by itself."
        y = view.top - 8 * self.viewport.pixel[1]
        return [Label(self.viewport.centre[0], y, text, anchor=(0.5, 0), plate=True)] if text else []

    def _route(self, model: Solution) -> Array:
        """Where the arrows lead from the start. It is empty with a horizon, since the arrows then change."""
        has_stages = isinstance(model, Plan) and model.stages is not None
        path = [] if has_stages else likeliest_route(model.mdp, self._policy(model))
        return centres(self._world, path if len(set(path)) > 1 else [])

    def _outcomes(self, model: Solution, s: int) -> list[Mark]:
        """Where the policy's action can lead, with the chances."""
        mdp, world = model.mdp, self._world
        if not mdp.live[s] or self._side < tables.LEAST_FOR_NUMBERS:
            return []
        chances: dict[int, float] = {}
        for a in np.flatnonzero(shares := model.followed[s]).tolist():
            for chance, to, _ in mdp.listed(s, a):
                chances[to] = chances.get(to, 0.0) + shares[a] * chance
        marks: list[Mark] = []
        for to, chance in chances.items():
            if to < mdp.states and to != s and chance >= 0.005:
                here, there = centres(world, [s, to])
                way = (there - here) / np.hypot(*(there - here))
                start, end = here + 0.32 * way, there - 0.32 * way
                x, y = (start + end) / 2 + 0.2 * way[::-1]
                marks.append(Arrows(start[None], end[None], "accent", 1.5 + 2 * chance))
                marks.append(Label(x, y, number_text(chance, 2), "accent", plate=True, small=True))
        return marks
