"""Finding the answers that a tie or rounding decides, where two right programs may differ.

The solution is run again with its ties broken the other way, and on arguments that are moved very slightly.
"""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from algorithms.core.arrays import Array

NUDGE = 1e-11  # as a share of the largest number in an array
_SIGNS = {"argmax": 1, "argmin": -1, "argsort": -1, "argpartition": -1}
_PREFER_LATER = """
def prefer_later(values, sign):
    import numpy as np
    values = np.asarray(values) * 1.0
    size = np.abs(values[np.isfinite(values)]).max(initial=1e-9)
    return values + sign * 1e-9 * size * np.linspace(0, 1, values.size).reshape(values.shape)
"""


def leaves(value: Any) -> list[Array]:
    """Every array and number in a nest of tuples and lists, as arrays."""
    if isinstance(value, tuple | list):
        return [leaf for part in value for leaf in leaves(part)]
    return [np.asarray(value)] if isinstance(value, np.ndarray | np.generic | int | float) else []


def nudged_arguments(arguments: tuple[Any, ...], is_choice: bool) -> Iterator[tuple[Any, ...]]:
    """Whole numbers may be labels or counts, so they move only for a function that makes a choice."""

    def nudged(value: Any, sign: int, rng: np.random.Generator) -> Any:
        if not isinstance(value, np.ndarray) or value.dtype != np.float64:
            return value
        size = np.abs(value[np.isfinite(value)]).max(initial=0)
        noise = sign * NUDGE * (size or 1) * rng.uniform(-1, 1, value.shape)
        return value + noise if is_choice else np.where(value == np.round(value), value, value + noise)

    for seed in range(2):
        for sign in (1, -1):
            rng = np.random.default_rng(seed)
            yield tuple(nudged(each, sign, rng) for each in arguments)


def with_ties_broken(text: str) -> str:
    """The same code, in which argmax, argmin, argsort and loops break their ties the other way."""
    tree = ast.parse(text)
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        if isinstance(call.func, ast.Attribute) and call.func.attr in _SIGNS:
            is_numpy = isinstance(call.func.value, ast.Name) and call.func.value.id in ("np", "numpy")
            values = call.args[0] if is_numpy and call.args else call.func.value
            moved = ast.Call(
                ast.Name("prefer_later", ast.Load()), [values, ast.Constant(_SIGNS[call.func.attr])], []
            )
            if not is_numpy:
                call.func.value = moved
            elif call.args:
                call.args[0] = moved
    for choice in [node for node in ast.walk(tree) if isinstance(node, ast.If)]:
        _let_equals_win(choice)
    return _PREFER_LATER + ast.unparse(tree)


def _let_equals_win(choice: ast.If) -> None:
    """In `if cost < least: least = cost`, a cost that equals the least so far now replaces it."""
    names = [node for part in choice.body for node in ast.walk(part) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    for test in ast.walk(choice.test):
        match test:
            case ast.Compare(ops=[op], comparators=[ast.Name(id=best)]) if best in assigned:
                # With <= or >=, the last already wins, so the first must win instead.
                sign = "+" if isinstance(op, ast.Lt | ast.GtE) else "-"
                moved = f"{best} {sign} 1e-9 * min(abs({best}) + 1e-3, 1e100)"
                if isinstance(op, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                    test.comparators = [ast.parse(moved, mode="eval").body]
