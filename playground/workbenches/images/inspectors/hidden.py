"""The pictures' places in a network's last hidden layer."""

import numpy as np

from algorithms.vision import inspection
from playground.render.facts import remark
from playground.render.marks import Chart, Dots, Mark
from playground.wording import percent_text, told_apart
from playground.workbench.inspectors import (
    Inspection,
    Inspector,
    InspectorResult,
    OpenInspector,
    Pointer,
)
from playground.workbenches.images.inspectors.common import is_network, show_picture
from playground.workbenches.images.measures import subsample
from playground.workbenches.images.scene import ImagesScene

MOST_PLOTTED = 600


def hidden_layer(inspected: Inspection[ImagesScene]) -> InspectorResult:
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


def _show_nearest(page: OpenInspector[ImagesScene], pointer: Pointer) -> None:
    places, rows = page.detail
    nearest = pointer.viewport.nearest(pointer.place, places, 12)
    show_picture(page.session, None if nearest is None else rows[nearest])


HIDDEN: Inspector[ImagesScene] = Inspector(
    "hidden",
    "Hidden",
    hidden_layer,
    tip="Each picture's place in the last hidden layer, in two dimensions",
    applies=is_network,
    click=_show_nearest,
)
