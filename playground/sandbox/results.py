"""Checking that a user's function gave a result of the form that the learner needs."""

from typing import Any

import numpy as np

from algorithms.core.editable import Indices, OrNothing, RuleError


def conformed(result: Any, like: Any, what: str) -> Any:
    """The result, converted to the types and shapes of `like`. `what` names it, as in "move's result"."""
    if isinstance(like, OrNothing):
        return None if result is None else conformed(result, like.like, what)
    if result is None:
        raise RuleError(f"{what} is None, but should be {_described(like)}. Is a return missing?")
    if isinstance(like, dict):
        if not isinstance(result, dict):
            raise RuleError(f"{what} is {_described(result)}, but should be a dictionary.")
        values = conformed(list(result.values()), np.zeros(len(result)), what)
        return dict(zip(result, values.tolist(), strict=True))
    if isinstance(like, tuple | list):
        if not isinstance(result, tuple | list) or len(result) != len(like):
            raise RuleError(f"{what} is {_described(result)}, but should be {_described(like)}.")
        parts = enumerate(zip(result, like, strict=True), 1)
        within = what[0].lower() + what[1:]
        return type(like)(
            conformed(part, each, f"Value {number} of {within}") for number, (part, each) in parts
        )
    numbers, shape = _numbers(result, what), like.shape if isinstance(like, Indices) else np.shape(like)
    # A column in place of a vector, or the reverse, holds the same numbers in the same order.
    if np.squeeze(numbers).shape != tuple(side for side in shape if side != 1):
        raise RuleError(f"{what} has the shape {numbers.shape}, but should have the shape {shape}.")
    numbers = numbers.reshape(shape)
    if isinstance(like, Indices):
        is_legal = (numbers >= 0) & (numbers < like.count) & (numbers == np.floor(numbers))
        if not is_legal.all():
            wrong = numbers[~is_legal].flat[0]
            raise RuleError(
                f"{what} should be whole numbers from 0 to {like.count - 1}, but holds {wrong:g}."
            )
        return numbers.astype(np.intp) if shape else int(numbers)
    if not np.isfinite(numbers).all() and np.isfinite(like).all():
        kind = "NaN" if np.isnan(numbers).any() else "infinity"
        raise RuleError(f"{what} holds {kind}. Look for a division by 0, log(0) or an exp that overflows.")
    # Fractions are kept even where the built-in result is whole, so that a wrong value is not hidden.
    return numbers.astype(np.result_type(like, 1.0)) if shape else float(numbers)


def _numbers(result: Any, what: str) -> Any:
    try:
        numbers = np.asarray(result)
    except ValueError:
        raise RuleError(f"{what} should be an array, but its parts have different shapes.") from None
    if numbers.dtype.kind == "c" and not numbers.imag.any():  # as np.linalg.eig may give
        numbers = numbers.real
    if numbers.dtype.kind not in "biuf":
        raise RuleError(f"{what} should hold real numbers, but is {_described(result)}.")
    return numbers.astype(float)


def _described(value: Any) -> str:
    if isinstance(value, tuple | list):
        return "1 value" if len(value) == 1 else f"{len(value)} values"
    if isinstance(value, np.ndarray | Indices) and value.shape:
        kind = "complex array" if isinstance(value, np.ndarray) and np.iscomplexobj(value) else "array"
        return f"one {kind} of shape {value.shape}"
    return f"a {type(value).__name__}" if isinstance(value, str | dict | set) else "one number"
