"""Generated 8×8 digits, in the ways of writing them that the scanned ones lack.

Nearly all writers of the scanned digits cross their 7, curl their 9 and give their 1 a flag. A network that
has seen only those misreads much of what people draw on the pad.
"""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.vision.drawing import traced
from playground.workbenches.images.picture_set import PictureSet

# Commas separate strokes. A stroke is a smooth curve through places "xy", from 00 at the top left to 99.
STYLES = (
    ("50 10 05 19 89 95 80 40", "60 21 06 29 78 94 80 51"),
    ("40 49", "40 49", "22 50, 50 59", "22 50, 50 59, 19 99"),
    (
        "02 20 80 84 09, 09 99",
        "11 50 91 76 29 07 26 67 99",
        "10 70 73 18 19 99",
        "12 40 91 68 09 06 46 99",
        "21 60 92 87 39 08 05 55 99",
    ),
    ("11 50 91 73 34, 34 85 98 59 08", "00 80 82 34, 34 94 98 49 19", "10 90, 90 44, 44 95 98 49 08"),
    ("10 05, 05 95, 70 79", "70 06, 06 96, 70 79", "10 04 25 84, 80 79", "30 06, 06 96, 63 69"),
    ("90 20, 20 14, 14 53 95 88 49 08", "90 20 13 64 96 79 18", "91 30, 30 24, 24 85 78 39 07"),
    ("70 21 06 29 89 96 54 16", "50 13 07 39 88 95 55 38", "80 30 05 19 79 97 75 15"),
    ("00 90, 90 39", "00 90, 90 64 59", "03 10, 10 90, 90 69", "01 40 90 83 49", "00 90, 90 39, 25 95"),
    (
        "81 40 01 23 76 88 49 08 26 73 81",
        "40 11 13 44 73 71 40, 44 05 08 49 98 95 44",
        "70 20 12 66 69 19 16 91",
    ),
    (
        "81 50 11 03 35 83 81, 81 79",
        "81 40 02 15 64 81, 81 75 49",
        "82 60 10 03 35 83, 81 96 69 18",
        "71 40 04 16 54 82, 82 86 99",
    ),
)


def pen_digits(count: int) -> PictureSet:
    random = np.random.RandomState(0)  # its numbers never change, and saved scenes rely on that
    pixels = np.zeros((count, 8, 8))
    for number in range(count):
        styles = STYLES[number % 10]
        # One offset for each place, so that strokes which meet still meet.
        wobble = random.uniform(-0.85, 0.85, (10, 10, 2))
        places = np.indices((10, 10)).transpose(1, 2, 0) + wobble
        places[..., 0] = places[..., 0] * random.uniform(0.5, 0.9) - places[..., 1] * random.uniform(
            -0.15, 0.45
        )
        paths = styles[number // 10 % len(styles)].split(",")
        strokes = [_rounded(np.array([places[divmod(int(xy), 10)] for xy in path.split()])) for path in paths]
        points, pen = np.vstack(strokes), random.uniform(0.11, 0.19)
        low, extent = points.min(axis=0), np.ptp(points, axis=0)
        down = (1 - pen) / extent[1]
        scales = np.array([min(1.2 * down, (random.uniform(0.6, 0.75) - pen) / extent[0]), down])
        middle = np.array([random.uniform(0.46, 0.54), 0.5])
        pixels[number] = traced([(s - low - extent / 2) * scales + middle for s in strokes], 8, pen, fine=16)
    return PictureSet(np.rint(255 * pixels), np.arange(count) % 10, np.zeros(count))


def _rounded(path: Array) -> Array:
    """The path with each corner cut off."""
    cuts = np.stack([0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]], axis=1)
    return np.vstack([path[:1], cuts.reshape(-1, 2)[1:-1], path[-1:]])
