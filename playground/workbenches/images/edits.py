"""Edits to a scene of images. Each takes a scene and gives a new one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from algorithms import create
from algorithms.core.arrays import Array
from algorithms.vision.cnn import ConvolutionalNetwork
from algorithms.vision.drawing import framed
from algorithms.vision.filter import HandFilter
from algorithms.vision.model import ConvNet
from algorithms.vision.pictures import Range
from playground.limits import UserError
from playground.scene.examples import NO_EXAMPLES, ExampleSet
from playground.scene.names import renamed, with_new_class, without
from playground.scene.scene import ModelEntry
from playground.workbench.model_edits import with_models, with_sample_settings
from playground.workbenches.images.picture_set import PictureSet
from playground.workbenches.images.samples import SAMPLES, sample_pictures
from playground.workbenches.images.scene import ImagesScene, KeptFilters, Pad, Stroke, as_rows

MAX_STROKES, MAX_STROKE_POINTS = 100, 2_000
MAX_NAME = 100


def first_pad(pictures: PictureSet, picture: Array | None = None) -> Pad:
    if picture is not None:
        return Pad(as_rows(picture))
    if not len(pictures):
        return Pad(as_rows(np.zeros(pictures.pixels.shape[1:])))
    return Pad(as_rows(pictures.pixels[0] / 255), chosen=0)


def sample_scene(key: str, learner: Any = None, seed: int = 0) -> ImagesScene:
    """The sample's scene. Settings that are at their defaults take the sample's recommended values."""
    sample, pictures = SAMPLES[key], sample_pictures(key, seed)
    entry = ModelEntry(_for_sample(learner or create(sample.model), "", key))
    pad = first_pad(pictures, sample.picture)
    return ImagesScene((entry,), pictures, sample.class_names, pad, key, seed, sample.per_class)


def load_sample(scene: ImagesScene, key: str) -> ImagesScene:
    """The models and any kept filters stay, unless the sample is a picture for a filter."""
    fresh = replace(sample_scene(key), kept=scene.kept)
    if SAMPLES[key].picture is not None:
        return fresh
    learners = [entry.learner for entry in scene.models]
    if scene.sample in SAMPLES and SAMPLES[scene.sample].picture is not None and scene.has_filter:
        return fresh
    suiting = [_for_sample(learner, scene.sample, key) for learner in learners]
    for at, learner in enumerate(learners):
        if scene.kept is not None and isinstance(learner, ConvolutionalNetwork) and scene.kept.fit(learner):
            suiting[at] = suiting[at].changed(filters=learner.filters)
    return with_models(fresh, suiting)


def suited(learner: Any, scene: ImagesScene) -> Any:
    """The learner with the sample's settings. For a picture of one row, a filter keeps its middle row."""
    learner = _for_sample(learner, "", scene.sample)
    if isinstance(learner, HandFilter) and len(scene.pad.greys) == 1:
        return learner.changed(weights=[learner.weights[len(learner.weights) // 2]])
    return learner


def _for_sample(learner: Any, before: str, after: str) -> Any:
    """Settings that the user has not changed follow the sample."""
    old, new = (SAMPLES[key].settings if key in SAMPLES else {} for key in (before, after))
    return with_sample_settings(learner, old, new)


def reseeded(scene: ImagesScene, seed: int) -> ImagesScene:
    if scene.sample not in SAMPLES or not SAMPLES[scene.sample].generated:
        return scene
    if scene.pictures != sample_pictures(scene.sample, scene.seed):
        return scene
    scene = replace(scene, pictures=sample_pictures(scene.sample, seed), seed=seed)
    return scene if scene.pad.chosen is None else choose(scene, scene.pad.chosen)


def with_pictures(scene: ImagesScene, pictures: PictureSet) -> ImagesScene:
    """Replace the set. The pad keeps its picture, which is no longer linked to one in the set."""
    first = min(scene.first_shown, max(len(pictures) - 1, 0))
    return replace(scene, pictures=pictures, pad=scene.pad._replace(chosen=None), first_shown=first)


# The pad


def choose(scene: ImagesScene, index: int) -> ImagesScene:
    if not len(scene.pictures):
        raise UserError("There are no pictures yet. Draw one, and add it to a class.")
    index %= len(scene.pictures)
    return replace(scene, pad=Pad(as_rows(scene.pictures.pixels[index] / 255), chosen=index))


def show(scene: ImagesScene, pixels: Array) -> ImagesScene:
    """Put a picture from a file on the pad. For a network it is inverted, if that makes it match the set."""
    looks = Range.of(pixels[None]), scene.pictures.look[0]
    differs = len({look.ink > look.background for look in looks}) > 1 and not scene.has_filter
    return replace(scene, pad=Pad(as_rows((255 - pixels if differs else pixels) / 255)))


def clear_pad(scene: ImagesScene) -> ImagesScene:
    shape = scene.picture.shape if scene.has_filter else scene.pad_pixels.shape
    return replace(scene, pad=Pad(as_rows(np.full(shape, scene.paper))))


def draw(scene: ImagesScene, strokes: Sequence[Stroke]) -> ImagesScene:
    if len(strokes) > MAX_STROKES or max(map(len, strokes), default=0) > MAX_STROKE_POINTS:
        raise UserError("The drawing has too many strokes. Right-click the pad to clear it.")
    ink = framed([np.array(stroke) for stroke in strokes], scene.pictures.side, scene.framing)
    paper, full = scene.pictures.look[0]
    greys = np.rint(255 * (paper + (full - paper) * ink)) / 255
    return replace(scene, pad=Pad(as_rows(greys), tuple(strokes)))


def paint(scene: ImagesScene, cells: Sequence[tuple[int, int]], grey: float) -> ImagesScene:
    greys = scene.picture.copy()
    for row, column in cells:
        greys[row, column] = grey
    return scene if np.array_equal(greys, scene.picture) else replace(scene, pad=Pad(as_rows(greys)))


def shift_to(scene: ImagesScene, down: int, right: int) -> ImagesScene:
    rows, columns = scene.picture.shape
    shift = max(1 - rows, min(down, rows - 1)), max(1 - columns, min(right, columns - 1))
    return replace(scene, pad=scene.pad._replace(shift=shift))


def resize_pad(scene: ImagesScene, rows: int, columns: int) -> ImagesScene:
    """Crop the picture, or extend it with background. For a single row, filters keep their middle row."""
    greys = np.full((rows, columns), scene.paper)
    kept = scene.picture[len(scene.picture) // 2 if rows == 1 else 0 :][:rows, :columns]
    greys[: len(kept), : kept.shape[1]] = kept
    scene = replace(scene, pad=Pad(as_rows(greys)))
    return with_models(scene, [suited(e.learner, replace(scene, sample="")) for e in scene.models])


# The set


def add_to_class(scene: ImagesScene, label: int) -> ImagesScene:
    """Add the pad's picture at the start of the set, where it can be seen, and clear the pad."""
    if scene.pad_is_blank:
        raise UserError("Draw something on the pad first.")
    added = PictureSet(scene.pad_pixels[None], np.array([label]), np.array([False]))
    if added.fingerprints[0] in scene.pictures.fingerprints[scene.pictures.test]:
        raise UserError("This is a test picture, so a network must not train on it.")
    return replace(clear_pad(scene), pictures=added.joined(scene.pictures), first_shown=0)


def remove_picture(scene: ImagesScene, index: int | None) -> ImagesScene:
    if index is None:
        raise UserError("Click a picture in the strip first.")
    return with_pictures(scene, scene.pictures.taken(np.arange(len(scene.pictures)) != index))


def clear(scene: ImagesScene) -> ImagesScene:
    return clear_pad(with_pictures(scene, PictureSet.empty(scene.pictures.side)))


def add_class(scene: ImagesScene) -> ImagesScene:
    return replace(scene, class_names=with_new_class(scene.class_names))


def rename_class(scene: ImagesScene, label: int, name: str) -> ImagesScene:
    return replace(scene, class_names=renamed(scene.class_names, label, name, "class", MAX_NAME))


def remove_class(scene: ImagesScene, label: int) -> ImagesScene:
    if len(scene.class_names) == 1:
        raise UserError("The last class cannot be removed.")
    rest = scene.pictures.taken(scene.pictures.labels != label)
    names = without(scene.class_names, label)
    return replace(
        with_pictures(scene, replace(rest, labels=rest.labels - (rest.labels > label))), class_names=names
    )


def in_natural_order(names: set[str]) -> list[str]:
    """Sort names so that numbers in them are compared by value: 2 comes before 10."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda digits: digits[0].zfill(30), name), name))


# Networks


def convolutional_network(scene: ImagesScene, index: int) -> ConvolutionalNetwork:
    """Model `index` if it has convolutions, or else another such model of the scene, or the default one."""
    for entry in (scene.models[index], *scene.models):
        if isinstance(entry.learner, ConvolutionalNetwork) and entry.learner.filters:
            return entry.learner
    usual: ConvolutionalNetwork = suited(create("cnn"), scene)
    return usual


def beside_dense(scene: ImagesScene, index: int) -> ImagesScene:
    network = convolutional_network(scene, index)
    return with_models(scene, [network, network.changed(filters=(), hidden=network.hidden or (64,))])


def keep_filters(scene: ImagesScene, model: ConvNet, seen: ExampleSet = NO_EXAMPLES) -> ImagesScene:
    """Keep the model's filters. `seen` is what it has trained on besides the scene's training pictures."""
    if not model.architecture.filters:
        raise UserError("A dense network has no filters to keep.")
    source = SAMPLES[scene.sample].title if scene.sample in SAMPLES else "your pictures"
    weights = tuple(float(f"{weight:.5g}") for weight in model.filters.tolist())
    shape, seen = model.architecture, seen | scene.examples(test=False)
    return replace(scene, kept=KeptFilters(weights, shape.filters, shape.kernel, source, seen))


def beside_fresh_start(scene: ImagesScene, index: int) -> ImagesScene:
    if scene.kept is None:
        raise UserError("Keep a network's filters first.")
    network = convolutional_network(scene, index).changed(
        filters=scene.kept.filters, kernel=scene.kept.kernel
    )
    starts = ((True, True), (True, False), (False, False))
    return with_models(scene, [network.changed(transfer=kept, freeze=frozen) for kept, frozen in starts])
