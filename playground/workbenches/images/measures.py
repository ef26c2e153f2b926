"""Training a scene's models, and the numbers that say how they do."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.skipping import result_of
from algorithms.core.step import Step
from algorithms.vision.autoencoder import Autoencoder, Coder
from algorithms.vision.cnn import ConvolutionalNetwork
from algorithms.vision.filter import Filter, HandFilter
from algorithms.vision.model import ConvNet
from playground.scene.examples import Split
from playground.scene.weights import with_note
from playground.workbench.measures import STEP_COUNT, Measure, loss_measure
from playground.workbenches.images.edits import with_pictures
from playground.workbenches.images.scene import ImagesScene

FILTERS_IGNORED = (
    "The kept filters are not used, since they were learned on pictures that are now test pictures."
)


def train(scene: ImagesScene, learner: Any, start: Step[Any] | None = None) -> Iterator[Step[Any]]:
    if isinstance(learner, HandFilter):
        return learner.train(scene.picture.round(2)[None])  # as shown, so that a sum by hand agrees
    rows, kept = scene.rows(test=False), scene.kept
    if not len(rows):
        raise ValueError("Draw on the pad, choose its class in the toolbar, and click Add to class.")
    pixels = scene.pictures.pixels if len(rows) == len(scene.pictures) else scene.pictures.pixels[rows]
    pixels.flags.writeable = False  # so that the learner need not copy them
    if isinstance(learner, Autoencoder):
        return learner.train(pixels, start=start)
    fits = kept is not None and kept.fit(learner)
    is_leak = kept is not None and fits and len(kept.seen) > 0 and _own_split(scene).tests_on(kept.seen)
    filters = kept.weights if kept is not None and fits and not is_leak else None
    steps: Iterator[Step[Any]] = learner.train(pixels, scene.pictures.labels[rows], filters, start=start)
    return with_note(steps, FILTERS_IGNORED) if is_leak and learner.transfer else steps


def split(scene: ImagesScene, learner: Any) -> Split:
    found, kept = _own_split(scene), scene.kept
    uses_kept = kept is not None and isinstance(learner, ConvolutionalNetwork) and learner.transfer
    if kept is None or not uses_kept or not kept.fit(learner) or found.tests_on(kept.seen):
        return found
    return replace(found, inherited=kept.seen)


def _own_split(scene: ImagesScene) -> Split:
    return Split(scene.examples(test=False), scene.examples(test=True))


class Scored(NamedTuple):
    rows: Array
    predicted: Array  # as labels
    wrong: Array
    losses: Array  # NaN for a class that the network does not know

    @property
    def error(self) -> float | None:
        return float(self.wrong.mean()) if len(self.rows) else None

    @property
    def loss(self) -> float | None:
        return None if np.isnan(self.losses).all() else float(np.nanmean(self.losses))


def score(model: ConvNet, scene: ImagesScene, rows: Array) -> Scored:
    labels = scene.pictures.labels[rows]
    indices = np.minimum(np.searchsorted(model.classes, labels), len(model.classes) - 1)
    losses, predicted = model.losses(scene.pictures.pixels[rows], indices)
    predicted = model.classes[predicted]
    return Scored(
        rows, predicted, predicted != labels, np.where(model.classes[indices] == labels, losses, np.nan)
    )


def subsample(rows: Array, most: int) -> Array:
    """At most this many rows, chosen at random with a fixed seed. Every nth row could all be of one class."""
    return rows if len(rows) <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))


_scores: WeakKeyDictionary[ConvNet, dict[bool, tuple[object, int | None, Scored]]] = WeakKeyDictionary()


def scored(model: ConvNet, scene: ImagesScene, test: bool) -> Scored:
    """The scores on all training or test pictures. They are cached, since each move of the pen needs them."""
    known = _scores.get(model, {}).get(test)
    if known is None or known[0] is not scene.pictures or known[1] != scene.per_class:
        known = scene.pictures, scene.per_class, score(model, scene, scene.rows(test))
        if model not in _scores and len(_scores) > 24:  # the timeline keeps thousands of models alive
            _scores.clear()
        _scores.setdefault(model, {})[test] = known
    return known[2]


def measures(scene: ImagesScene, learner: Any) -> list[Measure]:
    learns = isinstance(learner, ConvolutionalNetwork)

    def of_network(read: Callable[[ConvNet], float | None]) -> Callable[[Step[Any]], float | None]:
        return lambda step: read(step.model) if isinstance(step.model, ConvNet) else None

    def of_output(read: Callable[[Array], Any]) -> Callable[[Step[Any]], float | None]:
        def value(step: Step[Any]) -> float | None:
            model = step.model
            return float(read(model.stages(model.picture[None])[2])) if isinstance(model, Filter) else None

        return value

    def error(key: str, title: str, about: str, headline: str, test: bool) -> Measure:
        read = of_network(lambda model: scored(model, scene, test).error)
        help = f"The share of wrong predictions on the pictures that {about}."
        return Measure(
            key,
            title,
            help,
            read,
            headline=headline if learns else "",
            is_share=True,
            validation_title="Validation error",
        )

    def output(key: str, title: str, help: str, headline: str, read: Callable[[Array], Any]) -> Measure:
        return Measure(
            key, title, help, of_output(read), headline=headline if isinstance(learner, HandFilter) else ""
        )

    def mse(key: str, title: str, headline: str, test: bool) -> Measure:
        return Measure(
            key,
            f"{title} MSE",
            f"The mean squared error of the reconstructed {title.lower()} pictures, with pixels from 0 to 1.",
            partial(_reconstruction_error, scene, test),
            headline=headline if isinstance(learner, Autoencoder) else "",
            optional=True,
            validation_title="Validation MSE",
        )

    return [
        error("train_error", "Training error", "the network learns from", "Train", False),
        error("test_error", "Test error", "training never sees", "Test", True),
        mse("train_mse", "Training", "Train", False),
        mse("test_mse", "Test", "Test", True),
        loss_measure(learner, headline=learns or getattr(learner, "variational", False)),
        Measure(
            "test_loss",
            "Test loss",
            "The mean log loss on the test pictures.",
            of_network(lambda model: scored(model, scene, True).loss),
            validation_title="Validation loss",
        ),
        Measure(
            "validation_error",
            "Validation error",
            "The error on a quarter of the training pictures, after training on the rest.",
            of_scene=partial(_validation_error, scene, learner),
            is_share=True,
            costly=True,
        ),
        output("outputs", "Outputs", "How many values the filter gives, after pooling.", "Outputs", np.size),
        output(
            "positive_outputs",
            "Outputs above 0",
            "How many of the outputs are above 0.",
            "Above 0",
            lambda maps: (maps > 1e-9).sum(),
        ),
        output(
            "largest_output",
            "Largest output",
            "The largest of the outputs.",
            "Largest",
            lambda maps: maps.max().round(9),
        ),
        Measure("weights", "Weights", "How many weights and offsets the model has.", _weight_count),
        Measure(
            "pictures",
            "Training pictures",
            "How many pictures there are to learn from.",
            of_scene=lambda: len(scene.rows(False)),
        ),
        Measure(
            "smallest_class",
            "Pictures in the smallest class",
            "How many training pictures the class with the fewest has.",
            of_scene=partial(_smallest_class, scene),
        ),
        STEP_COUNT,
    ]


def _reconstruction_error(scene: ImagesScene, test: bool, step: Step[Any]) -> float | None:
    model, rows = step.model, scene.rows(test)
    if not isinstance(model, Coder) or model.side != scene.pictures.side or not len(rows):
        return None
    return float(model.errors(scene.pictures.pixels[rows]).mean())


def _smallest_class(scene: ImagesScene) -> int:
    return int(np.bincount(scene.pictures.labels[scene.rows(False)], minlength=len(scene.class_names)).min())


def _weight_count(step: Step[Any]) -> int:
    return len(step.model.vector) if isinstance(step.model, ConvNet | Coder) else int(step.model.W.size + 1)


def validation_split(scene: ImagesScene) -> ImagesScene:
    """A quarter of the training pictures take the place of the test pictures."""
    scene = with_pictures(scene, scene.pictures.taken(~scene.pictures.test))
    return replace(scene, pictures=scene.pictures.holding_out(0.25))


def _validation_error(scene: ImagesScene, learner: Any) -> float | None:
    split = validation_split(scene)
    if not isinstance(learner, ConvolutionalNetwork) or not len(split.rows(test=True)):
        return None
    return scored(result_of(train(split, learner)).step.model, split, test=True).error
