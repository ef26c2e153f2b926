"""Which pixels of a picture mattered to the prediction."""

from typing import Literal, NamedTuple

import numpy as np

from algorithms.vision import inspection
from algorithms.vision.model import ConvNet
from playground.render.colours import grey_image, opaque_signed_image
from playground.render.facts import remark
from playground.render.marks import Cells, Chart
from playground.render.view import View
from playground.workbench.forms import Dropdown
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    option,
)
from playground.workbenches.images.inspectors.common import is_network
from playground.workbenches.images.scene import ImagesScene


class Choices(NamedTuple):
    method: Literal["occlusion", "slope"] = "occlusion"
    label: int | None = None  # the class whose pixels are shown; by default the predicted one


def pixels_that_mattered(inspected: Inspection[ImagesScene, Choices]) -> InspectorResult:
    method, label = inspected.options
    model: ConvNet = inspected.step.model
    if len(model.classes) < 2:
        raise ValueError("This needs at least two classes, since it shows which pixels favour one of them.")
    picture, known = model.range.scaled(inspected.scene.pad_pixels).astype(float), model.classes.tolist()
    index = known.index(label) if label in known else int(model.logits(picture[None]).argmax())
    name, side = inspected.scene.class_names[known[index]][:30], len(picture)
    values = (inspection.occlusion if method == "occlusion" else inspection.saliency)(model, picture, index)
    about = (
        f"Blanking an orange place lowers the log odds of {name}, and blanking a blue one raises them"
        if method == "occlusion"
        else f"Ink on an orange pixel raises the lead of {name} over the rest, and on a blue one lowers it"
    )
    seen = Cells(grey_image(picture), View(0, side, 0, side))
    effect = Cells(
        opaque_signed_image(values), View(1.06 * side, 2.06 * side, 0, side), values.round(1) + 0.0
    )
    chart = Chart(
        f"The picture, and the evidence for {name}",
        (seen, effect),
        view=View(0, 2.06 * side, 0, side),
        equal_scales=True,
        bare=True,
    )
    return InspectorResult((chart,), (remark(f"{about}; the deepest colour is {np.abs(values).max():.3g}."),))


def _classes(page: OpenInspector[ImagesScene]) -> list[tuple[str, int | None]]:
    names = page.session.scene.class_names
    return [("the predicted class", None), *((name, at) for at, name in enumerate(names))]


PIXELS: Inspector[ImagesScene] = Inspector(
    "pixels",
    "Pixels",
    pixels_that_mattered,
    tip="Which pixels of the picture on the pad mattered",
    applies=is_network,
    options=Choices(),
    controls=[
        option("pixels_class", "label", Dropdown("For", _classes)),
        option(
            "pixels_method",
            "method",
            Dropdown("By", (("blanking each place", "occlusion"), ("the gradient", "slope"))),
        ),
    ],
)
