"""The inspectors of a convolutional network."""

import math
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.evaluation.confusion import confusion_matrix
from algorithms.vision import inspection
from algorithms.vision.cnn import ConvolutionalNetwork
from algorithms.vision.model import ConvNet
from playground.figures.losses import MODEL_TINTS
from playground.render.boxes import LETTER_WIDTH
from playground.render.colours import class_image, grey_image, opaque_signed_image
from playground.render.confusion import confused_at, confusion_chart
from playground.render.facts import remark
from playground.render.marks import Cells, Chart, Dots, Line, Mark, curve
from playground.render.view import View
from playground.wording import counted, percent_text, told_apart
from playground.workbench.forms import Dropdown, Row
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
    option,
)
from playground.workbench.model_edits import model_titles
from playground.workbench.session import InView, Session
from playground.workbenches.images import commands, edits
from playground.workbenches.images.measures import Scored, score, scored, subsample
from playground.workbenches.images.pictures.diagram import filter_tiles
from playground.workbenches.images.pictures.page import LINE, ImageLayout, Tiles
from playground.workbenches.images.scene import ImagesScene

MOST_WHILE_TRAINING, MOST_PLOTTED = 400, 600
AMONG = Dropdown("Among the", (("test pictures", True), ("training pictures", False)))


class Choices(NamedTuple):
    test: bool = True  # which pictures are scored
    method: Literal["occlusion", "slope"] = "occlusion"
    label: int | None = None  # the class whose pixels are shown; by default the predicted one


Inspected = Inspection[ImagesScene, Choices]


def _rows(scene: ImagesScene, test: bool = True) -> tuple[Array, str]:
    """The rows to score, and their kind. Training pictures are used if there are no test pictures."""
    test = test and bool(scene.pictures.test.any())
    return scene.rows(test), "test" if test else "training"


def _scored(inspected: Inspected) -> tuple[Scored, str]:
    scene, model = inspected.scene, inspected.step.model
    rows, kind = _rows(scene, inspected.options.test)
    if inspected.moving:
        return score(model, scene, subsample(rows, MOST_WHILE_TRAINING)), kind
    return scored(model, scene, kind == "test"), kind


def _picture(inspected: Inspected, model: ConvNet) -> Array:
    return model.range.scaled(inspected.scene.pad_pixels).astype(float)


def _grid(title: str, cells: Cells) -> Chart:
    return Chart(title, (cells,), view=cells.view, equal_scales=True, bare=True)


class Gallery(NamedTuple):
    page: ImageLayout
    tiles: list[Tiles]  # one for each line
    rows: Array

    def row_at(self, place: Array) -> int | None:
        for line, tiles in enumerate(self.tiles):
            if (found := tiles.at(*self.page.at(place))) is not None:
                return int(self.rows[line * tiles.columns + found[0]])
        return None


def mistakes(inspected: Inspected) -> InspectorResult[Gallery]:
    """Show as many mistakes as fit, beginning with those that have the highest loss."""
    scene, page = inspected.scene, ImageLayout.sized(*inspected.room)
    found, kind = _scored(inspected)
    order = np.flatnonzero(found.wrong)
    order = order[np.argsort(-np.nan_to_num(found.losses[order], nan=np.inf), kind="stable")]
    area, names = page.area, told_apart(scene.class_names, 8)
    longest = max(map(len, names))
    lines_of_text = 1 if longest <= 2 else 2
    columns = max(1, int(area.width // max(54, LETTER_WIDTH * (longest + 2))))
    tile = area.width / columns
    pitch = tile + (LINE - 3) * lines_of_text + 2
    order = order[: columns * max(1, int(area.height // pitch))]
    marks: list[Mark] = []
    lines: list[Tiles] = []
    for first in range(0, len(order), columns):
        part = order[first : first + columns]
        tiles = Tiles(area.left, area.top + pitch * len(lines), tile, len(part), columns, scene.pictures.side)
        lines.append(tiles)
        marks.append(tiles.cells(page, grey_image(scene.pictures.pixels[found.rows[part]] / 255)))
        for at, index in enumerate(part):
            box, own, predicted = (
                tiles.tile(at),
                names[scene.pictures.labels[found.rows[index]]],
                names[found.predicted[index]],
            )
            texts = [f"{own} → {predicted}"] if lines_of_text == 1 else [own, f"→ {predicted}"]
            marks += [
                page.text(box.left + box.width / 2, box.bottom + (LINE - 4) * n, text, "ink", 0.5)
                for n, text in enumerate(texts)
            ]
    title = f"{int(found.wrong.sum()):,} wrong of {counted(len(found.rows), f'{kind} picture')}"
    if len(order):
        title += ": true → predicted"
    chart = Chart(title, tuple(marks), view=page.viewport.view, bare=True)
    return InspectorResult((chart,), detail=Gallery(page, lines, found.rows[order]))


def confusion(inspected: Inspected) -> InspectorResult[Scored]:
    scene = inspected.scene
    found, kind = _scored(inspected)
    count = len(scene.class_names)
    matrix = confusion_matrix(scene.pictures.labels[found.rows], found.predicted, count)
    title = f"Confusion matrix of {counted(len(found.rows), f'{kind} picture')}"
    return InspectorResult((confusion_chart(title, matrix, list(scene.class_names)),), detail=found)


def _show_confused(page: OpenInspector[ImagesScene, Choices, Scored], pointer: Pointer) -> None:
    """Put a picture from the clicked cell on the pad. Each further click shows the next one."""
    found, scene, place = page.detail, page.session.scene, pointer.place
    own, predicted = confused_at(place)
    rows = found.rows[(found.predicted == predicted) & (scene.pictures.labels[found.rows] == own)]
    later = rows[rows > (-1 if scene.pad.chosen is None else scene.pad.chosen)]
    _show_picture(page.session, next(iter([*later, *rows]), None))


def pixels_that_mattered(inspected: Inspected) -> InspectorResult:
    _, method, label = inspected.options
    model: ConvNet = inspected.step.model
    if len(model.classes) < 2:
        raise ValueError("This needs at least two classes, since it shows which pixels favour one of them.")
    picture, known = _picture(inspected, model), model.classes.tolist()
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


def shifts(inspected: Inspected) -> InspectorResult:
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
    ring = Dots(np.array([[right, -down]], float), "ink", 26, "ring")
    title = f"% for {scene.class_names[model.classes[own]][:14]} at each shift"
    grid = Chart(title, (cells, ring), "right", "up", cells.view, ticks, ticks)

    rows, kind = _rows(scene)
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
        (grid, Chart(title, tuple(lines), "shift, in pixels", view=view, x_ticks=ticks[reach:]))
    )


def hidden_layer(inspected: Inspected) -> InspectorResult:
    """The pictures in the last hidden layer. The result's `detail` has each dot's place and picture row."""
    scene, model = inspected.scene, inspected.step.model
    rows = subsample(np.sort(np.concatenate([scene.rows(False), scene.rows(True)])), MOST_PLOTTED)
    labels, test = scene.pictures.labels[rows], scene.pictures.test[rows]
    features = np.nan_to_num(
        model.features(np.concatenate([scene.pictures.pixels[rows], scene.pad_pixels[None]]))
    )
    places, share = inspection.in_two_dimensions(features[:-1], labels, features[-1:])
    names = told_apart(scene.class_names, 10)
    marks: list[Mark] = [
        Dots(
            places[:-1][(labels == label) & (test == held)],
            label,
            6,
            scene.markers[label],
            held,
            names[label],
        )
        for label in np.unique(labels).tolist()
        for held in (False, True)
    ]
    marks += [Dots(places[-1:], "ink", 18, "ring", name="on the pad"), Dots(places[-1:], "ink", 9, "cross")]
    title = f"The last {features.shape[1]:,} values before the scores, in two dimensions"
    about = (
        f"These two principal components hold {percent_text(share)} of the variance. "
        "Click a dot to put its picture on the pad."
    )
    return InspectorResult(
        (Chart(title, tuple(marks), "component 1", "component 2"),),
        (remark(about),),
        detail=(places[:-1], rows),
    )


def transfer(inspected: Inspected) -> InspectorResult:
    kept, model = inspected.scene.kept, inspected.step.model
    shown = [("Now", model.layers[0].W)] if model.architecture.filters else []
    if kept is not None:
        first = np.array(kept.weights[: kept.filters[0] * kept.kernel**2])
        shown.insert(0, ("Kept", first.reshape(-1, 1, kept.kernel, kept.kernel)))
    page, top, marks = ImageLayout.sized(400, 400), 0.0, list[Mark]()
    for title, W in shown:
        columns = max(8, math.ceil(math.sqrt(4 * len(W))))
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


def _show_picture(session: Session[ImagesScene], index: int | None) -> None:
    if index is not None:
        session.apply("Choose picture", partial(edits.choose, index=int(index)))


def _show_nearest(page: OpenInspector[ImagesScene], pointer: Pointer) -> None:
    places, rows = page.detail
    nearest = pointer.viewport.nearest(pointer.place, places, 12)
    _show_picture(page.session, None if nearest is None else rows[nearest])


def _shift(page: OpenInspector[ImagesScene], pointer: Pointer) -> None:
    if pointer.chart == 0 and pointer.viewport.view.holds(pointer.place):
        right, up = map(round, pointer.place.tolist())
        page.session.apply("Shift", lambda scene: edits.shift_to(scene, -up, right))


def _classes(page: OpenInspector[ImagesScene]) -> list[tuple[str, int | None]]:
    names = page.session.scene.class_names
    return [("the predicted class", None), *((name, at) for at, name in enumerate(names))]


def _is_network(in_view: InView[ImagesScene]) -> bool:
    return isinstance(in_view.learner, ConvolutionalNetwork)


INSPECTORS: tuple[Inspector[ImagesScene], ...] = (
    Inspector(
        "mistakes",
        "Mistakes",
        mistakes,
        group="Evaluate",
        tip="The pictures that the network gets wrong, with the most confident mistakes first",
        applies=_is_network,
        options=Choices(),
        controls=[option("mistakes_among", "test", AMONG)],
        chart_tip="Click a picture to put it on the pad",
        click=lambda page, pointer: _show_picture(page.session, page.detail.row_at(pointer.place)),
        uses_room=True,
    ),
    Inspector(
        "confusion",
        "Confusion",
        confusion,
        group="Evaluate",
        tip="Which classes the network confuses with each other",
        applies=_is_network,
        options=Choices(),
        controls=[option("confusion_among", "test", AMONG)],
        chart_tip="Click a cell to put its pictures on the pad, one by one",
        click=_show_confused,
    ),
    Inspector(
        "pixels",
        "Pixels",
        pixels_that_mattered,
        tip="Which pixels of the picture on the pad mattered",
        applies=_is_network,
        options=Choices(),
        controls=[
            option("pixels_class", "label", Dropdown("For", _classes)),
            option(
                "pixels_method",
                "method",
                Dropdown("By", (("blanking each place", "occlusion"), ("the gradient", "slope"))),
            ),
        ],
    ),
    Inspector(
        "shifts",
        "Shifts",
        shifts,
        group="Evaluate",
        tip="What the network predicts when a picture is moved",
        applies=_is_network,
        controls=[commands.BESIDE_DENSE],
        charts=(1, 1),
        chart_tip="A cell has the colour of the predicted class. Click one to shift the picture.",
        click=_shift,
        drags=True,
        compares=True,
    ),
    Inspector(
        "hidden",
        "Hidden",
        hidden_layer,
        tip="Each picture's place in the last hidden layer, in two dimensions",
        applies=_is_network,
        click=_show_nearest,
    ),
    Inspector(
        "transfer",
        "Transfer",
        transfer,
        tip="Keep these filters, and try them on other pictures",
        applies=_is_network,
        controls=[
            Row([commands.KEEP_FILTERS, commands.FORGET_FILTERS]),
            Row([commands.BESIDE_FRESH_START]),
            commands.per_class_field("transfer_per_class"),
        ],
    ),
)
