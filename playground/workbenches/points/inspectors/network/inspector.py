"""The Network inspector's controls, and what the mouse does on its diagram."""

from functools import partial

from algorithms.network.model import Network
from playground.limits import UserError
from playground.render.linking import REACH
from playground.scene.weights import START
from playground.typed_numbers import parse_number
from playground.workbench.forms import Button, Dropdown, Input, Row, Slider, TextBox
from playground.workbench.inspectors import Highlight, Inspector, OpenInspector, Pointer, model_is, option
from playground.workbenches.points.inspectors.network.diagram import (
    NetworkDiagram,
    Options,
    can_flow,
    inspect_network,
)
from playground.workbenches.points.scene import PointsScene

MODES = (("Weights", "weights"), ("One point, forwards", "forward"), ("One point, backwards", "backward"))
Opened = OpenInspector[PointsScene, Options, NetworkDiagram]


def _entry(page: Opened) -> int:
    """The index in the weight vector of the weight that is being edited."""
    entry = page.options.entry
    return entry if entry is not None and entry in page.detail.names else next(iter(page.detail.names))


def _type_weight(page: Opened, text: str) -> bool:
    """Set the weight to the typed value. The run pauses, because later steps would hide the effect."""
    if abs(value := parse_number(text)) > 1e50:
        raise UserError("A weight must be within ±1e50.")
    run = page.session.run()
    network = None if run is None or run.step is None else run.step.model
    if run is None or not isinstance(network, Network) or _entry(page) >= len(network.vector):
        return False
    vector = network.vector.copy()
    vector[_entry(page)] = value
    page.session.seek(run.number)
    page.session.set_weights(vector)
    return True


def _click(page: Opened, pointer: Pointer) -> None:
    wiring = page.detail
    if pointer.chart != 0:
        return
    if (unit := wiring.layout.unit_at(pointer.place)) is not None:
        page.choose(entry=wiring.bias_entry(unit))
    else:
        edge = wiring.layout.edge_at(pointer.place)
        page.choose(entry=None if edge is None else int(wiring.edge_entries[edge]))


def _point(page: Opened, pointer: Pointer | None) -> Highlight:
    wiring, marks = page.detail, page.detail.highlight(page.options.entry)
    if pointer is not None and pointer.chart == 0:
        page.choose(unit=wiring.layout.unit_at(pointer.place))
        return Highlight([*marks, *wiring.read_out(pointer.place)])
    page.choose(unit=None)
    scene, selection = page.session.scene, page.session.tool_state.selection
    row = None
    if pointer is not None and pointer.chart is None:
        row = pointer.viewport.nearest(pointer.place, scene.points.xy, REACH)
    if row is None and len(selection):
        row = int(selection[0])
    if row is not None and page.options.mode != "weights" and can_flow(scene, wiring.network, row):
        page.choose(row=row)
    return Highlight(marks)


NETWORK = Inspector(
    "network",
    "Network",
    inspect_network,
    applies=model_is(Network),
    options=Options(),
    controls=[
        Input(
            "network_mode",
            Dropdown("What the diagram shows", MODES),
            lambda page: page.options.mode,
            lambda page, mode: page.choose(mode=mode, checks=0),
            labelled=False,
        ),
        Row(
            [
                Input(
                    "network_weight",
                    Dropdown(
                        "Weight to edit", lambda page: [(name, at) for at, name in page.detail.names.items()]
                    ),
                    _entry,
                    lambda page, entry: page.choose(entry=entry),
                ),
                Input(
                    "weight_value",
                    TextBox("The weight's value"),
                    lambda page: f"{page.detail.network.vector[_entry(page)]:.5g}",
                    _type_weight,
                ),
            ]
        ),
        Button(
            "check_gradients",
            "Check the gradients",
            lambda page: page.choose(checks=page.options.checks + 1),
            "Compare back-propagation with finite differences",
        ),
        option(
            "network_scroll",
            "scroll",
            Slider(
                "Units shown",
                lambda _: 100,
                "The layers are wider than the diagram: slide to see the other units",
            ),
            shown=lambda page: page.detail.layout.is_cut,
        ),
    ],
    charts=(7, 3),
    click=_click,
    point=_point,
    edits=(START,),
    uses_room=True,
    reset_by_edits=("checks",),
)
NETWORK_PREVIEW = Inspector(
    "network_preview",
    "The network",
    partial(inspect_network, is_preview=True),
    applies=model_is(Network),
    options=Options(),
    chart_tip="Each square shows what one unit responds to, and a thicker line is a larger weight. "
    "Click to open the Network inspector.",
    click=lambda page, _: page.session.open_inspector(NETWORK.key),
    point=_point,
    uses_room=True,
)
