"""The result of every reader of pictures, and the conversions that the readers share."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from algorithms.core.arrays import Array
from algorithms.vision.pictures import MAX_SIDE, MIN_SIDE
from playground.limits import UserError
from playground.wording import first_few
from playground.workbench.importing import ReportProgress

Span = tuple[float, float]  # the values that become black and white
LUMA = np.array([0.299, 0.587, 0.114])
_AT_ONCE = 500
_LIGHT = 192
_CHANNELS = (1, 2, 3, 4)  # grey or colour, each with or without alpha


class Layout(NamedTuple):
    """How a training file was read, so that its test file can be read in the same way."""

    side: int | None = None
    span: Span | None = None
    label_first: bool | None = None
    brightest: int | None = None  # the brightest pixel in a folder of picture files

    @property
    def is_of_numbers(self) -> bool:
        """Whether the pictures came from arrays or a table, and not from picture files."""
        return self.span is not None


class Found(NamedTuple):
    pixels: Array  # (n, side, side) bytes
    names: list[str]  # each picture's class
    layout: Layout
    notes: tuple[str, ...] = ()
    skipped: int = 0
    test: Array | None = None  # which pictures are for testing, if the file says so
    may_be_transposed: bool = False  # files of its kind often store pictures column by column


def squared(grey: Image.Image, side: int) -> Array:
    """Resize a picture to fit a square, keeping its proportions. Margins get the grey of its border."""
    if grey.size == (side, side):
        return np.asarray(grey)
    width, height = (max(1, round(side * length / max(grey.size))) for length in grey.size)
    small = np.asarray(grey.resize((width, height), Image.Resampling.HAMMING, reducing_gap=3))
    border = np.median(np.concatenate([small[[0, -1]], small[:, [0, -1]]], axis=None))
    square = np.full((side, side), round(border), np.uint8)
    square[(side - height) // 2 :, (side - width) // 2 :][:height, :width] = small
    return square


def on_background(grey: Image.Image, alpha: Image.Image) -> Image.Image:
    """A partly transparent picture on white, or on black if its ink is so light that white would hide it."""
    counts = grey.histogram(alpha)
    has_light_ink = sum(counts[_LIGHT:]) > 0.9 * sum(counts)
    return Image.composite(grey, Image.new("L", grey.size, 0 if has_light_ink else 255), alpha)


def is_square(count: int) -> bool:
    return count >= 4 and math.isqrt(count) ** 2 == count


def fitting_side(height: int, width: int) -> int:
    return min(max(height, width, MIN_SIDE), MAX_SIDE)


def from_numbers(
    values: Array, names: list[str], like: Layout, progress: ReportProgress, test: Array | None = None
) -> Found:
    """Turn pictures of any size and range of values, flat or in colour, into grey squares of bytes."""
    if not len(values):
        raise UserError("There are no pictures in the file.")
    if len(names) != len(values):
        raise UserError(f"There are {len(values):,} pictures but {len(names):,} labels.")
    values, alpha_notes = _without_alpha(_as_rows_and_columns(values))
    span, notes = _grey_span(values, like.span)
    notes += alpha_notes
    if values.ndim == 4:
        notes.append("Colour was turned to grey.")
    height, width = values.shape[1:3]
    side = like.side or fitting_side(height, width)
    if (height, width) != (side, side):
        notes.append(f"The pictures were resized from {width}×{height} to {side}×{side}.")
    pixels = np.empty((len(values), side, side), np.uint8)
    for first in range(0, len(values), _AT_ONCE):
        progress(first / len(values))
        part = values[first : first + _AT_ONCE]
        part = part @ LUMA if part.ndim == 4 else part.astype(float)
        part = np.rint(np.clip((part - span[0]) / (span[1] - span[0]), 0, 1) * 255).astype(np.uint8)
        same = (height, width) == (side, side)
        pixels[first : first + _AT_ONCE] = part if same else [squared(Image.fromarray(p), side) for p in part]
    return Found(pixels, names, like._replace(side=side, span=span), tuple(notes), test=test)


def _grey_span(values: Array, training: Span | None) -> tuple[Span, list[str]]:
    """The values that become black and white, and notes. Test pictures use the training span if it fits."""
    low, high = float(values.min()), float(values.max())
    if not math.isfinite(high - low):
        bad = np.isfinite(values).reshape(len(values), -1).all(axis=1).argmin()
        raise UserError(f"Picture {bad + 1:,} has a pixel that is missing, infinite or too large.")
    are_bytes = low >= 0 and 100 < high <= 255
    own = (0.0, 255.0) if are_bytes else (low, high if high > low else low + max(1, abs(low)))
    if training is None or own == training:
        return own, []
    length = training[1] - training[0]
    if training[0] - length / 2 <= low and high <= training[1] + length / 2 and high - low > length / 4:
        return training, []
    return own, [f"The test pixels run from {low:g} to {high:g}, and were rescaled to the training range."]


def _as_rows_and_columns(values: Array) -> Array:
    """(n, rows, columns), or with a last axis of channels."""
    shape = values.shape
    if values.ndim == 2 and math.isqrt(shape[1]) ** 2 == shape[1]:
        values = values.reshape(len(values), math.isqrt(shape[1]), math.isqrt(shape[1]))
    if values.ndim == 4 and shape[1] in _CHANNELS and shape[3] not in _CHANNELS:
        values = values.transpose(0, 2, 3, 1)
    if not values.size or not (values.ndim == 3 or (values.ndim == 4 and values.shape[3] in _CHANNELS)):
        raise UserError(f"An array of the shape {shape} is not a stack of pictures, such as (1000, 28, 28).")
    return values


def _without_alpha(values: Array) -> tuple[Array, list[str]]:
    """Grey pictures, or pictures with a last axis of red, green and blue; and notes."""
    if values.ndim == 3 or values.shape[3] == 3:
        return values, []
    colour = values[..., :3] if values.shape[3] == 4 else values[..., 0]
    alpha = values[..., -1]
    if values.shape[3] == 1 or alpha.min() == alpha.max():
        return colour, []
    # A drawing that is saved from a canvas has one colour, and its shape is only in the alpha channel.
    visible = colour[alpha > 0].astype(float)
    if not len(visible) or np.ptp(visible, axis=0).max() <= 0.1 * float(alpha.max()):
        return alpha, ["The ink has one colour, so the pictures were taken from the alpha channel."]
    opacity = (alpha / alpha.max()).astype(np.float32)
    opacity = opacity[..., None] if colour.ndim == 4 else opacity
    white = np.float32(max(colour.max(), alpha.max()))
    return colour * opacity + white * (1 - opacity), ["Transparent parts of the pictures were made white."]


def class_names(labels: Array) -> list[str]:
    """Each picture's class, from labels that are numbers, texts or one-hot rows."""
    if labels.ndim == 2 and labels.shape[1] > 1:
        if labels.dtype.kind not in "buif" or not (np.count_nonzero(labels, axis=1) == 1).all():
            raise UserError("The labels have several columns, but are not one-hot.")
        labels = labels.argmax(axis=1)
    if labels.dtype.kind not in "buifSU" or (labels != labels).any():
        raise UserError("Every picture needs a label, which is a number or a text.")
    distinct, indices = np.unique(labels.ravel(), return_inverse=True)
    names = [class_name(label) for label in distinct.tolist()]
    return [names[index] for index in indices]


def class_name(label: object) -> str:
    """3, 3.0 and "3.0" are the same class."""
    text = (label.decode(errors="replace") if isinstance(label, bytes) else str(label)).strip()
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return text
    return str(int(number)) if number.is_integer() and "_" not in text else text


def without_common_start(names: Sequence[str]) -> list[str]:
    """Take "cat" and "car" from full_numpy_bitmap_cat and full_numpy_bitmap_car."""
    words = [name.split("_") for name in names]
    while words and all(len(own) > 1 and own[0] == words[0][0] for own in words):
        words = [own[1:] for own in words]
    return ["_".join(own) for own in words]


def listed(names: Sequence[str], most: int = 3) -> str:
    return first_few(names, most, lambda name: repr(name[-60:]))  # paths differ at their ends
