"""Optimisers: each turns a gradient into a direction, and the descent takes θ ← θ − η · direction.

They are pure functions. `memory` is the pair of running averages that the previous call returned (zeros
at first), and t counts updates from 1.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from algorithms.core.arrays import Array

Memory = tuple[Array, Array]


class Constants(Protocol):
    @property
    def momentum(self) -> float: ...
    @property
    def beta1(self) -> float: ...
    @property
    def beta2(self) -> float: ...
    @property
    def epsilon(self) -> float: ...


def gd(g: Array, memory: Memory, t: int, c: Constants) -> tuple[Array, Memory]:
    """Plain descent follows the gradient."""
    return g, memory


def momentum(g: Array, memory: Memory, t: int, c: Constants) -> tuple[Array, Memory]:
    """Add up the gradients so far. At each update, the earlier ones are multiplied by γ."""
    velocity = c.momentum * memory[0] + g
    return velocity, (velocity, memory[1])


def rmsprop(g: Array, memory: Memory, t: int, c: Constants) -> tuple[Array, Memory]:
    """Divide each weight's gradient by its running root mean square."""
    square = c.momentum * memory[1] + (1 - c.momentum) * g * g
    return g / (np.sqrt(square) + c.epsilon), (memory[0], square)


def adadelta(g: Array, memory: Memory, t: int, c: Constants) -> tuple[Array, Memory]:
    """RMSProp, times the running root mean square of the steps themselves."""
    square = c.momentum * memory[1] + (1 - c.momentum) * g * g
    direction = g * np.sqrt((memory[0] + c.epsilon) / (square + c.epsilon))
    return direction, (c.momentum * memory[0] + (1 - c.momentum) * direction * direction, square)


def adam(g: Array, memory: Memory, t: int, c: Constants) -> tuple[Array, Memory]:
    """A running mean of the gradient, divided by its running root mean square."""
    mean = c.beta1 * memory[0] + (1 - c.beta1) * g
    square = c.beta2 * memory[1] + (1 - c.beta2) * g * g
    # Both averages start at zero; dividing by 1 − βᵗ removes that bias.
    mean_share, root_share = 1 - c.beta1**t, (1 - c.beta2**t) ** 0.5
    direction = mean / (np.sqrt(square) + c.epsilon * root_share) * (root_share / mean_share)
    return direction, (mean, square)


class Optimiser(NamedTuple):
    direction: Callable[[Array, Memory, int, Constants], tuple[Array, Memory]]
    formulas: tuple[str, ...]
    memory_names: tuple[str, str] = ("", "")


_SQUARE = r"v \leftarrow \gamma v + (1-\gamma)\, g^2"
OPTIMISERS = {
    "gd": Optimiser(gd, (r"\theta \leftarrow \theta - \eta\, g",)),
    "momentum": Optimiser(
        momentum, (r"m \leftarrow \gamma m + g", r"\theta \leftarrow \theta - \eta\, m"), ("m", "")
    ),
    "rmsprop": Optimiser(
        rmsprop, (_SQUARE, r"\theta \leftarrow \theta - \eta\, g / (\sqrt{v} + \epsilon)"), ("", "v")
    ),
    "adadelta": Optimiser(
        adadelta,
        (
            _SQUARE,
            r"\Delta = g \sqrt{(u + \epsilon)/(v + \epsilon)}",
            r"u \leftarrow \gamma u + (1-\gamma)\Delta^2",
            r"\theta \leftarrow \theta - \eta\, \Delta",
        ),
        ("u", "v"),
    ),
    "adam": Optimiser(
        adam,
        (
            r"m \leftarrow \beta_1 m + (1-\beta_1)\, g",
            r"v \leftarrow \beta_2 v + (1-\beta_2)\, g^2",
            r"\theta \leftarrow \theta - \eta\, \frac{m/(1-\beta_1^t)}{\sqrt{v/(1-\beta_2^t)} + \epsilon}",
        ),
        ("m", "v"),
    ),
}

SCHEDULES: dict[str, Callable[[int], float]] = {
    "constant": lambda t: 1.0,
    "inverse": lambda t: 1 / t,
    "inverse-sqrt": lambda t: float(t**-0.5),
}
