"""A scene of images: a labelled set, and the one picture that is being looked at."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.vision.autoencoder import Autoencoder
from algorithms.vision.cnn import ConvolutionalNetwork
from algorithms.vision.drawing import Framing
from algorithms.vision.filter import HandFilter
from playground.scene.examples import NO_EXAMPLES, ExampleSet
from playground.scene.scene import Scene
from playground.workbenches.images.files.found import squared
from playground.workbenches.images.picture_set import PictureSet

Rows = tuple[tuple[float, ...], ...]
Stroke = tuple[tuple[float, float], ...]  # x to the right and y downwards, from 0 to 1 across the pad
DRAWN = "own-drawings"  # the sample that begins without pictures
# The markers of classes that are named after a shape.
MARKERS = {"circle": 0, "triangle": 1, "square": 2, "diamond": 3, "star": 5, "cross": 7}


def as_rows(values: Array) -> Rows:
    return tuple(map(tuple, values.tolist()))


class Pad(NamedTuple):
    """The picture in view. It is painted, drawn, or a copy of one in the set."""

    greys: Rows  # 0 is black and 1 is white
    strokes: tuple[Stroke, ...] = ()  # the pen strokes that the greys were made from
    chosen: int | None = None  # its index in the set
    shift: tuple[int, int] = (0, 0)  # pixels down and to the right


class ChosenUnit(NamedTuple):
    """A unit of a convolution's maps, of its pooled maps, or of a dense layer. All numbers count from 0."""

    kind: Literal["maps", "pooled", "units"]
    layer: int
    number: int  # of the map, or of the dense unit
    row: int = 0
    column: int = 0
    channel: int | None = None  # the input map whose patch is shown; by default, the one that adds most


class KeptFilters(NamedTuple):
    """A network's convolution weights, kept as a starting point for training on other pictures."""

    weights: tuple[float, ...]
    filters: tuple[int, ...]
    kernel: int
    source: str  # the name of the set that they were learned on
    seen: ExampleSet = NO_EXAMPLES  # the fingerprints of that set's training pictures

    def fit(self, learner: ConvolutionalNetwork) -> bool:
        return (self.filters, self.kernel) == (learner.filters, learner.kernel)


@dataclass(frozen=True)
class ImagesScene(Scene[ConvolutionalNetwork | Autoencoder | HandFilter]):
    workbench_key = "images"
    display_fields = ("class_names", "sample", "seed", "pad", "first_shown", "dragged_code", "enlarged")

    pictures: PictureSet
    class_names: tuple[str, ...]
    pad: Pad
    sample: str = ""
    seed: int = 0  # of a generated sample
    per_class: int | None = None  # train on only this many pictures of each class
    kept: KeptFilters | None = None
    first_shown: int = 0  # the index of the first picture in the strip
    dragged_code: tuple[Pad, tuple[float, float]] | None = None  # with the pad as it was at the time
    enlarged: ChosenUnit | None = None  # shown in place of a network's diagram

    @property
    def has_filter(self) -> bool:
        return any(isinstance(entry.learner, HandFilter) for entry in self.models)

    @property
    def has_only_classifiers(self) -> bool:
        """Other models lay out their canvases differently, so then each painter draws the data too."""
        return all(isinstance(entry.learner, ConvolutionalNetwork) for entry in self.models)

    @property
    def chosen_code(self) -> tuple[float, float] | None:
        """The point that an autoencoder decodes. It is forgotten when the pad changes."""
        return self.dragged_code[1] if self.dragged_code and self.dragged_code[0] is self.pad else None

    @property
    def data(self) -> tuple[object, ...]:
        """The pad counts as data only for a filter, which works on it. A network does not train on it."""
        return (*super().data, (self.pad.greys, self.pad.shift) if self.has_filter else None)

    @cached_property
    def markers(self) -> list[int]:
        """Each class's marker. A class that is named after a shape has that shape, and no other class has."""
        named = {label: MARKERS[name] for label, name in enumerate(self.class_names) if name in MARKERS}
        free = (shape for shape in range(20) if shape not in named.values())
        return [named[label] if label in named else next(free) for label in range(len(self.class_names))]

    def rows(self, test: bool) -> Array:
        rows = np.flatnonzero(self.pictures.test == test)
        if test or self.per_class is None or not len(rows):
            return rows
        labels = self.pictures.labels[rows]
        return np.sort(
            np.concatenate([rows[labels == label][: self.per_class] for label in np.unique(labels)])
        )

    def examples(self, test: bool) -> ExampleSet:
        return ExampleSet.of(self.pictures.fingerprints[self.rows(test)])

    @property
    def framing(self) -> Framing:
        """A set of the user's drawings has a fixed framing. Otherwise each new drawing would change it."""
        return Framing() if self.sample == DRAWN else self.pictures.look[1]

    @property
    def paper(self) -> float:
        """The grey of the background."""
        return self.pictures.look[0].background

    @cached_property
    def picture(self) -> Array:
        """The pad's greys, after its shift."""
        greys, (down, right) = np.array(self.pad.greys), self.pad.shift
        reach = max(abs(down), abs(right))
        padded = np.pad(greys, reach, constant_values=self.paper)
        return padded[reach - down :, reach - right :][: greys.shape[0], : greys.shape[1]]

    @cached_property
    def pad_pixels(self) -> Array:
        """The pad's picture in the form of the set's pictures: as bytes, and at their size."""
        return squared(Image.fromarray(np.rint(255 * self.picture).astype(np.uint8)), self.pictures.side)

    @property
    def pad_is_blank(self) -> bool:
        return not np.ptp(self.picture)
