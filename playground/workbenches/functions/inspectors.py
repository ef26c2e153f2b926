"""The optimiser's running averages as curves, and the function's surface in three dimensions."""

from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, mesh
from algorithms.functions.chain_rule import Visited
from algorithms.functions.path import Path
from playground.render.facts import fact, remark
from playground.render.marks import Chart, Dots, Label, Line, Mark, Tint, curve, joined
from playground.render.view import View
from playground.wording import number_text
from playground.workbench.forms import Dropdown, Slider
from playground.workbench.formula_graph import visit_text
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    model_is,
    option,
    step_facts,
)
from playground.workbenches.functions.painter import racers, tint_of
from playground.workbenches.functions.scene import FunctionScene

WIRES, WIRE_POINTS = 25, 49


class Options(NamedTuple):
    coordinate: int = 0
    turn: int = 25  # degrees
    tilt: int = 35


def explain_step(inspection: Inspection[FunctionScene]) -> InspectorResult:
    if isinstance(model := inspection.model, Visited):
        return InspectorResult(
            facts=(fact("step", inspection.number), remark(visit_text(model.walk, model.done)))
        )
    return InspectorResult(facts=step_facts(inspection))


def show_averages(inspection: Inspection[FunctionScene, Options]) -> InspectorResult:
    path: Path = inspection.model
    if not path.count:
        return InspectorResult(facts=(remark("The averages start at 0. Take a step to see them."),))
    names, averages, steps = path.function.variables, path.averages(), np.arange(1, path.count + 1)
    at = min(inspection.options.coordinate, len(names) - 1)

    def lines(*parts: tuple[Array | None, Tint, str]) -> tuple[Mark, ...]:
        return tuple(
            Line(curve(steps, values[:, at]), tint, 1.2 if tint == "muted" else 2, tint == 0, name=name)
            for values, tint, name in parts
            if values is not None
        )

    mean_name = "sum m" if path.settings.optimizer == "momentum" else "mean m"
    gradient = lines(
        (averages.g, "muted", "gradient g"),
        (averages.mean, 2, mean_name),
        (averages.root_mean_square, 0, "root mean square √v"),
    )
    charts = [Chart(f"∂f/∂{names[at]} and its averages", gradient, "step")]
    if (sizes := averages.step_sizes) is not None:
        each = tuple(
            Line(curve(steps, sizes[:, axis]), ("accent", 1)[axis], 2, axis == 1, name=f"in {name}")
            for axis, name in enumerate(names)
        )
        view = View(0, max(path.count, 2) * 1.03, 0, 1.08 * float(sizes.max()) or 1.0)
        charts.append(Chart("Step size", each, "step", view=view))
    return InspectorResult(tuple(charts))


def show_surface(inspection: Inspection[FunctionScene, Options]) -> InspectorResult:
    """A wire frame of the part of the plane that the canvas shows, in a parallel projection."""
    view, path = inspection.viewport.view, inspection.model
    xy = mesh(np.linspace(*view[:2], WIRE_POINTS), np.linspace(*view[2:], WIRE_POINTS))
    heights = inspection.scene.f.value(x=xy[:, 0], y=xy[:, 1])
    if not len(known := heights[np.abs(heights) < 1e150]):
        raise ValueError("The function has no value in this part of the plane.")
    low, span = known.min(), np.ptp(known) or 1.0
    turn, tilt = np.radians([inspection.options.turn, inspection.options.tilt])

    def projected(places: Array, values: Any) -> Array:
        x, y = (2 * (places - inspection.viewport.centre) / (view.width, view.height)).T
        z = np.where(np.abs(values) < 1e150, 1.3 * ((values - low) / span - 0.5), np.nan)
        across, away = x * np.cos(turn) - y * np.sin(turn), x * np.sin(turn) + y * np.cos(turn)
        return curve(across, away * np.sin(tilt) + z * np.cos(tilt))

    nodes, gap = projected(xy, heights).reshape(WIRE_POINTS, WIRE_POINTS, 2), WIRE_POINTS // (WIRES - 1)
    corners = mesh(np.array(view[:2]), np.array(view[2:]))[[0, 1, 3, 2, 0]]
    floor = projected(corners, np.full(5, low))
    marks: list[Mark] = [
        Line(floor, "muted", 1, dashed=True),
        Line(joined([*nodes[::gap], *nodes.swapaxes(0, 1)[::gap]]), "muted", 1, opacity=0.5),
    ]
    for name, (across, up) in (("x", floor[:2].mean(axis=0)), ("y", floor[3:].mean(axis=0))):
        marks.append(Label(across, up, name, "muted", (0.5, -0.2)))
    for each in racers(path):
        trail = projected(each.points, np.where(view.holds(each.points), each.values, np.nan))
        tint = tint_of(each, bool(path.rivals))
        marks += [Line(trail, tint, 2.2, front=True), Dots(trail[-1:], tint, 11)]
    chart = Chart("", tuple(marks), equal_scales=True, bare=True)
    return InspectorResult(
        (chart,),
        (remark(f"The height runs from about {number_text(low, 2)} to {number_text(known.max(), 2)}."),),
    )


AVERAGES = Inspector(
    "averages",
    "Averages",
    show_averages,
    tip="The optimiser's running averages, and the step size that they give each coordinate",
    applies=model_is(Path),
    options=Options(),
    controls=[
        option(
            "averages_of",
            "coordinate",
            Dropdown("Gradient", (("∂f/∂x", 0), ("∂f/∂y", 1))),
            shown=lambda page: page.session.scene.is_surface,
        )
    ],
    charts=(1, 1),
)
SURFACE = Inspector(
    "surface",
    "3D",
    show_surface,
    tip="The function as a surface, with the path on it",
    applies=lambda in_view: isinstance(in_view.model, Path) and len(in_view.model.point) == 2,
    options=Options(),
    controls=[
        option("surface_turn", "turn", Slider("Turn", lambda _: 360)),
        option("surface_tilt", "tilt", Slider("Tilt", lambda _: 90)),
    ],
)
