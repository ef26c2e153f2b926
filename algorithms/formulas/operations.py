"""Everything that a formula can do, with each derivative beside its rule.

The derivatives are formulas themselves, in which a and b are the arguments and v is the result. Reverse mode,
forward mode and the symbolic derivative all read them from this table.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from algorithms.network.activations import sigmoid, softplus


class Operation(NamedTuple):
    apply: Callable[..., Any]
    derivatives: tuple[str, ...]  # ∂v/∂a, and then ∂v/∂b if there are two arguments


OPERATORS = {
    "+": Operation(np.add, ("1", "1")),
    "-": Operation(np.subtract, ("1", "-1")),
    "*": Operation(np.multiply, ("b", "a")),
    "/": Operation(np.divide, ("1 / b", "-a / b^2")),
    "^": Operation(np.power, ("b a^(b - 1)", "v log(a)")),
    "negate": Operation(np.negative, ("-1",)),
    # A comparison gives 0 or 1. Unlike `<`, heaviside keeps an undefined value undefined.
    "<": Operation(lambda a, b: np.heaviside(b - a, 0), ("0", "0")),
    "<=": Operation(lambda a, b: np.heaviside(b - a, 1), ("0", "0")),
    ">": Operation(lambda a, b: np.heaviside(a - b, 0), ("0", "0")),
    ">=": Operation(lambda a, b: np.heaviside(a - b, 1), ("0", "0")),
}
FUNCTIONS = {
    "sin": Operation(np.sin, ("cos(a)",)),
    "cos": Operation(np.cos, ("-sin(a)",)),
    "tan": Operation(np.tan, ("1 + v^2",)),
    "exp": Operation(np.exp, ("v",)),
    "log": Operation(np.log, ("1 / a",)),
    "ln": Operation(np.log, ("1 / a",)),
    "sqrt": Operation(np.sqrt, ("1 / (2v)",)),
    "abs": Operation(np.abs, ("sign(a)",)),
    "sign": Operation(np.sign, ("0",)),
    "step": Operation(lambda a: np.heaviside(a, 0), ("0",)),
    "tanh": Operation(np.tanh, ("1 - v^2",)),
    "sigmoid": Operation(sigmoid, ("v (1 - v)",)),
    "relu": Operation(lambda a: np.maximum(a, 0), ("step(a)",)),
    "softplus": Operation(softplus, ("sigmoid(a)",)),
    # The chosen argument has derivative 1 and the other 0. In a tie, each has one half.
    "min": Operation(np.minimum, ("(1 + sign(b - a)) / 2", "(1 + sign(a - b)) / 2")),
    "max": Operation(np.maximum, ("(1 + sign(a - b)) / 2", "(1 + sign(b - a)) / 2")),
}
OPERATIONS = OPERATORS | FUNCTIONS
COMPARISONS = ("<", "<=", ">", ">=")
CONSTANTS = {"pi": np.pi, "e": np.e}
