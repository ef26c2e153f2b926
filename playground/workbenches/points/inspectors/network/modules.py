"""Back-propagation for one point, module by module, with each matrix and its shape."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.network.model import Network
from algorithms.network.modules import Modules, modules
from playground.render.facts import Fact, fact, remark
from playground.render.flow_diagram import FlowBox, FlowDiagram, Focus
from playground.render.linking import ringed
from playground.render.marks import Chart
from playground.render.view import View
from playground.render.viewport import Viewport
from playground.wording import number_text
from playground.workbench.forms import Slider
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
    model_is,
    option,
)
from playground.workbenches.points.inspectors.common import answers
from playground.workbenches.points.inspectors.network.diagram import can_flow
from playground.workbenches.points.scene import PointsScene

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_ROWS, MOST_COLUMNS, MOST_LETTERS = 4, 6, 33  # of a matrix that is written out


class Options(NamedTuple):
    stage: int = 0
    point: int = 0  # among the training points


class Quantity(NamedTuple):
    name: str
    value: Array
    derivative: Array | None = None
    inputs: tuple[int, ...] = ()
    forward_rule: str = ""
    backward_rule: str = ""


class Detail(NamedTuple):
    diagram: FlowDiagram
    stages: list[Focus]
    points: int


def quantities(flow: Modules, activation: str, is_normalised: bool, is_classifier: bool) -> list[Quantity]:
    """In the order of the forward pass. Each layer adds its W, its Z and, unless it is the last, its A."""
    found, last = [Quantity("X", flow.X)], len(flow.layers)
    for depth, layer in enumerate(flow.layers, 1):
        W, b, Z, A = (f"{letter}{depth}".translate(SUPERSCRIPTS) for letter in "WbZA")
        next_W, next_Z = (f"{letter}{depth + 1}".translate(SUPERSCRIPTS) for letter in "WZ")
        before, at = found[-1].name, len(found)
        product, by_product = f"{before} {W}", f"∂loss/∂{Z}"
        if is_normalised and depth < last:
            product, by_product = f"gain × normalised({product})", f"∂loss/∂({product})"
        by_next = f"∂loss/∂({A} {next_W})" if is_normalised and depth + 1 < last else f"∂loss/∂{next_Z}"
        by_Z = f"∂loss/∂{A} × {activation}′({Z}), entry by entry"
        if depth == last:
            by_Z = f"softmax({Z}) − Y" if is_classifier else f"the slope of the loss at {Z}"
        found += [
            Quantity(W, layer.W, layer.d_W, backward_rule=f"{before}ᵀ {by_product}"),
            Quantity(Z, layer.Z, layer.d_Z, (at - 1, at), f"{product} + {b}", by_Z),
        ]
        if depth < last:
            found.append(
                Quantity(A, layer.A, layer.d_A, (at + 1,), f"{activation}({Z})", f"{by_next} {next_W}ᵀ")
            )
    scores = found[-1].name
    rule = f"−Σ Y log softmax({scores})" if is_classifier else f"the loss of {scores} against the target Y"
    return [*found, Quantity("loss", np.array(flow.loss), inputs=(len(found) - 1,), forward_rule=rule)]


def show_modules(inspection: Inspection[PointsScene, Options]) -> InspectorResult[Detail]:
    scene, network, options = inspection.scene, inspection.model, inspection.options
    rows = scene.training_rows
    row = rows[[min(options.point, len(rows) - 1)]]
    if not can_flow(scene, network, int(row[0])):
        row = rows[:1]
    flow, architecture = modules(network, *answers(inspection, row)), network.architecture
    activation = "f" if inspection.learner.activation == "typed" else inspection.learner.activation
    parts = quantities(flow, activation, architecture.batch_norm, bool(len(network.classes)))
    stages = [Focus(at) for at, part in enumerate(parts) if part.inputs]
    stages += [Focus(at, True) for at in reversed(range(len(parts))) if parts[at].derivative is not None]
    done = stages[: options.stage + 1]
    boxes = [
        FlowBox(
            part.name,
            _shape(part.value) if Focus(at) in done or not part.inputs else "",
            f"∂loss/∂{part.name}:",
            _shape(part.value) if Focus(at, True) in done else "",
            part.inputs,
        )
        for at, part in enumerate(parts)
    ]
    viewport = Viewport(View(0, inspection.room[0], 0, inspection.room[1]), *inspection.room)
    diagram = FlowDiagram(boxes, done[-1], viewport)
    return InspectorResult(
        (
            Chart(
                "The shape of each matrix, and of its derivative",
                tuple(diagram.marks()),
                view=viewport.view,
                bare=True,
            ),
        ),
        _facts(parts, done[-1], flow),
        tuple(ringed(scene.points.xy[row])),
        Detail(diagram, stages, len(rows)),
    )


def _shape(value: Array) -> str:
    return " × ".join(map(str, value.shape)) if value.ndim else number_text(float(value))


def _matrix(name: str, value: Array | None) -> Fact:
    """As many rows and columns as fit beside the sliders."""
    assert value is not None
    if not value.ndim:
        return fact(name, value)
    table = np.atleast_2d(value)
    texts = [[number_text(each, 3) for each in row] for row in table[:MOST_ROWS, :MOST_COLUMNS].tolist()]
    widths = np.cumsum([max(map(len, column)) + 2 for column in zip(*texts, strict=True)])
    columns = max(int((widths <= MOST_LETTERS).sum()), min(3, len(widths)))
    rows = [(*row[:columns], "…") if columns < table.shape[1] else tuple(row) for row in texts]
    if len(table) > MOST_ROWS:
        rows[-1] = ("⋮",) * len(rows[0])
    return Fact(name, tuple(rows), bracketed=True)


def _facts(parts: list[Quantity], stage: Focus, flow: Modules) -> tuple[Fact, ...]:
    """The rule, its result, and then what went into it."""
    part = parts[stage.box]
    targets = [_matrix("Y", flow.targets)] if stage.box >= len(parts) - 1 - stage.backwards else []
    if not stage.backwards:
        given = [_matrix(parts[at].name, parts[at].value) for at in part.inputs]
        if len(part.inputs) == 2:
            given.append(_matrix(part.name.replace("Z", "b"), flow.layers[stage.box // 3].b))
        return remark(f"{part.name} = {part.forward_rule}"), _matrix(part.name, part.value), *given, *targets
    user, name = next(each for each in parts if stage.box in each.inputs), f"∂loss/∂{part.name}"
    given = [] if user.derivative is None else [_matrix(f"∂loss/∂{user.name}", user.derivative)]
    others = [parts[at] for at in user.inputs if at != stage.box] or [part]
    given += [_matrix(each.name, each.value) for each in others]
    return remark(f"{name} = {part.backward_rule}"), _matrix(name, part.derivative), *given, *targets


def _click(page: OpenInspector[PointsScene, Options, Detail], pointer: Pointer) -> None:
    """A click on a box goes to its value, and a second click to its derivative."""
    box = page.detail.diagram.box_at(pointer.place) if pointer.chart == 0 else None
    if stages := [at for at, stage in enumerate(page.detail.stages) if stage.box == box]:
        page.choose(stage=stages[-1] if page.options.stage == stages[0] else stages[0])


BACKPROPAGATION = Inspector(
    "backpropagation",
    "Backprop",
    show_modules,
    tip="Back-propagation for one point, module by module, with the shape of each matrix",
    applies=model_is(Network),
    options=Options(),
    controls=[
        option(
            "backpropagation_stage",
            "stage",
            Slider(
                "Module", lambda page: len(page.detail.stages) - 1, "Go forwards to the loss, and then back"
            ),
        ),
        option(
            "backpropagation_point",
            "point",
            Slider("Point", lambda page: page.detail.points - 1, "The training point, which is ringed"),
        ),
    ],
    click=_click,
    uses_room=True,
)
