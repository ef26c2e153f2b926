"""What a network predicts when a picture is moved."""

import numpy as np

from algorithms.vision import inspection
from algorithms.vision.model import ConvNet
from playground.figures.losses import MODEL_TINTS
from playground.render.colours import class_image
from playground.render.facts import remark
from playground.render.marks import Cells, Chart, Dots, Line, Mark, box, curve
from playground.render.view import View
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
)
from playground.workbench.model_edits import model_titles
from playground.workbenches.images import commands, edits
from playground.workbenches.images.inspectors.common import MOST_WHILE_TRAINING, is_network, rows_to_score
from playground.workbenches.images.measures import subsample
from playground.workbenches.images.scene import ImagesScene


def shifts(inspected: Inspection[ImagesScene]) -> InspectorResult:
    """The active model's prediction at each shift of the pad's picture, and each model's error by shift."""
    scene, model = inspected.scene, inspected.step.model
    reach, (down, right) = min(scene.pictures.side // 4, 4), scene.pad.shift
    still = ImagesScene(scene.models, scene.pictures, scene.class_names, scene.pad._replace(shift=(0, 0)))
    chances = inspection.probabilities_when_shifted(model, model.range.scaled(still.pad_pixels), reach)
    own = int(chances[reach, reach].argmax())
    if scene.pad.chosen is not None and scene.pictures.labels[scene.pad.chosen] in model.classes:
        own = model.classes.tolist().index(scene.pictures.labels[scene.pad.chosen])
    edge = reach + 0.5
    rgba = class_image(model.classes[chances.argmax(axis=2)].astype(np.intp), 0.75 * chances.max(axis=2))
    cells = Cells(rgba, View(-edge, edge, -edge, edge), np.round(100 * chances[..., own]), ruled=True)
    ticks = tuple((float(at), str(at).replace("-", "−")) for at in range(-reach, reach + 1))
    chosen = Line(box(View(right - 0.5, right + 0.5, -down - 0.5, 0.5 - down)), "ink", 3)
    title = f"% for {scene.class_names[model.classes[own]][:14]} at each shift"
    grid = Chart(title, (cells, chosen), "right", "up", cells.view, ticks, ticks)

    rows, kind = rows_to_score(scene)
    rows = subsample(rows, MOST_WHILE_TRAINING // (4 if inspected.moving else 1))
    lines: list[Mark] = []
    models = inspected.models
    for at, (each, name) in enumerate(zip(models, model_titles(scene), strict=False)):
        if isinstance(each, ConvNet):
            pictures = each.range.scaled(scene.pictures.pixels[rows])
            errors = inspection.errors_when_shifted(each, pictures, scene.pictures.labels[rows], reach)
            xy = curve(range(reach + 1), 100 * errors)
            lines += [
                Line(xy, MODEL_TINTS[at], name=name if len(models) > 1 else ""),
                Dots(xy, MODEL_TINTS[at], 6),
            ]
    view = View(-0.15, reach + 0.15, -3, 103)
    title = f"% wrong of {len(rows)} {kind} pictures"
    return InspectorResult(
        (grid, Chart(title, tuple(lines), "shift, in pixels", view=view, x_ticks=ticks[reach:])),
        (remark("A cell has the colour of the predicted class. Click one to shift the picture."),),
    )


def _shift(page: OpenInspector[ImagesScene], pointer: Pointer) -> None:
    if pointer.chart == 0 and pointer.viewport.view.holds(pointer.place):
        right, up = map(round, pointer.place.tolist())
        page.session.apply("Shift", lambda scene: edits.shift_to(scene, -up, right))


SHIFTS: Inspector[ImagesScene] = Inspector(
    "shifts",
    "Shifts",
    shifts,
    group="Evaluate",
    tip="What the network predicts when a picture is moved",
    applies=is_network,
    controls=[commands.BESIDE_DENSE],
    charts=(1, 1),
    click=_shift,
    drags=True,
    compares=True,
)
