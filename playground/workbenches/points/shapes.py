"""The shapes of the generated samples, all within about ±5.

Each takes a number of points, the noise's standard deviation and a generator, and returns places (n, 2)
and labels (n,).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from algorithms.core.arrays import Array

Drawn = tuple[Array, Array]
Shape = Callable[[int, float, Generator], Drawn]
INPUT_RANGE = (-4.5, 4.5)  # of the regression samples


def _with_noise(places: Array, labels: Array, noise: float, rng: Generator) -> Drawn:
    return places + rng.normal(0, noise, places.shape), labels


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def blobs_at(*centres: tuple[float, float]) -> Shape:
    def shape(n: int, noise: float, rng: Generator) -> Drawn:
        labels = np.arange(n) % len(centres)
        return _with_noise(np.array(centres)[labels], labels, noise, rng)

    return shape


def moons(n: int, noise: float, rng: Generator) -> Drawn:
    labels = np.arange(n) % 2
    arc = _polar(np.full(n, 2.8), rng.uniform(0, np.pi, n)) - [1.4, 0.7]
    return _with_noise(arc * (1 - 2 * labels[:, None]), labels, noise, rng)


def rings_of(*radii: tuple[float, float]) -> Shape:
    def shape(n: int, noise: float, rng: Generator) -> Drawn:
        labels = np.arange(n) % len(radii)
        inner, outer = np.array(radii)[labels].T
        radius = np.sqrt(rng.uniform(inner**2, outer**2))
        return _with_noise(_polar(radius, rng.uniform(0, 2 * np.pi, n)), labels, noise, rng)

    return shape


def xor(n: int, noise: float, rng: Generator) -> Drawn:
    quadrant = np.array([[1, -1], [1, 1], [-1, 1], [-1, -1]])[np.arange(n) % 4]
    return _with_noise(quadrant * rng.uniform(0.5, 4.3, (n, 2)), np.arange(n) % 2, noise, rng)


def spirals(n: int, noise: float, rng: Generator) -> Drawn:
    labels = np.arange(n) % 2
    along = ((np.arange(n) + rng.random(n)) / max(n, 1)) ** 0.65  # evenly, so that an arm has no gaps
    return _with_noise(_polar(0.3 + 4.4 * along, 3 * np.pi * along + np.pi * labels), labels, noise, rng)


def checkerboard(n: int, noise: float, rng: Generator) -> Drawn:
    square = np.column_stack([np.arange(n) % 4, np.arange(n) // 4 % 4])
    places = (square - 2 + rng.uniform(0.08, 0.92, (n, 2))) * 2.3
    return _with_noise(places, square.sum(axis=1) % 2, noise, rng)


def outliers(n: int, noise: float, rng: Generator) -> Drawn:
    """Two close groups. Some points of the second lie far away, on the correct side of the boundary."""
    labels = np.arange(n) % 2
    far = np.arange(n) % 8 == 7
    along = rng.uniform(-1.5, 1.5, (n, 1)) * [1, 1] * ~far[:, None]
    centres = np.where(far[:, None], [4.0, -4.0], np.array([[-2.9, 2.5], [-1.5, 1.1]])[labels])
    return _with_noise(centres + along, labels, noise, rng)


def grades(n: int, noise: float, rng: Generator) -> Drawn:
    """Four ordered classes: a noisy position along one direction, cut at three thresholds."""
    places = rng.uniform(-4.5, 4.5, (n, 2))
    return places, np.digitize(places @ [0.8, 0.6] + rng.normal(0, noise, n), [-2.2, 0, 2.2])


def stretched(n: int, noise: float, rng: Generator) -> Drawn:
    labels = np.arange(n) % 3
    along = rng.normal(0, 1, (n, 1)).clip(-2.5, 2.5) * [1.4, 1.1]
    return _with_noise(np.outer(labels - 1, [-1.1, 1.5]) + along, labels, noise, rng)


def uneven(n: int, noise: float, rng: Generator) -> Drawn:
    labels = np.array([0, 0, 1, 0, 0, 2])[np.arange(n) % 6]
    spread = noise * np.array([3.0, 0.7, 0.7])[labels, None]
    return np.array([[0.0, -0.3], [-2.5, 2.7], [2.5, 2.7]])[labels] + spread * rng.normal(size=(n, 2)), labels


def specks(n: int, noise: float, rng: Generator) -> Drawn:
    """Two moons, with every fifteenth point at a uniformly random position."""
    xy, labels = moons(n, noise, rng)
    xy = xy * [1.1, 1.4]
    xy[14::15] = rng.uniform(-5, 5, xy[14::15].shape)
    return xy, labels


def face(n: int, noise: float, rng: Generator) -> Drawn:
    """An outline, a mouth and two eyes."""
    labels = np.array([0, 1, 0, 2, 0, 1, 0, 3, 0, 0, 1, 0])[np.arange(n) % 12]
    along = (np.arange(n) + rng.random(n)) / max(n, 1)
    radius, first, sweep = np.array([[4.2, 0, 2], [2.6, 1.17, 0.66], [0.3, 0, 2], [0.3, 0, 2]])[labels].T
    centres = np.array([[0, 0], [0, 0], [-1.5, 1.4], [1.5, 1.4]])[labels]
    return _with_noise(centres + _polar(radius, np.pi * (first + sweep * along)), labels, noise, rng)


def square(n: int, noise: float, rng: Generator) -> Drawn:
    """Uniform inputs for a surface. The noise is added later, to the height."""
    return rng.uniform(-4.6, 4.6, (n, 2)), np.zeros(n, int)


def slope(xy: Array) -> Array:
    return np.asarray(xy @ [0.5, -0.25])


def hills(xy: Array) -> Array:
    """A hill and a hollow."""
    hill, hollow = (np.exp(-((xy - centre) ** 2).sum(axis=1) / 6) for centre in ([-1.8, 1.5], [2.0, -1.4]))
    return np.asarray(4 * (hill - hollow))


@dataclass(frozen=True)
class Truth:
    """A known curve, and the size of the noise around it in units of the sample's noise setting."""

    curve: Callable[[Array], Array]
    noise_scale: Callable[[Array], Array] = np.ones_like
    outlier_share: float = 0.0  # the share of the points that are far from the curve

    def __call__(self, n: int, noise: float, rng: Generator) -> Drawn:
        # One input in each of n equal intervals, so that even a dozen points cover the range.
        x = INPUT_RANGE[0] + np.ptp(INPUT_RANGE) * (rng.permutation(n) + rng.random(n)) / max(n, 1)
        y = self.curve(x) + noise * self.noise_scale(x) * rng.normal(size=n)
        return np.column_stack([x, y + self._jump(x) * (rng.random(n) < self.outlier_share)]), np.zeros(
            n, int
        )

    def mean(self, x: Array) -> Array:
        """The expected target, which outliers pull away from the curve."""
        return self.curve(x) + self.outlier_share * self._jump(x)

    def variance(self, x: Array, noise: float) -> Array:
        jumps = self.outlier_share * (1 - self.outlier_share) * self._jump(x) ** 2
        return np.asarray((noise * self.noise_scale(x)) ** 2 + jumps)

    def _jump(self, x: Array) -> Array:
        """Outliers lie against the trend, mostly at the ends, where they have most leverage."""
        return np.asarray(-1.5 * x)


EIGHT_BLOBS = blobs_at(*((4 * np.cos(angle), 4 * np.sin(angle)) for angle in np.arange(8) * np.pi / 4))
LINE = Truth(lambda x: 0.7 * x + 0.5)
SINE = Truth(lambda x: 3 * np.sin(np.pi * x / INPUT_RANGE[1]))
WAVE = Truth(lambda x: 3 * np.sin(0.7 * x + 2))
STEP = Truth(lambda x: np.where(x > 0.5, 2.0, -2.0))
LINE_WITH_OUTLIERS = replace(LINE, outlier_share=0.15)
UNEVEN_NOISE = Truth(lambda x: 0.3 * x, lambda x: 0.2 + (x - INPUT_RANGE[0]).clip(0) / 4)
