"""What the inspectors show: this step, the plan for each number of steps to go, and an estimated world."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from algorithms.reinforcement.acting import Learned
from algorithms.reinforcement.model_based import Estimate, PlannedTable
from algorithms.reinforcement.sweeps import Plan
from algorithms.reinforcement.temporal_difference import UpdatedTable
from playground.render.facts import fact, remark
from playground.render.marks import Cells, Chart, Label, Line, Mark, box
from playground.render.view import View
from playground.wording import number_text
from playground.workbench.forms import Slider
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
    has_step,
    model_is,
    option,
)
from playground.workbenches.worlds.graphs.picture import GraphLayout
from playground.workbenches.worlds.pictures import tables
from playground.workbenches.worlds.pictures.layout import area, cell_at, centres, largest_size, outlines
from playground.workbenches.worlds.pictures.sums import SIGNS, update_sum
from playground.workbenches.worlds.pictures.world import ground
from playground.workbenches.worlds.scene import WorldScene

MOST_STAGES = 12
MOST_COLUMNS = 6  # of states, in a table of stages
LEAST_SIDE = 17  # pixels of a cell in which an arrow can be read
HEADINGS = ("a", "s′", "count", "T est.", "T true", "R est.", "R true")


def explain_step(inspection: Inspection[WorldScene]) -> InspectorResult:
    step, model = inspection.step, inspection.step.model
    facts = [remark(text)] if isinstance(model, UpdatedTable) and (text := update_sum(model)) else []
    facts.append(fact("step", inspection.number))
    if isinstance(model, Learned):
        facts.append(fact("episode", step.epoch))
    facts += [fact(name, value) for name, value in step.explain().facts.items()]
    return InspectorResult(facts=(*facts, fact("distance from V*", step.loss)))


class Stages(NamedTuple):
    first: int = 1  # the fewest steps to go that are shown


def steps_to_go(inspection: Inspection[WorldScene, Stages]) -> InspectorResult[int]:
    """As many small pictures of the plan as fit.

    `detail` is the highest `first` that still fills the page.
    """
    first, size = inspection.options.first, inspection.room
    plan, world = inspection.step.model, inspection.scene.world
    if not isinstance(plan, Plan) or plan.stages is None or len(plan.stages) < 2:
        raise ValueError("With no steps to go, every value is 0. Step forward to see a plan.")
    if plan.mdp.graph is not None:
        return _stages_table(plan, first)
    gap, swept = 0.12 * max(world.width, world.height), len(plan.stages) - 1

    def side_for(count: int, columns: int) -> float:
        rows = -(-count // columns)
        return min(size[0] / columns / (world.width + gap), (size[1] / rows - 20) / world.height)

    counts = range(min(MOST_STAGES, swept), 0, -1)
    layouts = [(count, max(range(1, count + 1), key=lambda c: side_for(count, c))) for count in counts]
    count, columns = next((each for each in layouts if side_for(*each) >= LEAST_SIDE), layouts[-1])
    side, first = max(side_for(count, columns), 1.0), min(first, swept - count + 1)
    pitch, base = np.array([world.width + gap, -world.height - 20 / side]), ground(world)[0]
    assert isinstance(base, Cells)
    floor = plan.mdp.live & np.isnan(world.payoffs.ravel())
    marks: list[Mark] = []
    for at in range(count):
        stage, corner = plan.with_steps_to_go(first + at), pitch * [at % columns, at // columns]
        view = View(*(np.array(area(world)) + np.repeat(corner, 2)).tolist())
        shade = tables.shaded_values(world, np.where(floor, stage.V, np.nan), largest_size(plan.stages))
        marks += [replace(base, view=view), replace(shade, view=view), Line(box(view), "muted", 1)]
        marks += tables.arrows(
            centres(world, np.flatnonzero(floor)) + corner, stage.greedy[floor], 0.38, side
        )
        marks.append(Label(view.left, view.top, f"{first + at} to go", anchor=(0, 1), small=True))
    rows = -(-count // columns)
    whole = View(-gap / 2, columns * pitch[0] - gap / 2, rows * pitch[1] + 18 / side, 20 / side)
    chart = Chart("The best actions, by steps to go", tuple(marks), view=whole, equal_scales=True, bare=True)
    return InspectorResult((chart,), detail=swept - count + 1)


def _stages_table(plan: Plan, first: int) -> InspectorResult[int]:
    """For states and arrows: each state's value and best action, with a row for each number of steps."""
    assert plan.stages is not None
    mdp, swept = plan.mdp, len(plan.stages) - 1
    last_first, states = max(swept - MOST_STAGES + 1, 1), np.flatnonzero(mdp.live)[:MOST_COLUMNS].tolist()
    rows = [["to go", *map(mdp.state_name, states)]]
    for steps in range(min(first, last_first), swept + 1)[:MOST_STAGES]:
        stage = plan.with_steps_to_go(steps)
        cells = [f"{_short(stage.V[s])} {mdp.action_name(s, int(stage.policy[s]))}" for s in states]
        rows.append([str(steps), *cells])
    rgba, height = np.zeros((len(rows), len(states) + 1, 4), np.uint8), MOST_STAGES + 1
    table = Cells(rgba, View(0, 1, height - len(rows), height), texts=rows, ruled=True)
    chart = Chart("Values and best actions", (table,), view=View(0, 1, 0, height), bare=True)
    return InspectorResult((chart,), detail=last_first)


class Pointed(NamedTuple):
    state: int | None = None


def estimated_world(inspection: Inspection[WorldScene, Pointed]) -> InspectorResult:
    """The estimated and the true T and R, for the cell that was last pointed at."""
    model, world = inspection.step.model, inspection.scene.world
    if not isinstance(model, PlannedTable):
        raise ValueError("Only model-based learning estimates the world.")
    mdp, estimate, pointed = model.mdp, model.estimate(), inspection.options.state
    s = (
        pointed
        if pointed is not None and pointed < mdp.states and mdp.live[pointed]
        else int(mdp.start.argmax())
    )
    rows: list[tuple[str, ...]] = [HEADINGS]
    bands = [0.3]
    for a in np.flatnonzero(mdp.allowed[s]).tolist():
        lead = SIGNS[a] if mdp.grid and mdp.allowed[s].all() else mdp.action_name(s, a)
        rewards = [_short(estimate.rewards[s, a]), _short(mdp.rewards[s, a])]
        for at, line in enumerate(_chance_lines(model, estimate, s, a)):
            rows.append((lead, *line, *rewards) if at == 0 else ("", *line, "", ""))
            bands.append(0.1 if a % 2 else 0.0)
    rgba = np.zeros((len(rows), len(HEADINGS), 4), np.uint8)
    rgba[..., :3], rgba[..., 3] = 128, (255 * np.array(bands))[:, None]
    height = max(len(rows), 12)  # so that the rows of a short table are not stretched
    table = Cells(rgba, View(0, 1, height - len(rows), height), texts=rows)
    noun = "cell" if mdp.grid else "state"
    chart = Chart(f"From the {noun} {mdp.state_name(s)}", (table,), view=View(0, 1, 0, height), bare=True)
    offered = mdp.allowed & mdp.live[:, None]
    facts = (
        fact("moves counted", model.record.moves),
        fact("actions tried", f"{np.count_nonzero(estimate.tries[offered]):,} of {offered.sum():,}"),
        remark(f"Point at a {noun} to see its estimates."),
    )
    outline = (Line(outlines(world, s), "accent", 3, dashed=True),) if mdp.grid else ()
    return InspectorResult((chart,), facts, outline)


def _chance_lines(model: PlannedTable, estimate: Estimate, s: int, a: int) -> list[tuple[str, ...]]:
    """The likeliest next states, and then all others together."""
    mdp = model.mdp
    true, guessed, counts = mdp.chances(s, a), estimate.chances(s, a), estimate.seen(s, a)
    weight = true + counts / max(counts.sum(), 1)
    listed = [to for to in np.argsort(-weight, kind="stable")[:3].tolist() if weight[to]]
    groups = [(mdp.state_name(to).removeprefix("the "), [to]) for to in listed]
    others = np.setdiff1d(np.arange(len(true)), listed).tolist()
    if guessed[others].sum() + true[others].sum() >= 0.005:
        groups.append(("others", others))
    return [
        (name, f"{int(counts[group].sum()):,}", f"{guessed[group].sum():.2f}", f"{true[group].sum():.2f}")
        for name, group in groups
    ]


def _short(value: float) -> str:
    return number_text(round(float(value), 9), 3)


def _follow_pointer(page: OpenInspector[WorldScene, Pointed], pointer: Pointer | None) -> None:
    scene = page.session.scene
    if pointer is None or pointer.chart is not None:
        return
    if scene.graph is not None:
        if isinstance(state := GraphLayout(scene, pointer.viewport).part_at(pointer.place), str):
            page.choose(state=scene.graph.states.index(state))
    elif (cell := cell_at(scene.world, pointer.place)) is not None:
        page.choose(state=scene.world.state(*cell))


HORIZON = Inspector(
    "horizon",
    "Steps to go",
    steps_to_go,
    applies=lambda in_view: has_step(in_view) and getattr(in_view.learner, "horizon", None) is not None,
    options=Stages(),
    controls=[
        option(
            "first_stage",
            "first",
            Slider("From", lambda page: page.detail, "The fewest steps to go that are shown", minimum=1),
            shown=lambda page: page.detail > 1,
        )
    ],
    uses_room=True,
)
ESTIMATE = Inspector(
    "estimate",
    "Estimated world",
    estimated_world,
    applies=model_is(PlannedTable),
    options=Pointed(),
    point=_follow_pointer,
)
