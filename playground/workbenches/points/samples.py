"""The built-in data sets."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.settings import suggestion
from algorithms.core.tabular import Task
from playground.limits import MAX_POINTS, UserError
from playground.resources import ASSETS
from playground.workbenches.points import shapes
from playground.workbenches.points.points import Points
from playground.workbenches.points.scene import Recipe
from playground.workbenches.points.typed_samples import BOUNDARY, CURVE, TypedBoundary, TypedCurve


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    task: Task
    shape: shapes.Shape | None  # None for measurements, which come from assets/data
    noise: float = 0.0
    size: int = 200
    test_share: float = 0.2
    credit: str = ""
    height: Callable[[Array], Array] | None = None  # a regression's target, over two inputs
    short_title: str = ""  # for its thumbnail, if the title is too long
    formula: str = ""  # what the user can type over

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.key, self.size, self.noise, self.test_share, formula=self.formula)

    @property
    def truth(self) -> shapes.Truth | None:
        return self.shape if isinstance(self.shape, shapes.Truth) else None


class Measurements(NamedTuple):
    xy: Array
    labels: Array
    class_names: tuple[str, ...]
    axis_names: tuple[str, str]
    rows: Array  # each point's row in the file


_CLASSES: Task = "classification"
_SAMPLES = (
    Sample("empty", "Empty", _CLASSES, lambda n, noise, rng: (np.zeros((0, 2)), np.zeros(0, int)), 0, 0, 0),
    Sample(
        "blobs", "Two blobs", _CLASSES, shapes.blobs_at((-2.0, -1.6), (2.0, 1.6)), 0.85, short_title="2 blobs"
    ),
    Sample(
        "three-blobs",
        "Three blobs",
        _CLASSES,
        shapes.blobs_at((-2.5, -1.6), (2.5, -1.6), (0, 2.4)),
        0.85,
        short_title="3 blobs",
    ),
    Sample("moons", "Moons", _CLASSES, shapes.moons, 0.32),
    Sample("circles", "Circles", _CLASSES, shapes.rings_of((3.3, 4.3), (0, 1.8)), 0.25),
    Sample("xor", "XOR", _CLASSES, shapes.xor, 0.15),
    Sample("spirals", "Spirals", _CLASSES, shapes.spirals, 0.15, 300),
    Sample("checkerboard", "Checkerboard", _CLASSES, shapes.checkerboard, 0.05, 400, short_title="Checkers"),
    Sample("outliers", "Outliers", _CLASSES, shapes.outliers, 0.3),
    Sample("grades", "Ordered classes", _CLASSES, shapes.grades, 0.6, short_title="Ordered"),
    Sample(
        "typed-boundary",
        "Type a boundary",
        _CLASSES,
        TypedBoundary.of(BOUNDARY.default),
        0.2,
        short_title="Type it",
        formula=BOUNDARY.default,
    ),
    Sample(
        "penguins",
        "Palmer penguins",
        _CLASSES,
        None,
        credit="Gorman and Palmer Station LTER; CC0",
        short_title="Penguins",
    ),
    Sample("iris", "Iris", _CLASSES, None, credit="Anderson and Fisher; CC BY 4.0"),
    Sample("wine", "Wine", _CLASSES, None, credit="Forina and others; CC BY 4.0"),
    Sample("line", "Line", "regression", shapes.LINE, 0.6, 50),
    Sample("sine", "Sine", "regression", shapes.SINE, 0.6, 50),
    Sample("step", "Step", "regression", shapes.STEP, 0.4, 60),
    Sample(
        "line-outliers",
        "Line with outliers",
        "regression",
        shapes.LINE_WITH_OUTLIERS,
        0.35,
        60,
        short_title="Outliers",
    ),
    Sample("uneven-noise", "Uneven noise", "regression", shapes.UNEVEN_NOISE, 0.6, 100, short_title="Uneven"),
    Sample("five-points", "Five points", "regression", shapes.WAVE, 0.1, 5, 0, short_title="5 points"),
    Sample(
        "typed-curve",
        "Type a curve",
        "regression",
        TypedCurve.of(CURVE.default),
        0.4,
        80,
        short_title="Type it",
        formula=CURVE.default,
    ),
    Sample(
        "slope",
        "Slope, on two inputs",
        "regression",
        shapes.square,
        0.4,
        120,
        height=shapes.slope,
        short_title="Slope",
    ),
    Sample(
        "hills",
        "Hills, on two inputs",
        "regression",
        shapes.square,
        0.25,
        300,
        height=shapes.hills,
        short_title="Hills",
    ),
    Sample(
        "round",
        "Round clusters",
        "unsupervised",
        shapes.blobs_at((-2.8, 1.8), (2.6, 2.2), (0.4, -2.6)),
        0.8,
        short_title="Round",
    ),
    Sample(
        "stretched",
        "Stretched clusters",
        "unsupervised",
        shapes.stretched,
        0.28,
        300,
        short_title="Stretched",
    ),
    Sample("uneven", "Uneven clusters", "unsupervised", shapes.uneven, 0.42, 320, short_title="Uneven"),
    Sample("rings", "Rings", "unsupervised", shapes.rings_of((4.0, 4.2), (1.4, 1.6)), 0.2, 300),
    Sample("specks", "Moons among specks", "unsupervised", shapes.specks, 0.12, 300, short_title="Specks"),
    Sample("eight", "Eight clusters", "unsupervised", shapes.EIGHT_BLOBS, 0.2, 320, short_title="Eight"),
    Sample("face", "Face", "unsupervised", shapes.face, 0.07, 300),
)
SAMPLES = {sample.key: sample for sample in _SAMPLES}


def find_sample(key: str) -> Sample:
    if key not in SAMPLES:
        raise UserError(f"There is no sample {key!r}. {suggestion(key, list(SAMPLES))}")
    return SAMPLES[key]


def sample_of(recipe: Recipe) -> Sample:
    """The recipe's sample, with the shape that the recipe's formula gives, if it is a typed one."""
    sample = find_sample(recipe.sample)
    if not isinstance(sample.shape, TypedCurve | TypedBoundary):
        return sample
    return replace(sample, shape=sample.shape.of(recipe.formula))


def samples_for(task: Task) -> list[Sample]:
    return [sample for sample in _SAMPLES if sample.task == task or sample.key == "empty"]


def generate(recipe: Recipe) -> Points:
    if not 0 <= recipe.size <= MAX_POINTS:
        raise UserError(f"A sample has between 0 and {MAX_POINTS:,} points, not {recipe.size:,}.")
    sample = sample_of(recipe)
    shape = sample.shape
    rng = np.random.default_rng(recipe.seed)
    xy, labels = measurements(recipe.sample)[:2] if shape is None else shape(recipe.size, recipe.noise, rng)
    cells = None
    if sample.height is not None:
        cells = np.column_stack([xy, sample.height(xy) + recipe.noise * rng.normal(size=len(xy))])
    return Points.of(xy, labels, held_out(len(xy), recipe), drawn=False, cells=cells)


def held_out(n: int, recipe: Recipe) -> Array:
    """Choose which of n points are test points. A larger share keeps those of a smaller one."""
    return np.asarray(np.random.default_rng([recipe.seed, 1]).permutation(n) < round(recipe.test_share * n))


@cache
def measurements(key: str) -> Measurements:
    text = ASSETS.joinpath("data", f"{key}.csv").read_text(encoding="utf-8-sig")
    header, *rows = csv.reader(text.splitlines())
    measured = np.flatnonzero([not {row[0], row[1]} & {"", "NA"} for row in rows])
    # The files are sorted by class, which is the worst order for a learner that takes points in turn.
    order = measured[np.random.default_rng(0).permutation(len(measured))]
    rows = [rows[at] for at in order]
    names, labels = np.unique([row[-1] for row in rows], return_inverse=True)
    xy = np.array([row[:2] for row in rows], dtype=float)
    return Measurements(xy, labels, tuple(names.tolist()), (header[0], header[1]), order)
