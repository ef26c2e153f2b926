"""A typed formula, with its value and its derivatives. docs/formulas.md describes the language."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.formulas.differentiation import (
    Values,
    evaluate,
    forward_mode,
    local_derivative,
    reverse_mode,
    symbolic_derivative,
)
from algorithms.formulas.graph import Node, in_order, variable
from algorithms.formulas.parsing import parse, quoted
from algorithms.formulas.writing import as_latex, as_text


class Formula:
    """A function of named variables, which are given as numbers or as arrays that broadcast together.

    If `variables` are given, any other name in the text is refused. Bad text raises ValueError.
    """

    def __init__(self, text: str, variables: Sequence[str] | None = None) -> None:
        self._take(parse(text, variables), text.strip())

    @classmethod
    def of_graph(cls, result: Node, text: str = "") -> "Formula":
        formula = cls.__new__(cls)
        formula._take(result, text)
        return formula

    def _take(self, result: Node, text: str) -> None:
        self._text, self.result, self.nodes = text, result, in_order(result)
        self.variables = tuple(sorted(result.variables, key=lambda name: (len(name), name)))

    def value(self, /, **point: Any) -> Any:
        """The result has the shape of all the arguments together. It is NaN where it is undefined."""
        with np.errstate(all="ignore"):
            return _shaped(self._values(point)[self.result], point)

    def gradient(self, /, **point: Any) -> dict[str, Any]:
        """The derivative by each variable that the formula uses, by reverse mode."""
        return self.value_and_gradient(**point)[1]

    def value_and_gradient(self, /, **point: Any) -> tuple[Any, dict[str, Any]]:
        with np.errstate(all="ignore"):
            values = self._values(point)
            derivatives = reverse_mode(self.nodes, values)
        value = _shaped(values[self.result], point)
        return value, {name: _where_defined(derivatives[variable(name)], value) for name in self.variables}

    def slope(self, name: str, /, **point: Any) -> Any:
        """The derivative by one variable, by forward mode. It is 0 if the formula does not use that one."""
        with np.errstate(all="ignore"):
            values = self._values(point)
            slope = forward_mode(self.nodes, values, name)[self.result]
        return _where_defined(slope, _shaped(values[self.result], point))

    def derivative(self, name: str) -> "Formula":
        """The symbolic derivative by one variable, simplified."""
        return Formula.of_graph(symbolic_derivative(self.nodes, name))

    def finite_value(self, /, **point: Any) -> Any:
        """`value`, but a result that is not finite raises a ValueError that explains it."""
        value = self.value(**point)
        if not np.isfinite(value).all():
            raise ValueError(self.why_not_finite(**point))
        return value

    def why_not_finite(self, /, **point: Any) -> str:
        """A sentence about the first point where the value, or else the gradient, is not finite; or ""."""
        value, gradient = self.value_and_gradient(**point)
        is_bad = ~np.isfinite(value)
        if has_values := not is_bad.any():
            is_bad = ~np.isfinite([value, *gradient.values()]).all(axis=0)
        if not is_bad.any():
            return ""
        at = {name: np.broadcast_to(point[name], is_bad.shape)[is_bad][0] for name in self.variables}
        place = " at " + ", ".join(f"{name} = {_short(at[name])}" for name in at) if at else ""
        with np.errstate(all="ignore"):
            values = self._values(at)
            cause = _steep_part(self.nodes, values) if has_values else _undefined_part(self.result, values)
        lacks = "derivative" if has_values else "value"
        return f"{quoted(str(self))} has no finite {lacks}{place}, because {cause}."

    def latex(self) -> str:
        return as_latex(self.result)

    def _values(self, point: Mapping[str, Any]) -> Values:
        if missing := [name for name in self.variables if name not in point]:
            raise ValueError(f"{quoted(str(self))} needs a value for {', '.join(missing)}.")
        return evaluate(self.nodes, {name: np.asarray(point[name], float)[()] for name in self.variables})

    def __str__(self) -> str:
        return self._text or as_text(self.result)

    def __repr__(self) -> str:
        return f"Formula({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        """Whether both are read as the same graph, whatever their spaces and spare brackets."""
        return isinstance(other, Formula) and self.result is other.result

    def __hash__(self) -> int:
        return hash(self.result)

    def __reduce__(self) -> tuple[Any, ...]:
        return Formula, (as_text(self.result),) if not self._text else (self._text, self.variables)


@lru_cache(maxsize=256)
def read_formula(text: str, variables: tuple[str, ...] | None = None) -> Formula:
    """`Formula(text, variables)`, remembered, for code that holds the text and needs it at every step."""
    return Formula(text, variables)


@lru_cache(maxsize=256)
def read_formulas(text: str, variables: tuple[str, ...] | None = None) -> tuple[Formula, ...]:
    """One or more formulas with ";" between them. An error's place is counted in the whole text."""
    spans = [part.span() for part in re.finditer(r"[^;]+", text) if part[0].strip()] or [(0, 0)]
    return tuple(Formula.of_graph(parse(text, variables, span), text[slice(*span)].strip()) for span in spans)


def _shaped(value: Any, point: Mapping[str, Any]) -> Any:
    """A new array, so that a constant has one value for each point and "x" does not return x itself."""
    shape = np.broadcast_shapes(*(np.shape(given) for given in point.values()))
    return np.full(shape, value, float) if shape else float(value)


def _where_defined(derivative: Any, value: Array | float) -> Any:
    """log(x) has no derivative at x = −1, although its rule 1 / x gives one."""
    defined = np.where(np.isnan(value), np.nan, derivative)
    return defined if defined.shape else float(defined)


def _undefined_part(node: Node, values: Values) -> str:
    while bad := [each for each in node.arguments if not np.isfinite(values[each])]:
        node = bad[0]
    if not node.arguments:
        return f"{node.name} is not finite"
    has_zero = any(values[each] == 0 for each in node.arguments)
    trouble = "is undefined" if np.isnan(values[node]) or has_zero else "is too large"
    return f"{_with_numbers(node, values)} {trouble}"


def _steep_part(nodes: Sequence[Node], values: Values) -> str:
    for node in nodes:
        for at, argument in enumerate(node.arguments):
            if argument.variables and not np.isfinite(local_derivative(node, at, values)):
                return f"the slope of {_with_numbers(node, values)} is not finite"
    return "it is too steep there"


def _with_numbers(node: Node, values: Values) -> str:
    numbers = {each: _short(values[each]) for each in node.arguments}
    if node.kind == "^":
        numbers = {each: f"({text})" if text.startswith("-") else text for each, text in numbers.items()}
    return as_text(node, numbers)


def _short(value: float) -> str:
    return f"{value + 0.0:.4g}"
