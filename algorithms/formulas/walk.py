"""Automatic differentiation at one point, laid out so that it can be followed one node at a time."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import numpy as np

from algorithms.formulas.differentiation import (
    evaluate,
    finite_difference,
    forward_mode,
    local_derivative,
    reverse_mode,
)
from algorithms.formulas.formula import Formula
from algorithms.formulas.graph import Node
from algorithms.formulas.writing import as_text

Mode = Literal["reverse", "forward"]
STEP_SIZES = np.logspace(-15, 0, 61)  # the values of h for finite differences
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Visit(NamedTuple):
    node: Node
    backwards: bool = False
    by: str = ""  # in forward mode, the variable of this pass


class Share(NamedTuple):
    """One term of the chain rule: a neighbour's derivative, times the slope of the edge to it."""

    neighbour: Node
    derivative: float
    slope: float


class Walk:
    """Parts without a variable, such as 2π, are not visited but written inside the nodes that use them."""

    def __init__(self, formula: Formula, point: Mapping[str, float], mode: Mode) -> None:
        self.formula, self.mode = formula, mode
        self.point = {name: np.float64(value) for name, value in point.items()}
        self.nodes = [node for node in formula.nodes if node.variables] or [formula.result]
        inner = [node for node in self.nodes if node.kind != "variable"]
        self.names = {node: node.name for node in self.nodes}
        self.names |= {node: f"v{number}".translate(_SUBSCRIPTS) for number, node in enumerate(inner, 1)}
        if inner:
            self.names[formula.result] = "f"
        with np.errstate(all="ignore"):
            self.values = evaluate(formula.nodes, self.point)
            if mode == "reverse":
                self._derivatives = {"": reverse_mode(formula.nodes, self.values)}
            else:
                passes = formula.variables or ("x",)
                self._derivatives = {by: forward_mode(formula.nodes, self.values, by) for by in passes}
        self.visits = [Visit(node, by=by) for by in self._derivatives for node in self.nodes]
        if mode == "reverse":
            self.visits += [Visit(node, backwards=True) for node in reversed(self.nodes)]

    def __reduce__(self) -> tuple[object, ...]:
        return Walk, (self.formula, self.point, self.mode)

    def definition(self, node: Node) -> str:
        """Such as "v₂ = sin(v₁)"."""
        if node.kind == "variable":
            return node.name
        names = {each: self.names[each] for each in node.arguments if each.variables}
        return f"{self.names[node]} = {as_text(node, names)}"

    def known_values(self, done: int) -> dict[Node, float]:
        """After this many visits."""
        return {visit.node: float(self.values[visit.node]) for visit in self.visits[:done]}

    def known_derivatives(self, done: int) -> dict[Node, float]:
        """After this many visits. In forward mode, only those of the present pass."""
        by = self.visits[max(done - 1, 0)].by
        found = (visit for visit in self.visits[:done] if visit.backwards or (by and visit.by == by))
        return {visit.node: float(self._derivatives[by][visit.node]) for visit in found}

    def shares(self, visit: Visit) -> list[Share]:
        """The terms whose sum is the derivative that this visit finds."""
        if visit.backwards:
            users = [(user, at) for user in self.nodes for at in range(len(user.arguments))]
            edges = [(user, user, at) for user, at in users if user.arguments[at] is visit.node]
        else:
            arguments = enumerate(visit.node.arguments if visit.by else ())
            edges = [(each, visit.node, at) for at, each in arguments if each.variables]
        derivatives = self._derivatives[visit.by]
        with np.errstate(all="ignore"):
            return [
                Share(
                    neighbour, float(derivatives[neighbour]), float(local_derivative(node, at, self.values))
                )
                for neighbour, node, at in edges
            ]


class FourWays(NamedTuple):
    """One derivative by each method."""

    reverse: float
    forward: float
    symbolic: float
    central: np.ndarray  # for each of STEP_SIZES
    one_sided: np.ndarray
    formula: Formula


def four_ways(formula: Formula, point: Mapping[str, float], name: str) -> FourWays:
    derivative, at = formula.derivative(name), {key: np.float64(value) for key, value in point.items()}
    with np.errstate(all="ignore"):
        central, one_sided = (
            finite_difference(formula.nodes, at, name, STEP_SIZES, is_central) for is_central in (True, False)
        )
    reverse, forward = formula.gradient(**point).get(name, 0.0), formula.slope(name, **point)
    return FourWays(reverse, forward, derivative.value(**point), central, one_sided, derivative)
