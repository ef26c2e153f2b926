"""The samples that are generated from a typed curve or a typed boundary."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from algorithms.core.arrays import Array
from algorithms.core.settings import Setting
from algorithms.formulas.formula import Formula
from algorithms.formulas.parsing import quoted
from playground.limits import UserError
from playground.workbenches.points.shapes import INPUT_RANGE, Drawn, Truth

LARGEST_HEIGHT = 1e12
CURVE = Setting(
    "x sin(x) / 1.5",
    "True curve y =",
    "The points lie on this curve, plus noise. x goes from −4.5 to 4.5.",
    kind="formula",
    variables=("x", "x1"),
    examples=("x sin(x) / 1.5", "x^2 / 3 - 3", "abs(x) - 2", "4 exp(-x^2) - 2", "3 tanh(2x)", "log(x + 5)"),
)
BOUNDARY = Setting(
    "x2 > 2 sin(x1)",
    "The second class is where",
    "A condition, or a formula that is positive in the second class. Noise then moves each point.",
    kind="formula",
    variables=("x1", "x2", "x", "y"),
    examples=(
        "x2 > 2 sin(x1)",
        "x1^2 + x2^2 < 9",
        "abs(x1) + abs(x2) < 4",
        "x2 > x1^2 / 2 - 3",
        "sin(x1) sin(x2) > 0",
    ),
)


@dataclass(frozen=True)
class TypedCurve(Truth):
    """`curve` is NaN where the formula has no value, and drawing a sample there raises UserError."""

    formula: Formula | None = None

    @classmethod
    def of(cls, text: str) -> "TypedCurve":
        formula = _read(CURVE, text)
        return cls(lambda x: formula.value(x=x, x1=x), formula=formula)

    def __call__(self, n: int, noise: float, rng: Generator) -> Drawn:
        assert self.formula is not None
        # The whole range is checked, so that a curve which works for one seed works for every student's.
        x = np.linspace(*INPUT_RANGE, 1000)
        _finite(self.formula, x=x, x1=x)
        xy, labels = super().__call__(n, noise, rng)
        _finite(self.formula, x=xy[:, 0], x1=xy[:, 0])
        if (heights := np.abs(self.curve(xy[:, 0]))).max(initial=0) > LARGEST_HEIGHT:
            place = f"at x = {xy[heights.argmax(), 0]:.4g}"
            raise UserError(f"{quoted(str(self.formula))} is beyond the limit of {LARGEST_HEIGHT:g} {place}.")
        return xy, labels


@dataclass(frozen=True)
class TypedBoundary:
    formula: Formula

    @classmethod
    def of(cls, text: str) -> "TypedBoundary":
        return cls(_read(BOUNDARY, text))

    def __call__(self, n: int, noise: float, rng: Generator) -> Drawn:
        xy = rng.uniform(*INPUT_RANGE, (n, 2))
        labels = (_finite(self.formula, **_named(xy)) > 0).astype(int)
        return xy + rng.normal(0, noise, xy.shape), labels

    def heights(self, xy: Array) -> Array:
        """A function that is 0 on the boundary. For a < b it is a − b, whose contour line is smooth."""
        result, point = self.formula.result, _named(xy)
        if result.kind in ("<", "<=", ">", ">="):
            a, b = (Formula.of_graph(side).value(**point) for side in result.arguments)
            return np.asarray(a - b)
        return np.asarray(self.formula.value(**point))


def _named(xy: Array) -> dict[str, Array]:
    return dict(zip(BOUNDARY.variables, [*xy.T, *xy.T], strict=True))


def _read(setting: Setting, text: str) -> Formula:
    try:
        return setting.formulas_in(text)[0]
    except ValueError as error:
        raise UserError(str(error)) from None


def _finite(formula: Formula, **point: Array) -> Array:
    try:
        return np.asarray(formula.finite_value(**point))
    except ValueError as error:
        raise UserError(str(error)) from None
