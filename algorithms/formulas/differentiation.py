"""Evaluating a computation graph, and four ways to differentiate it.

`nodes` lists each node after its arguments, so the last one is the result. Values are numbers or arrays.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from algorithms.formulas.graph import Node, in_order, number
from algorithms.formulas.operations import CONSTANTS, OPERATIONS
from algorithms.formulas.parsing import parse
from algorithms.formulas.simplifying import simplified

Nodes = Sequence[Node]
Values = dict[Node, Any]


def evaluate(nodes: Nodes, point: Mapping[str, Any]) -> Values:
    """The forward pass: the value of every node."""
    values: Values = {}
    for node in nodes:
        if node.arguments:
            values[node] = OPERATIONS[node.kind].apply(*[values[each] for each in node.arguments])
        elif node.kind == "variable":
            values[node] = point[node.name]
        else:
            values[node] = CONSTANTS[node.name] if node.kind == "constant" else node.number
    return values


def reverse_mode(nodes: Nodes, values: Values) -> Values:
    """∂result/∂node for every node that depends on a variable. One backward pass serves all variables."""
    derivatives: Values = {nodes[-1]: 1.0}
    for node in reversed(nodes):
        for at, argument in enumerate(node.arguments):
            if argument.variables:
                share = chain(derivatives[node], local_derivative(node, at, values))
                derivatives[argument] = derivatives.get(argument, 0.0) + share
    return derivatives


def forward_mode(nodes: Nodes, values: Values, name: str) -> Values:
    """∂node/∂name for every node. Each variable needs a pass of its own."""
    derivatives: Values = {}
    for node in nodes:
        derivatives[node] = 1.0 if node.kind == "variable" and node.name == name else 0.0
        for at, argument in enumerate(node.arguments):
            if name in argument.variables:
                share = chain(local_derivative(node, at, values), derivatives[argument])
                derivatives[node] = derivatives[node] + share
    return derivatives


def symbolic_derivative(nodes: Nodes, name: str) -> Node:
    """Forward mode again, with formulas in place of numbers."""
    plain: dict[Node, Node] = {}
    derivatives: dict[Node, Node] = {}
    for node in nodes:
        arguments = [plain[each] for each in node.arguments]
        plain[node] = simplified(node.kind, *arguments) if arguments else node
        derivatives[node] = number(1 if node.kind == "variable" and node.name == name else 0)
        for at, argument in enumerate(node.arguments):
            if name in argument.variables:
                parts = {"a": arguments[0], "b": arguments[-1], "v": plain[node]}
                local = substitute(derivative_rule(node.kind, at), parts)
                share = simplified("*", local, derivatives[argument])
                derivatives[node] = simplified("+", derivatives[node], share)
    return derivatives[nodes[-1]]


def finite_difference(nodes: Nodes, point: Mapping[str, Any], name: str, h: Any, central: bool = True) -> Any:
    """The slope of a chord. A large h misses the curve's bend, and a small one drowns in rounding."""

    def f(shift: Any) -> Any:
        return evaluate(nodes, {**point, name: point[name] + shift})[nodes[-1]]

    return (f(h) - f(-h)) / (2 * h) if central else (f(h) - f(0.0)) / h


def chain(outer: Any, inner: Any) -> Any:
    """The chain rule's product. A factor of 0 wins over an infinite one, so a flat part stays flat."""
    product = outer * inner
    is_undefined = product != product  # on one number, this is much faster than np.isnan
    if is_undefined.any() if isinstance(is_undefined, np.ndarray) else is_undefined:
        return np.where((outer == 0) | (inner == 0), 0.0, product)
    return product


def local_derivative(node: Node, at: int, values: Values) -> Any:
    """The derivative of one node by its argument number `at`."""
    rule = derivative_rule(node.kind, at)
    if rule[-1].kind == "number":  # as for a sum, which is the most common case
        return rule[-1].number
    point = {"a": values[node.arguments[0]], "b": values[node.arguments[-1]], "v": values[node]}
    return evaluate(rule, point)[rule[-1]]


@cache
def derivative_rule(kind: str, at: int) -> Nodes:
    return in_order(parse(OPERATIONS[kind].derivatives[at]))


def substitute(nodes: Nodes, parts: Mapping[str, Node]) -> Node:
    """The formula with these parts in place of its variables."""
    made: dict[Node, Node] = {}
    for node in nodes:
        if node.arguments:
            made[node] = simplified(node.kind, *[made[each] for each in node.arguments])
        else:
            made[node] = parts[node.name] if node.kind == "variable" else node
    return made[nodes[-1]]
