"""One filter, set by hand, and stepped across a picture."""

import math
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.learner import FastForm, Learner
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.network.activations import ACTIVATIONS
from algorithms.vision.convolution import convolve, max_pool
from algorithms.vision.pictures import as_pictures


@editable()
def convolve_2d(x: Array, W: Array, b: float, stride: int) -> Array:
    """Lay W on each patch of x in turn, multiply pixel by pixel, add up, and add b. W is not flipped.

    x: (rows, columns), already padded. W: (height, width). The filter moves `stride` pixels at a time.
    """
    height, width = W.shape
    z = np.zeros(((x.shape[0] - height) // stride + 1, (x.shape[1] - width) // stride + 1))
    for row, column in np.ndindex(z.shape):
        top, left = row * stride, column * stride
        z[row, column] = (W * x[top : top + height, left : left + width]).sum() + b
    return z


@editable()
def max_pool_2d(a: Array, height: int, width: int) -> Array:
    """The largest value in each window. Windows do not overlap, and rows or columns left over are dropped.

    a: (rows, columns). Returns (rows // height, columns // width).
    """
    pooled = np.zeros((a.shape[0] // height, a.shape[1] // width))
    for row, column in np.ndindex(pooled.shape):
        top, left = row * height, column * width
        pooled[row, column] = a[top : top + height, left : left + width].max()
    return pooled


MAX_KERNEL = 7
LARGEST_WEIGHT = 1e6


@dataclass(frozen=True, eq=False)
class Filter:
    """A filter, and its progress across the first picture. A one-row picture is padded sideways only."""

    W: Array
    offset: float
    stride: int
    padding: int
    activation: str
    pool: int
    picture: Array
    done: int = 0  # the outputs computed so far: the sums row by row, and then the pooled values
    learner: Learner | None = None  # if it has the user's code, which then computes the maps

    def padded(self, pictures: Array) -> Array:
        above = self.padding if pictures.shape[1] > 1 else 0
        return np.pad(pictures.astype(float), ((0, 0), (above, above), (self.padding, self.padding)))

    def window(self, sums: Array) -> tuple[int, int]:
        """The pooling window, which is never larger than the map."""
        return min(self.pool, sums.shape[1]), min(self.pool, sums.shape[2])

    def stages(self, pictures: Array) -> tuple[Array, Array, Array]:
        """The sums, their activations, and those pooled: each (n, rows, columns)."""
        x = self.padded(pictures)
        if x.shape[1] < len(self.W) or x.shape[2] < self.W.shape[1]:
            cure = "a filter of one row" if x.shape[1] == 1 else "a smaller filter, or more padding"
            sizes = f"{len(self.W)}×{self.W.shape[1]} filter does not fit on a {x.shape[1]}×{x.shape[2]}"
            raise ValueError(f"A {sizes} picture. Use {cure}.")
        if self.learner is not None:
            with self.learner.running_user_code():
                sums = np.array([convolve_2d(each, self.W, self.offset, self.stride) for each in x])
                activations = ACTIVATIONS[self.activation].apply(sums)
                return sums, activations, np.array([max_pool_2d(a, *self.window(sums)) for a in activations])
        sums = convolve(x[:, None], self.W[None, None], np.array([self.offset]), self.stride)[:, 0]
        activations = ACTIVATIONS[self.activation].apply(sums)
        return sums, activations, max_pool(activations[:, None], *self.window(sums))[:, 0]

    def predict(self, images: Any) -> Array:
        """(n, rows, columns) → the output maps. Pixels are used as they are, without scaling."""
        return in_chunks(lambda part: self.stages(part)[2], as_pictures(images, square=False), 256)

    def parameters(self) -> dict[str, Any]:
        return {
            "weights": self.W.tolist(),
            "offset": self.offset,
            "output": self.predict([self.picture])[0].tolist(),
        }


def _as_rows(value: Any) -> Any:
    """A filter's rows, from a list or from text with semicolons. A flat list becomes a square if it can."""
    if isinstance(value, str):
        rows = [re.findall(r"[^\s,\[\]]+", row) for row in re.split(r"[;\n\]]", value.replace("−", "-"))]
        value = rows[0] if len(rows) == 1 else [row for row in rows if row]
    table = np.array(value, dtype=object)
    if table.ndim < 2:
        if any(isinstance(row, list | tuple | np.ndarray) for row in table.flat):
            raise ValueError("its rows should be equally long")
        side = math.isqrt(table.size)
        table = table.reshape((side, side) if side * side == table.size else (1, -1))
    if table.ndim != 2 or not table.size or max(table.shape) > MAX_KERNEL:
        raise ValueError(f"it should have from 1 to {MAX_KERNEL} rows and columns")
    return table.tolist()


Weight = Annotated[float, Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)]


class HandFilter(Learner):
    """A filter that does not learn. Each step computes one output for the first picture."""

    key = "filter"
    title = "Filter by hand"
    family = "Images"
    summary = "Slides weights that you set across the picture, and adds up what lies under them."
    rule = (convolve_2d, max_pool_2d)
    fast_form = FastForm((convolve, max_pool), rule, "It handles all places of many pictures at once.")
    main_settings = ("weights", "offset", "stride", "padding", "activation", "pool")

    weights: Annotated[tuple[tuple[Weight, ...], ...], BeforeValidator(_as_rows)] = setting(
        ((-1.0, 0.0, 1.0),) * 3,
        "Weights",
        f"Up to {MAX_KERNEL} rows of {MAX_KERNEL} numbers, separated by semicolons. Without semicolons, 9 "
        "numbers make a 3×3 filter.",
        kind="numbers",
    )
    offset: float = setting(
        0.0, "Offset", "Added to every sum.", ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT, slider=(-9, 9)
    )
    stride: int = setting(
        1, "Stride", "How many pixels the filter moves at a time.", ge=1, le=8, slider=(1, 4)
    )
    padding: int = setting(0, "Padding", "Rings of zeros around the picture.", ge=0, le=6, slider=(0, 3))
    activation: Literal["identity", "relu", "tanh", "sigmoid", "step"] = setting(
        "identity", "Activation", "What is done to each sum; ReLU keeps only the positive ones."
    )
    pool: int = setting(
        1,
        "Pooling",
        "Keep the largest value in each window of this side; 1 keeps them all.",
        ge=1,
        le=32,
        slider=(1, 4),
    )

    def prepare(self, images: Any, y: Any = None) -> Array:
        pixels = as_pictures(images, square=False)
        if not len(pixels):
            raise ValueError("There is no picture to filter.")
        return np.array(pixels[0], float)

    def steps(self, data: Array, start: Step[Any] | None) -> Steps[Filter]:
        W = np.array(self.weights)
        model = Filter(W, self.offset, self.stride, self.padding, self.activation, self.pool, data)
        model = replace(model, learner=self if runs_user_code() else None)
        sums, activations, pooled = model.stages(data[None])
        x = model.padded(data[None])[0]
        yield Step(model)
        for row, column in np.ndindex(sums.shape[1:]):
            model = replace(model, done=model.done + 1)
            patch = x[row * self.stride :, column * self.stride :][: len(W), : W.shape[1]]
            facts = {"patch": patch, "W": W, "offset": self.offset, "sum z": float(sums[0, row, column])}
            facts["f(z)"] = float(activations[0, row, column])
            yield Step(model, explain=partial(_explanation, row, column, facts))
        height, width = model.window(activations)
        for row, column in np.ndindex(pooled.shape[1:]) if self.pool > 1 else ():
            model = replace(model, done=model.done + 1)
            window = activations[0, row * height :, column * width :][:height, :width]
            facts = {"window": window, "largest": float(pooled[0, row, column])}
            yield Step(model, explain=partial(_explanation, row, column, facts))
        return Outcome("converged", "The filter has covered the whole picture.")

    def equations(self) -> dict[str, str]:
        return {
            "Sum": r"z_{r,c} = b + \sum_{i,j} W_{i,j}\, x_{sr+i,\, sc+j}",
            "Size": r"\lfloor (n + 2p - k) / s \rfloor + 1",
        }


def _explanation(row: int, column: int, facts: dict[str, Any]) -> Explanation:
    return Explanation({"row": row + 1, "column": column + 1, **facts})
