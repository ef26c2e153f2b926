"""A formula in x, or in x and y, as a function of a point."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.caching import cached_property
from algorithms.formulas.differentiation import evaluate, reverse_mode
from algorithms.formulas.formula import Formula, read_formula
from algorithms.formulas.graph import Node, variable

VARIABLES = ("x", "y")
FARTHEST = 1e12  # a point with a larger coordinate has run away


@dataclass(frozen=True, eq=False)
class Function:
    formula: Formula
    start: Array  # (1,) or (2,)

    @classmethod
    def checked(cls, formula: str | Formula, point: Any) -> "Function":
        read = read_formula(str(formula), VARIABLES)
        try:
            start = np.array(point, float, ndmin=1)
        except (TypeError, ValueError):
            raise ValueError("The start must be a number, or a list of two numbers.") from None
        if start.shape != (2,) and "y" in read.variables:
            raise ValueError("The formula uses y, so the start needs two numbers: x and y.")
        if start.shape not in ((1,), (2,)) or not (np.abs(start) <= FARTHEST).all():
            raise ValueError("The start must be one or two numbers between −1e12 and 1e12.")
        function = cls(read, start)
        if trouble := read.why_not_finite(**function.named(start)):
            raise ValueError(f"{trouble} Choose another start.")
        return function

    @property
    def variables(self) -> tuple[str, ...]:
        return VARIABLES[: len(self.start)]

    def named(self, point: Array) -> dict[str, Any]:
        return dict(zip(VARIABLES, point, strict=False))

    def value_and_gradient(self, point: Array) -> tuple[float, Array]:
        return self._differentiate(self.formula, point)

    def hessian(self, point: Array) -> Array:
        """The second derivatives: reverse mode, applied to each symbolic first derivative."""
        return np.array([self._differentiate(slope, point)[1] for slope in self._slopes])

    def _differentiate(self, formula: Formula, point: Array) -> tuple[float, Array]:
        """Not by `Formula.gradient`, whose work on shapes would take longer than a step of descent."""
        values = evaluate(formula.nodes, self.named(point))
        derivatives = reverse_mode(formula.nodes, values)
        return float(values[formula.result]), np.array([derivatives.get(node, 0.0) for node in self._inputs])

    @cached_property
    def _slopes(self) -> list[Formula]:
        return [self.formula.derivative(name) for name in self.variables]

    @cached_property
    def _inputs(self) -> list[Node]:
        return [variable(name) for name in self.variables]

    def __reduce__(self) -> tuple[Any, ...]:
        return Function, (self.formula, self.start)
