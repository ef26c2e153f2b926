"""Generated pictures: line drawings with a little wobble, and two pictures for trying filters on."""

from collections.abc import Sequence

import numpy as np

from algorithms.core.arrays import Array
from algorithms.vision.drawing import traced
from playground.workbenches.images.picture_set import PictureSet

SIDE = 16
PEN = 1.6 / SIDE
Outline = Sequence[Sequence[tuple[float, float]]]  # strokes within ±1, with y downwards

_TURN = np.linspace(0, 2 * np.pi, 13)
SHAPES: dict[str, Outline] = {
    "circle": [list(zip(np.cos(_TURN), np.sin(_TURN), strict=True))],
    "square": [[(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]],
    "triangle": [[(0, -1), (1, 1), (-1, 1), (0, -1)]],
    "cross": [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]],
}
LETTERS: dict[str, Outline] = {
    "A": [[(-0.9, 1), (0, -1), (0.9, 1)], [(-0.55, 0.3), (0.55, 0.3)]],
    "E": [[(0.8, -1), (-0.8, -1), (-0.8, 1), (0.8, 1)], [(-0.8, 0), (0.5, 0)]],
    "K": [[(-0.8, -1), (-0.8, 1)], [(0.8, -1), (-0.7, 0), (0.8, 1)]],
    "T": [[(-1, -1), (1, -1)], [(0, -1), (0, 1)]],
    "Z": [[(-0.9, -1), (0.9, -1), (-0.9, 1), (0.9, 1)]],
}
OTHER_LETTERS: dict[str, Outline] = {
    "F": [[(0.8, -1), (-0.8, -1), (-0.8, 1)], [(-0.8, 0), (0.5, 0)]],
    "H": [[(-0.8, -1), (-0.8, 1)], [(0.8, -1), (0.8, 1)], [(-0.8, 0), (0.8, 0)]],
    "I": [[(-0.6, -1), (0.6, -1)], [(0, -1), (0, 1)], [(-0.6, 1), (0.6, 1)]],
    "L": [[(-0.8, -1), (-0.8, 1), (0.8, 1)]],
    "M": [[(-1, 1), (-0.9, -1), (0, 0.4), (0.9, -1), (1, 1)]],
    "N": [[(-0.8, 1), (-0.8, -1), (0.8, 1), (0.8, -1)]],
    "R": [[(-0.8, 1), (-0.8, -1), (0.4, -1), (0.8, -0.5), (0.4, 0), (-0.8, 0)], [(0, 0), (0.8, 1)]],
    "V": [[(-0.9, -1), (0, 1), (0.9, -1)]],
    "X": [[(-0.9, -1), (0.9, 1)], [(-0.9, 1), (0.9, -1)]],
    "Y": [[(-0.9, -1), (0, 0), (0.9, -1)], [(0, 0), (0, 1)]],
}


def drawings(
    outlines: dict[str, Outline], count: int, radii: tuple[float, float], seed: int, centred: bool = False
) -> PictureSet:
    """Generate pictures of each class in turn, and hold out every fourth round.

    With `centred`, the training pictures are centred, but the test pictures are not.
    """
    # Saved scenes name these pictures by their seed, and only this generator's numbers never change.
    random = np.random.RandomState(seed % 2**32)
    labels, test = np.arange(count) % len(outlines), np.arange(count) // len(outlines) % 4 == 3
    kinds = [[np.array(stroke, float) for stroke in outline] for outline in outlines.values()]
    pixels = np.zeros((count, SIDE, SIDE))
    for number, label in enumerate(labels):
        radius, angle = random.uniform(*radii), random.uniform(-0.2, 0.2)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        shape = radius * random.uniform(0.85, 1.0, (2, 1)) * turn
        place = random.uniform(-1, 1, 2) * max(0.45 - radius, 0)
        if centred and not test[number]:
            place = np.zeros(2)
        strokes = [(s + random.uniform(-0.07, 0.07, s.shape)) @ shape + 0.5 + place for s in kinds[label]]
        pixels[number] = traced(strokes, SIDE, PEN * random.uniform(0.8, 1.2), fine=SIDE)
    return PictureSet(np.rint(255 * pixels), labels, test)


def _painted(*rows: str) -> Array:
    return np.array([[".+#".index(letter) / 2 for letter in row] for row in rows])


CARD = _painted(
    "..........",
    ".###...#..",
    ".###..###.",
    ".###...#..",
    "..........",
    "..........",
    ".++..#....",
    ".++..##...",
    ".++..###..",
    "..........",
)
ROW = _painted("..###.#...##")
