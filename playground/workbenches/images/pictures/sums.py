"""The text of the calculations that are shown under the pointer."""

import numpy as np

from algorithms.core.arrays import Array
from playground.wording import number_text


def short(value: float) -> str:
    """A number as short text. Rounding errors such as 1e-17 are shown as 0."""
    return number_text(round(float(value), 4) + 0.0, 4 if abs(value) >= 1 else 3)


def added(terms: list[str]) -> str:
    return " ".join(f"− {term[1:]}" if term.startswith("−") else f"+ {term}" for term in terms)


def products(weights: Array, inputs: Array) -> list[str]:
    """A line for each row of weight × input."""
    lines = [
        added([f"{short(weight)}×{short(value)}" for weight, value in zip(*row, strict=True)])
        for row in zip(np.atleast_2d(weights), np.atleast_2d(inputs), strict=True)
    ]
    return [lines[0].removeprefix("+ "), *lines[1:]]


def total(weighted: float, offset: float, activation: str = "", output: float = 0.0) -> str:
    text = f"= {short(weighted)}"
    if offset:
        text += f", and with the offset {short(offset)} it is {short(weighted + offset)}"
    return f"{text}; {activation} gives {short(output)}" if activation else text


def largest(window: Array) -> str:
    values = ", ".join(map(short, window.ravel())) if window.size <= 9 else f"{window.size} values"
    return f"the largest of {values} is {short(window.max())}"


def size_text(*sizes: int) -> str:
    return "×".join(map(str, sizes))
