"""Questions to ask of a trained network. A picture here is as the network sees it: (side, side), scaled."""

from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array, one_hot, softmax
from algorithms.core.interruption import checkpoint
from algorithms.vision.model import ConvNet
from algorithms.vision.network import Architecture, backward, forward
from algorithms.vision.pictures import shifted


class Field(NamedTuple):
    """A square of pixels. It may reach past the picture, into the padding."""

    top: int
    left: int
    side: int


def receptive_field(architecture: Architecture, stage: int, row: int, column: int, pooled: bool) -> Field:
    """The pixels that can affect a unit of this convolution, before or after its pooling."""
    side, kernel = 1, architecture.kernel
    for number in range(stage, -1, -1):
        pool = architecture.stages[number].pool if pooled or number < stage else 1
        row, column = row * pool - (kernel - 1) // 2, column * pool - (kernel - 1) // 2
        side = side * pool + kernel - 1
    return Field(row, column, side)


def saliency(model: ConvNet, picture: Array, label: int) -> Array:
    """The gradient of (a class's score − the mean of all scores) with respect to each pixel."""
    layers, count = model.layers, len(model.classes)
    dscores = one_hot(np.array([label]), count) - 1 / count
    return backward(layers, forward(layers, picture[None]), dscores)[1].reshape(picture.shape)


def occlusion(model: ConvNet, picture: Array, label: int) -> Array:
    """For each pixel, how far a class's log odds fall when a small square around it is blanked."""
    side = len(picture)
    near = np.abs(np.arange(side)[:, None] - np.arange(side)) <= side // 14
    covered = (near[:, None, :, None] & near[None, :, None, :]).reshape(-1, side, side)
    logits = model.logits(np.concatenate([picture[None], picture * ~covered]))
    odds = logits[:, label] - np.logaddexp.reduce(np.delete(logits, label, axis=1), axis=1)
    return np.asarray((odds[0] - odds[1:]).reshape(side, side))


def probabilities_when_shifted(model: ConvNet, picture: Array, reach: int) -> Array:
    """(2·reach + 1, 2·reach + 1, classes): by the shift downwards, and then to the right."""
    down, right = np.indices((2 * reach + 1,) * 2).reshape(2, -1) - reach
    moved = shifted(np.broadcast_to(picture, (len(down), *picture.shape)), down, right)
    return softmax(model.logits(moved)).reshape(2 * reach + 1, 2 * reach + 1, -1)


def errors_when_shifted(model: ConvNet, pictures: Array, labels: Array, reach: int) -> Array:
    """The error rate at each shift up to `reach`. The pictures move up, down, left and right in turn."""
    down, right = np.array([[-1, 0], [1, 0], [0, -1], [0, 1]])[np.arange(len(pictures)) % 4].T
    errors = []
    for distance in range(reach + 1):
        checkpoint()
        logits = model.logits(shifted(pictures, distance * down, distance * right))
        errors.append(np.mean(model.classes[logits.argmax(axis=1)] != labels))
    return np.array(errors)


def in_two_dimensions(features: Array, labels: Array, others: Array) -> tuple[Array, float]:
    """The first two principal components of the features, and the share of the variance that they hold.

    features: (n, units). The places of the `others`, (m, units), follow on the same axes: (n + m, 2).
    """
    mean = features.mean(axis=0)
    centred = features - mean
    if centred.shape[1] <= len(centred):
        variances, vectors = np.linalg.eigh(centred.T @ centred)
        axes = vectors[:, :-3:-1]
    else:  # the smaller matrix has the same variances
        variances, vectors = np.linalg.eigh(centred @ centred.T)
        axes = centred.T @ vectors[:, :-3:-1] / np.sqrt(np.maximum(variances[:-3:-1], 1e-12))
    # An axis has no sign of its own. Tying it to the labels keeps the plot from flipping between steps.
    axes = axes * np.where((labels - labels.mean()) @ centred @ axes < 0, -1, 1)
    places = np.pad((np.vstack([features, others]) - mean) @ axes, ((0, 0), (0, 2 - axes.shape[1])))
    return places, min(float(variances[-2:].sum() / variances.sum()), 1.0) if variances.sum() > 0 else 1.0
