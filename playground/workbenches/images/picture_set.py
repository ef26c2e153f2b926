"""A set of labelled pictures, as an immutable value."""

from dataclasses import dataclass, replace

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.vision.drawing import Framing
from algorithms.vision.pictures import MAX_PICTURES, Range
from playground.limits import UserError
from playground.scene.contents import ComparedByContents
from playground.scene.examples import fingerprints_of_bytes


def check_count(count: int, at_least: bool = False) -> None:
    if count > MAX_PICTURES:
        found = f"more than {MAX_PICTURES:,} pictures, which is the limit"
        raise UserError(
            f"There are {found}."
            if at_least
            else f"There are {count:,} pictures, and the limit is {MAX_PICTURES:,}."
        )


@dataclass(frozen=True, eq=False)
class PictureSet(ComparedByContents):
    pixels: Array  # (n, side, side) bytes; 0 is black
    labels: Array  # (n,) indices into the scene's class names
    test: Array  # (n,) whether it is held out

    def __post_init__(self) -> None:
        check_count(len(self.pixels))
        for name, dtype in (("pixels", np.uint8), ("labels", np.uint8), ("test", bool)):
            array = np.asarray(getattr(self, name), dtype)
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    @classmethod
    def empty(cls, side: int) -> "PictureSet":
        return cls(np.zeros((0, side, side)), np.zeros(0), np.zeros(0))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def side(self) -> int:
        return int(self.pixels.shape[1])

    def taken(self, rows: Array) -> "PictureSet":
        return PictureSet(self.pixels[rows], self.labels[rows], self.test[rows])

    def joined(self, other: "PictureSet") -> "PictureSet":
        check_count(len(self) + len(other))
        pairs = (self.pixels, other.pixels), (self.labels, other.labels), (self.test, other.test)
        return PictureSet(*map(np.concatenate, pairs))

    def holding_out(self, share: float, among: Array | None = None) -> "PictureSet":
        """Hold out this share of each class, evenly spaced. A class's first picture stays for training."""
        test = np.zeros(len(self), bool)
        rows = np.arange(len(self)) if among is None else among
        for label in np.unique(self.labels[rows]):
            members = rows[self.labels[rows] == label]
            test[members] = np.diff(np.floor(np.arange(len(members) + 1) * share + 1e-9)) > 0
        return replace(self, test=test)

    @cached_property
    def fingerprints(self) -> Array:
        return fingerprints_of_bytes(picture.tobytes() for picture in self.pixels)

    @cached_property
    def look(self) -> tuple[Range, Framing]:
        """The range of greys, from 0 to 1, and the framing. A drawing copies them to look like these."""
        if not len(self):
            return Range(0.0, 1.0), Framing()
        some = self.pixels[:: len(self) // 300 + 1] / 255
        greys = Range.of(some) if np.ptp(some) else Range(0.0, 1.0)
        return greys, Framing.of(greys.scaled(some))
