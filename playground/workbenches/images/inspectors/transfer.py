"""The filters that are kept from one set of pictures, beside the present ones."""

import math

import numpy as np

from playground.render.colours import opaque_signed_image
from playground.render.facts import remark
from playground.render.marks import Chart, Mark
from playground.render.view import View
from playground.workbench.forms import Row
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
)
from playground.workbenches.images import commands
from playground.workbenches.images.inspectors.common import (
    is_network,
)
from playground.workbenches.images.pictures.diagram import filter_tiles
from playground.workbenches.images.pictures.page import ImageLayout, Tiles
from playground.workbenches.images.scene import ImagesScene


def transfer(inspected: Inspection[ImagesScene]) -> InspectorResult:
    kept, model = inspected.scene.kept, inspected.step.model
    shown = [("Now", model.layers[0].W)] if model.architecture.filters else []
    if kept is not None:
        first = np.array(kept.weights[: kept.filters[0] * kept.kernel**2])
        shown.insert(0, ("Kept", first.reshape(-1, 1, kept.kernel, kept.kernel)))
    page, top, marks = ImageLayout.sized(400, 400), 0.0, list[Mark]()
    for title, W in shown:
        columns = max(4, math.ceil(math.sqrt(2 * len(shown) * len(W))))
        tiles = Tiles(0, top + 24, 400 / columns, len(W), columns, W.shape[-1])
        marks += [
            page.text(0, top + 3, title, "ink"),
            tiles.cells(page, opaque_signed_image(filter_tiles(W))),
        ]
        top = tiles.box.bottom
    if kept is None:
        about = "Train on one set and keep its filters. Then train on a few pictures from another set."
    elif not kept.fit(inspected.learner):
        sizes = f"{', '.join(map(str, kept.filters))} filters of size {kept.kernel}"
        about = f"The filters from {kept.source} are not in use: they fit convolutions with {sizes}."
    elif inspected.learner.transfer:
        about = f"This network began with the filters from {kept.source}, and new dense layers."
    else:
        about = f"This network began with new filters, and not with the filters from {kept.source}."
    chart = Chart(
        "The first convolution's filters",
        tuple(marks),
        view=View(0, 400, 399 - top, 400),
        equal_scales=True,
        bare=True,
    )
    return InspectorResult((chart,), (remark(about),))


TRANSFER: Inspector[ImagesScene] = Inspector(
    "transfer",
    "Transfer",
    transfer,
    tip="Keep these filters, and try them on other pictures",
    applies=is_network,
    controls=[
        Row([commands.KEEP_FILTERS, commands.FORGET_FILTERS]),
        Row([commands.BESIDE_FRESH_START]),
        commands.per_class_field("transfer_per_class"),
    ],
)
