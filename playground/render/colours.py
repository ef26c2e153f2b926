"""The colours of classes and of signs, the same in both themes, and images made of them."""

from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from playground.render.marks import Rgb

# Okabe and Ito's colour-blind-safe set comes first, without its black.
_HEX = (
    "1f83c6 e69f00 009e73 cc79a7 d55e00 56b4e9 c9b813 8c6bd6 8c6d4f e0457b "
    "17becf 7fa41c 4956c9 f28e7c 2f7d6d a83a3a b39ddb 6b7f99 9c2f96 66d19e"
)
CLASS_RGB = np.array([list(bytes.fromhex(code)) for code in _HEX.split()], np.uint8)
# Every signed number has these. They are the first two classes' too, since the second is the positive class.
BELOW_ZERO: Rgb = tuple(CLASS_RGB[0].tolist())
ABOVE_ZERO: Rgb = tuple(CLASS_RGB[1].tolist())
ZERO_RGB: Rgb = (232, 232, 236)  # for a signed image that is opaque
HEAT_RGB: Rgb = (109, 92, 224)
LEVELS = 64
FULL_OPACITY = 0.95  # of the deepest colour of a class or a sign


def _shades(colours: Array, palest: float, deepest: float) -> Array:
    """A table of packed RGBA, with LEVELS opacities for each colour. Level 0 is clear."""
    table = np.zeros((len(colours), LEVELS, 4), np.uint8)
    table[..., :3] = colours[:, None]
    table[:, 1:, 3] = 255 * np.linspace(palest, deepest, LEVELS - 1)
    return table.view(np.uint32).ravel()


def _blend(*stops: Rgb) -> Array:
    """A table of 255 opaque RGBA colours that run evenly through these."""
    levels = np.linspace(0, len(stops) - 1, 255)
    channels = [np.interp(levels, range(len(stops)), channel) for channel in zip(*stops, strict=True)]
    return np.column_stack([*channels, np.full(255, 255)]).round().astype(np.uint8)


_GREYS = _blend((0, 0, 0), (255, 255, 255))
_OPAQUE_SIGNED = _blend(BELOW_ZERO, ZERO_RGB, ABOVE_ZERO)
_REGIONS = _shades(CLASS_RGB, 0.06, 0.26)
_STRONG = _shades(CLASS_RGB, 0.0, FULL_OPACITY)
_SIGNED = _shades(np.array([BELOW_ZERO, ABOVE_ZERO]), 0.0, FULL_OPACITY)
_HEAT = _shades(np.array([HEAT_RGB]), 0.0, 0.7)


def _looked_up(table: Array, colours: Array | int, strength: Array) -> Array:
    levels = np.ceil(np.fmin(np.fmax(strength, 0), 1) * (LEVELS - 1)).astype(np.intp)
    return np.asarray(table[colours * LEVELS + levels][..., None].view(np.uint8))


def region_image(classes: Array, confidence: Array) -> Array:
    """Pale class colours that deepen as the confidence goes from 0 to 1."""
    return _looked_up(_REGIONS, classes, confidence)


def signed_image(values: Array) -> Array:
    """−1 deep blue, 0 clear, and +1 deep orange."""
    return _looked_up(_SIGNED, (values > 0).astype(np.intp), np.abs(values))


def opaque_signed_image(values: Array, largest: Any = None) -> Array:
    """The same colours with light grey for 0, to stand beside grey pictures.

    The colour is deepest at ±`largest`, which is by default the largest absolute value.
    """
    with np.errstate(all="ignore"):
        shares = values / np.maximum(np.abs(values).max(initial=0) if largest is None else largest, 1e-30)
    levels = (np.fmin(np.fmax(shares, -1), 1) * 127 + 127.5).astype(np.intp)
    return np.asarray(_OPAQUE_SIGNED.take(levels, axis=0))


def grey_image(values: Array) -> Array:
    """0 black, and 1 white."""
    return np.asarray(_GREYS.take((np.fmin(np.fmax(values, 0), 1) * 254 + 0.5).astype(np.intp), axis=0))


def class_image(classes: Array | int, values: Array) -> Array:
    """0 clear, and 1 in the class's full colour."""
    return _looked_up(_STRONG, classes, values)


def heat_image(values: Array) -> Array:
    """0 clear, and 1 deep."""
    return _looked_up(_HEAT, 0, values)
