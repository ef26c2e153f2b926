"""The pictures that a network gets wrong, as a gallery and as a confusion matrix."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.evaluation.confusion import confusion_matrix
from playground.render.boxes import LETTER_WIDTH
from playground.render.colours import grey_image
from playground.render.confusion import confused_at, confusion_chart
from playground.render.marks import Chart, Mark
from playground.wording import counted, told_apart
from playground.workbench.forms import Dropdown
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
    option,
)
from playground.workbenches.images.inspectors.common import (
    MOST_WHILE_TRAINING,
    is_network,
    rows_to_score,
    show_picture,
)
from playground.workbenches.images.measures import Scored, score, scored, subsample
from playground.workbenches.images.pictures.page import LINE, ImageLayout, Tiles
from playground.workbenches.images.scene import ImagesScene

AMONG = Dropdown("Among the", (("test pictures", True), ("training pictures", False)))


class Choices(NamedTuple):
    test: bool = True  # which pictures are scored


Inspected = Inspection[ImagesScene, Choices]


def _scored(inspected: Inspected) -> tuple[Scored, str]:
    scene, model = inspected.scene, inspected.step.model
    rows, kind = rows_to_score(scene, inspected.options.test)
    if inspected.moving:
        return score(model, scene, subsample(rows, MOST_WHILE_TRAINING)), kind
    return scored(model, scene, kind == "test"), kind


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
    least = 110 if len(order) <= 10 and not inspected.moving else 54  # a few mistakes get larger pictures
    columns = max(1, int(area.width // max(least, LETTER_WIDTH * (longest + 2))))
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
    show_picture(page.session, next(iter([*later, *rows]), None))


MISTAKES: Inspector[ImagesScene] = Inspector(
    "mistakes",
    "Mistakes",
    mistakes,
    group="Evaluate",
    tip="The pictures that the network gets wrong, with the most confident mistakes first",
    applies=is_network,
    options=Choices(),
    controls=[option("mistakes_among", "test", AMONG)],
    chart_tip="Click a picture to put it on the pad",
    click=lambda page, pointer: show_picture(page.session, page.detail.row_at(pointer.place)),
    uses_room=True,
)
CONFUSION: Inspector[ImagesScene] = Inspector(
    "confusion",
    "Confusion",
    confusion,
    group="Evaluate",
    tip="Which classes the network confuses with each other",
    applies=is_network,
    options=Choices(),
    controls=[option("confusion_among", "test", AMONG)],
    chart_tip="Click a cell to put its pictures on the pad, one by one",
    click=_show_confused,
)
