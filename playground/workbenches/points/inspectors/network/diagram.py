"""A network's diagram: what each unit responds to, and how one point flows through it."""

from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, in_chunks, mesh
from algorithms.descent.gradient_check import check_gradient
from algorithms.features import pretty_term
from algorithms.network.inspection import Flow, flow, responses
from algorithms.network.mlp import NetworkLearner
from algorithms.network.model import Network
from playground.render.colours import class_image, signed_image
from playground.render.contours import contour, shade
from playground.render.facts import remark
from playground.render.linking import ringed
from playground.render.marks import Chart, Dots, Label, Line, Mark, NumberRow, Shade
from playground.render.selection import at_most
from playground.render.view import View
from playground.wording import number_text, told_apart
from playground.workbench.inspectors import Inspection, InspectorResult
from playground.workbenches.points.inspectors.common import PointsInspection, answers, prepared, view_of
from playground.workbenches.points.inspectors.network import marks as draw
from playground.workbenches.points.inspectors.network.layout import Layout, Unit
from playground.workbenches.points.pictures.profiles import bars
from playground.workbenches.points.scene import PointsScene

Mode = Literal["weights", "forward", "backward"]
TITLES: dict[Mode, str] = {
    "weights": "Responses and weights",
    "forward": "Activations a{units}; edges a·W",
    "backward": "∂loss/∂z{units}; edges ∂loss/∂W",
}
WEIGHTS_HINT = (
    "Point at a unit to see it on the canvas. Click an edge or a unit to edit its weight or bias. "
    "An output is drawn in its class's colour."
)
POINT_HINT = "Point at another point on the canvas, or select one, to follow it instead."
MOST_ACTIVATIONS = {True: 100_000, False: 2_000_000}  # for the gradient sizes, while moving and at rest
CHECKED_POINTS = 64
AGREEMENT = 1e-5


class Options(NamedTuple):
    mode: Mode = "weights"
    row: int = -1  # the scene's point that flows through
    unit: Unit | None = None  # shown on the canvas
    scroll: int = 0  # from 0 to 100, through layers that are too wide to show whole
    entry: int | None = None  # the weight that was clicked, by its place in the vector
    checks: int = 0  # how often Check the gradients has been pressed since the last edit


class NetworkDiagram(NamedTuple):
    network: Network
    layout: Layout
    edge_entries: Array  # each drawn edge's place in the network's vector
    names: dict[int, str]  # of the drawn weights and biases, by their place in the vector
    edge_values: Array
    unit_values: list[Array] | None  # for each layer, when a point flows through

    def bias_entry(self, unit: Unit) -> int | None:
        layer, number = unit
        return int(_entries(self.network)[layer - 1][1][number]) if layer else None

    def numbers(self) -> list[NumberRow]:
        """The values of the drawn edges and units, for export."""
        values = dict(zip(self.edge_entries.tolist(), self.edge_values.tolist(), strict=True))
        if self.unit_values is None:
            values = {entry: float(self.network.vector[entry]) for entry in self.names}
        rows: list[NumberRow] = [(self.names[entry], None, None, value) for entry, value in values.items()]
        for layer, units in enumerate(self.unit_values or ()):
            rows += [(f"layer {layer}, unit {at}", None, None, value) for at, value in enumerate(units, 1)]
        return rows

    def highlight(self, entry: int | None) -> list[Mark]:
        return [Line(edge, "ink", 3, front=True) for edge in self.layout.edges[self.edge_entries == entry]]

    def read_out(self, place: Array) -> list[Mark]:
        """Highlight and label the unit or the edge under the pointer."""
        if (unit := self.layout.unit_at(place)) is not None:
            layer, number = unit
            centre = self.layout.centres[layer][self.layout.shown[layer] == number]
            marks: list[Mark] = [Line(draw.frames(self.layout, centre), "ink", 2, front=True)]
            text = f"unit {number + 1}"
            if self.unit_values is not None:
                text += f": {number_text(self.unit_values[layer][number])}"
            elif (bias := self.bias_entry(unit)) is not None:
                text += f", bias {number_text(self.network.vector[bias])}"
        elif (edge := self.layout.edge_at(place)) is not None:
            entry = int(self.edge_entries[edge])
            marks, text = self.highlight(entry), f"{self.names[entry]}: {number_text(self.edge_values[edge])}"
        else:
            return []
        return [*marks, Label(place[0] + 14, place[1] - 8, text, anchor=(0, 0), plate=True)]


def inspect_network(
    inspection: Inspection[PointsScene, Options], is_preview: bool = False
) -> InspectorResult[NetworkDiagram]:
    """A preview has the diagram alone, without its legend or the gradients."""
    network, scene, options, size = inspection.model, inspection.scene, inspection.options, inspection.room
    if not isinstance(network, Network):
        raise ValueError("This model is not a network.")
    sizes, training = network.architecture.sizes, scene.scored_rows(test=False)
    layout = inspection.remembered(
        "layout", lambda: Layout(sizes, *size, options.scroll / 100), (size, options.scroll)
    )
    edge_entries, names = inspection.remembered("names", lambda: _drawn_entries(network, layout), layout)
    rows = at_most(training, max(MOST_ACTIVATIONS[inspection.moving] // sum(sizes), 50))
    overall = None if is_preview else flow(network, *answers(inspection, rows))

    on_canvas, unit_values = _unit_on_canvas(inspection, network, options.unit), None
    units = ""
    if options.mode == "weights":
        edge_values, marks = network.vector[edge_entries], _response_marks(inspection, network, layout)
        full_size = max(np.quantile(np.abs(edge_values), 0.98), 1.0)
    else:
        row = np.array([options.row if can_flow(scene, network, options.row) else training[0]])
        unit_values, matrices = _one_point(network, flow(network, *answers(inspection, row)), options.mode)
        factor = _common_factor(unit_values)
        if factor != 1:
            units = f" in units of {number_text(factor)}"
        edge_values = layout.on_edges(matrices)
        marks = _value_marks(layout, [values / factor for values in unit_values])
        full_size = np.quantile(np.abs(edge_values), 0.98) or np.abs(edge_values).max()
        on_canvas += ringed(scene.points.xy[row])

    dead = [
        centres[overall.dead[at][layout.shown[at + 1]]]
        for at, centres in enumerate(layout.centres[1:-1])
        if overall is not None
    ]
    outputs = [scene.class_names[label] for label in network.classes] or [scene.target_title]
    marks += [
        *draw.edge_marks(layout, edge_values, float(full_size)),
        Line(draw.frames(layout, np.vstack(layout.centres)), "muted", 1, opacity=0.7),
        *draw.name_marks(layout, 0, _term_names(scene, network)),
        *draw.name_marks(layout, len(sizes) - 1, outputs),
        Dots(np.vstack([np.zeros((0, 2)), *dead]) + layout.tile / 2 - 3, "warning", 9, "cross"),
    ]
    wiring = NetworkDiagram(network, layout, edge_entries, names, edge_values, unit_values)
    title = TITLES[options.mode].format(units=units)
    if is_preview:
        title = "Some of the units, and their weights" if layout.is_cut else "The units and their weights"
        marks = [replace(mark, name="") if isinstance(mark, Line) else mark for mark in marks]
    diagram = Chart(title, tuple(marks), view=View(0, size[0], 0, size[1]), bare=True, numbers=wiring.numbers)
    if overall is None:
        return InspectorResult((diagram,), (), tuple(on_canvas), wiring)
    charts = diagram, _gradient_chart(overall, len(rows) if len(rows) < len(training) else None)
    if options.checks:
        sentence = inspection.remembered("verdict", lambda: gradient_verdict(inspection), options.checks)
    else:
        sentence = WEIGHTS_HINT if options.mode == "weights" else POINT_HINT
    return InspectorResult(charts, (remark(sentence),), tuple(on_canvas), wiring)


def _term_names(scene: PointsScene, network: Network) -> list[str]:
    if scene.is_sliced and network.features.is_plain and not network.features.omit:
        assert scene.table is not None
        columns = (scene.table.columns[at] for at in scene.roles.inputs)
        return told_apart([n for c in columns for n in (c.categories if c.width > 1 else [c.name])], 12)
    return [pretty_term(term) for term in network.features.terms]


def can_flow(scene: PointsScene, network: Network, row: int) -> bool:
    """Whether this point can be traced through the network. It has a loss only if its class is known."""
    points, classes = scene.points, network.classes
    return 0 <= row < len(points) and (not len(classes) or points.shown_labels[row] in classes)


def gradient_verdict(inspection: PointsInspection) -> str:
    """Compare back-propagation with finite differences, and report the result in a sentence."""
    learner, data = prepared(inspection)
    network = inspection.model
    assert isinstance(learner, NetworkLearner) and isinstance(network, Network)
    found = check_gradient(
        learner.objective(data), network.vector, at_most(np.arange(data.n), CHECKED_POINTS)
    )
    verdict = (
        "They agree" if found.relative_error < AGREEMENT else "They differ, as they do at a kink or a jump"
    )
    return (
        f"{verdict}: relative error {number_text(found.relative_error, 2)} "
        f"over {len(found.entries):,} weights at step {inspection.number:,}."
    )


def _entries(network: Network) -> list[tuple[Array, Array]]:
    """Each layer's W and b, as indices into the weight vector."""
    return [(W, b) for W, b, _ in network.architecture.layers(np.arange(len(network.vector)))]


def _drawn_entries(network: Network, layout: Layout) -> tuple[Array, dict[int, str]]:
    entries = _entries(network)
    names: dict[int, str] = {}
    for depth, (W, b) in enumerate(entries, 1):
        sources, units = layout.shown[depth - 1].tolist(), layout.shown[depth].tolist()
        names |= {int(W[i, j]): f"W{depth}[{i + 1}→{j + 1}]" for i in sources for j in units}
        names |= {int(b[j]): f"b{depth}[{j + 1}]" for j in units}
    return layout.on_edges([W for W, _ in entries]), names


def _one_point(network: Network, passed: Flow, mode: Mode) -> tuple[list[Array], list[Array]]:
    """A number for each unit, and a matrix of numbers for each layer's edges."""
    activations, deltas = [a[0] for a in passed.activations], [delta[0] for delta in passed.deltas]
    if mode == "forward":
        return activations, [
            a[:, None] * layer.W for a, layer in zip(activations, network.layers, strict=False)
        ]
    return [np.full(len(activations[0]), np.nan), *deltas], passed.weight_gradients


def _scaled(values: Array, floor: float) -> Array:
    """Scale each column to within ±1. The divisor is at least `floor`, so that a weak unit looks faint."""
    values = np.nan_to_num(values)
    return np.asarray(values / np.maximum(np.abs(values).max(axis=0), floor))


def _response_marks(inspection: PointsInspection, network: Network, layout: Layout) -> list[Mark]:
    view, tile = inspection.scene.view, layout.tile
    xs, ys = np.linspace(*view[:2], tile), np.linspace(*view[2:], tile)
    scene, classifies = inspection.scene, bool(len(network.classes))
    has_tiles = classifies or scene.coloured_target is not None
    inputs = scene.inputs_at(mesh(xs, ys if has_tiles else ys[:1]))
    marks: list[Mark] = []
    for layer, outputs in enumerate(responses(network, inputs)):
        units = layout.shown[layer]
        values = _scaled(outputs[:, units], 1.0 if layer else 1e-300)
        if not has_tiles:
            marks.append(draw.graphs(layout, layer, values))
            continue
        tiles = values.T.reshape(-1, tile, tile)
        is_output = classifies and layer == len(layout.sizes) - 1
        pixels = class_image(network.classes[units, None, None], tiles) if is_output else signed_image(tiles)
        marks.append(draw.strip(layout, layer, pixels))
    return marks


def _common_factor(values: list[Array]) -> float:
    """A power of ten to divide small values by, because a tile has no room for an exponent."""
    largest = np.nan_to_num(np.abs(np.concatenate(values))).max()
    return float(10.0 ** np.floor(np.log10(largest))) if 1e-300 < largest < 0.1 else 1.0


def _value_marks(layout: Layout, values: list[Array]) -> list[Mark]:
    marks: list[Mark] = []
    for layer, (units, centres) in enumerate(zip(layout.shown, layout.centres, strict=True)):
        shown = values[layer][units]
        strengths = 0.6 * _scaled(shown, 1e-300)[:, None, None] * np.ones((layout.tile, layout.tile))
        marks.append(draw.strip(layout, layer, signed_image(strengths)))
        if layout.tile >= 26:
            texts = (_brief(value, layout.tile // 7) for value in shown.tolist())
            marks += [
                Label(x, y, text, small=True) for (x, y), text in zip(centres.tolist(), texts, strict=True)
            ]
    return marks


def _brief(value: float, letters: int) -> str:
    """Round a value to fit in a tile. Pointing at the tile shows more digits."""
    if np.isnan(value):
        return ""
    texts = [
        number_text(value, 2),
        number_text(value, 1),
        number_text(round(value, 2), 2),
        number_text(round(value, 1)),
    ]
    texts = [text.replace("0.", ".", 1) if letters < 6 and abs(value) < 1 else text for text in texts]
    fitting = next((text for text in texts if len(text) <= letters), "…")
    return "≈0" if value and fitting == "0" else fitting


def _unit_on_canvas(inspection: PointsInspection, network: Network, unit: Unit | None) -> list[Mark]:
    sizes = network.architecture.sizes
    if unit is None or unit[0] >= len(sizes) or unit[1] >= sizes[unit[0]]:
        return []
    (layer, number), model_view = unit, view_of(inspection)

    def response(inputs: Array) -> Array:
        return in_chunks(lambda X: responses(network, X)[layer][:, [number]], inputs, network.rows_at_once)

    if not len(network.classes) and inspection.scene.coloured_target is None:
        return [Line(model_view.graph(np.nan_to_num(response(model_view.inputs)[:, 0])), 1, 2.6)]
    xs, ys = model_view.mesh
    values = _scaled(model_view.on_mesh(response).reshape(-1, 1), 1.0 if layer else 1e-300).reshape(
        len(ys), len(xs)
    )
    is_output = len(network.classes) > 0 and layer == len(sizes) - 1
    image = shade(
        class_image(network.classes[number], 0.55 * values) if is_output else signed_image(0.55 * values),
        xs,
        ys,
    )
    middle = 0.5 if is_output or (layer and network.architecture.activation in ("sigmoid", "step")) else 1e-9
    return [
        Shade(image.rgba, image.view, covers=True),
        Line(contour(xs, ys, values, middle), "ink", 1.4, dashed=True),
    ]


def _gradient_chart(overall: Flow, sampled: int | None) -> Chart:
    sizes = np.nan_to_num(overall.gradient_sizes, nan=0.0, posinf=1e300)
    logs = np.log10(np.maximum(sizes, 1e-300))
    high = max(np.ceil(logs.max()), 0) if sizes.any() else 0
    low = max(min(np.floor(logs[sizes > 0].min(initial=0) - 0.3), high - 4), high - 30)
    layers = np.arange(1, len(sizes) + 1)
    marks: list[Mark] = [bars(layers, np.maximum(logs - low, 0), 0.7, "accent")]
    marks += [Label(at, 0, "0", anchor=(0.5, 1), small=True) for at in layers[sizes == 0].tolist()]
    decades = np.arange(high, low - 0.5, -np.ceil((high - low) / 4))
    dead = sum(int(units.sum()) for units in overall.dead)
    return Chart(
        "Gradient size" + (f", {dead:,} dead" if dead else ""),
        tuple(marks),
        "layer" if sampled is None else f"layer ({sampled:,} points)",
        view=View(0.4, len(sizes) + 0.6, 0, (high - low) * 1.06),
        x_ticks=tuple((float(at), str(at)) for at in layers),
        y_ticks=tuple((float(decade - low), number_text(10.0**decade)) for decade in decades),
        numbers=[("gradient size", at, size, None) for at, size in enumerate(sizes.tolist(), 1)],
    )
