"""What the canvas's colours and outlines stand for."""

from algorithms.vision.autoencoder import Autoencoder
from algorithms.vision.filter import HandFilter
from playground.render.colours import ABOVE_ZERO, BELOW_ZERO, ZERO_RGB
from playground.render.marks import LegendEntry
from playground.workbenches.images.pictures.page import PADDING_GREY
from playground.workbenches.images.scene import ImagesScene

TERMS = {
    "below 0": "A negative weight, sum or score. The deeper the blue, the larger it is within its layer.",
    "above 0": "A positive weight, sum or score. The deeper the orange, the larger it is within its layer.",
    "unit's output": "Black is 0, where ReLU cut off a negative sum. White is near the layer's maximum.",
    "mistake": "A picture in the strip that the network puts in the wrong class.",
    "test picture": "Its class's symbol is hollow. The network never learns from it.",
    "on the pad": "The picture that the pad and the diagram show.",
    "padding": "Zeros around the picture, which let the filter reach its edge.",
    "this sum": "The patch under the filter, and the outputs that come from it.",
    "picture": "The pixels along one row: 0 is black, and 1 is white.",
    "2σ of n(0, 1)": "A variational autoencoder pulls its codes towards N(0, 1), which has 86% inside this.",
    "sums": "The filter's outputs along that row, each under the middle of its patch.",
}


def _shade(name: str, start: tuple[int, ...], end: tuple[int, ...]) -> LegendEntry:
    return LegendEntry(name, "muted", kind="shade", ramp=(start, end))


def legend(scene: ImagesScene) -> list[LegendEntry]:
    """The legend depends on the scene and not on the step, so that it does not change during training."""
    if all(isinstance(entry.learner, Autoencoder) for entry in scene.models):
        return []
    filters = [entry.learner for entry in scene.models if isinstance(entry.learner, HandFilter)]
    entries = [_shade("above 0", ZERO_RGB, ABOVE_ZERO), _shade("below 0", ZERO_RGB, BELOW_ZERO)]
    if filters:
        entries.append(LegendEntry("this sum", "accent", kind="line"))
    if any(each.padding for each in filters):
        entries.append(_shade("padding", PADDING_GREY, PADDING_GREY))
    if len(filters) < len(scene.models):
        entries.append(_shade("unit's output", (0, 0, 0), (255, 255, 255)))
        entries.append(LegendEntry("mistake", "warning", kind="line"))
        entries.append(LegendEntry("on the pad", "accent", kind="line"))
        if scene.pictures.test.any():
            entries.append(LegendEntry("test picture", "muted", hollow=True))
    return entries
