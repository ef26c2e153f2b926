"""The built-in sets of pictures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from playground.resources import ASSETS
from playground.workbenches.images.pen_digits import pen_digits
from playground.workbenches.images.picture_set import PictureSet
from playground.workbenches.images.scene import DRAWN
from playground.workbenches.images.shapes import CARD, LETTERS, OTHER_LETTERS, ROW, SHAPES, SIDE, drawings

CLOTHES = ("T-shirt", "trousers", "pullover", "dress", "coat", "sandal", "shirt", "sneaker", "bag", "boot")


@dataclass(frozen=True)
class Sample:
    title: str
    credit: str
    class_names: tuple[str, ...]
    make: Callable[[int], PictureSet]  # given a seed
    generated: bool = False
    model: str = "cnn"
    # Settings that suit it better than the defaults.
    settings: Mapping[str, Any] = field(default_factory=dict)
    picture: Array | None = None  # for the pad, in place of one from the set
    per_class: int | None = None


def _stored(name: str) -> dict[str, Array]:
    with np.load(ASSETS / "data" / name) as arrays:
        return dict(arrays)


def _digits(_: int) -> PictureSet:
    stored = _stored("digits.npz")
    scanned = PictureSet(np.rint(stored["images"] / 16 * 255), stored["labels"], stored["labels"] * 0)
    return scanned.holding_out(0.2).joined(pen_digits(1000))


def _fashion(_: int) -> PictureSet:
    stored = _stored("fashion.npz")
    training, test = (
        PictureSet(stored[f"{part}_images"], labels, np.full(len(labels), part == "test"))
        for part in ("train", "test")
        for labels in [stored[f"{part}_labels"]]
    )
    return training.joined(test)


_shapes = partial(drawings, SHAPES, 640, (0.22, 0.42))
SAMPLES = {
    "digits": Sample(
        "Digits, 8×8",
        "1,797 handwritten digits from Alpaydin and Kaynak (UCI, CC BY 4.0), and 1,000 generated ones.",
        tuple("0123456789"),
        _digits,
        settings={"shift": 0.5},
    ),
    "shapes": Sample("Shapes, 16×16", "Generated, in any place and size.", tuple(SHAPES), _shapes, True),
    "centred-shapes": Sample(
        "Centred shapes, 16×16",
        "Generated. The training pictures are centred, and the test pictures are not.",
        tuple(SHAPES),
        partial(drawings, SHAPES, 320, (0.2, 0.26), centred=True),
        True,
    ),
    "ten-letters": Sample(
        "Ten letters, 16×16",
        "Generated. Keep the filters learned here, and try them on the sample “A few letters”.",
        tuple(OTHER_LETTERS),
        partial(drawings, OTHER_LETTERS, 1200, (0.26, 0.4)),
        True,
        settings={"filters": (8, 16, 32), "shift": 2.0, "epochs": 15},
    ),
    "few-letters": Sample(
        "A few letters, 16×16",
        "Generated, with few training pictures. Use it to try filters that were kept from other pictures.",
        tuple(LETTERS),
        partial(drawings, LETTERS, 600, (0.26, 0.4)),
        True,
        settings={"filters": (8, 16, 32), "epochs": 80},
        per_class=3,
    ),
    "fashion": Sample(
        "Clothes, 28×28",
        "A small part of Fashion-MNIST, by Xiao, Rasul and Vollgraf (Zalando, MIT licence).",
        CLOTHES,
        _fashion,
        settings={"epochs": 12},
    ),
    DRAWN: Sample(
        "Your own drawings",
        "Draw two or three of each class.",
        ("A", "B", "C"),
        lambda _: PictureSet.empty(SIDE),
        settings={"epochs": 200, "shift": 1.5},
    ),
    "filter-card": Sample(
        "A picture to filter",
        "Paint on it, or use the arrows above it to try the shapes.",
        tuple(SHAPES),
        _shapes,
        True,
        "filter",
        picture=CARD,
    ),
    "filter-row": Sample(
        "One row to filter",
        "Convolution in one dimension.",
        tuple(SHAPES),
        _shapes,
        True,
        "filter",
        {"weights": ((-1.0, 1.0, -1.0),), "padding": 1},
        ROW,
    ),
}


def sample_pictures(key: str, seed: int = 0) -> PictureSet:
    return _made(SAMPLES[key].make, seed if SAMPLES[key].generated else 0)


@lru_cache(maxsize=12)
def _made(make: Callable[[int], PictureSet], seed: int) -> PictureSet:
    return make(seed)
