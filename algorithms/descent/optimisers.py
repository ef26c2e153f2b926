"""Optimisers: each takes the weights θ and their gradient g, and returns the new weights.

They are pure functions. m, u and v are running averages that the previous call returned, and zeros at first.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.editable import editable


@editable()
def gd(theta: Array, g: Array, eta: float) -> Array:
    """Plain descent steps against the gradient: θ − ηg. theta, g: (weights,). Returns the new θ."""
    return theta - eta * g


@editable()
def momentum(theta: Array, g: Array, m: Array, eta: float, gamma: float) -> tuple[Array, Array]:
    """Add up the gradients so far, m ← γm + g, and step against that sum: θ − ηm.

    theta, g, m: (weights,). Returns the new θ and m.
    """
    m = gamma * m + g
    return theta - eta * m, m


@editable()
def rmsprop(
    theta: Array, g: Array, v: Array, eta: float, gamma: float, epsilon: float
) -> tuple[Array, Array]:
    """Divide each gradient by its running root mean square: v ← γv + (1 − γ)g², then θ − ηg / (√v + ε).

    theta, g, v: (weights,). Returns the new θ and v.
    """
    v = gamma * v + (1 - gamma) * g * g
    return theta - eta * (g / (np.sqrt(v) + epsilon)), v


@editable()
def adadelta(
    theta: Array, g: Array, u: Array, v: Array, eta: float, gamma: float, epsilon: float
) -> tuple[Array, Array, Array]:
    """Step by −ηΔ, where Δ = g √((u + ε) / (v + ε)). v is the running mean of g², and u of the earlier Δ².

    theta, g, u, v: (weights,). Each mean keeps the share γ of itself. Returns the new θ, u and v.
    """
    v = gamma * v + (1 - gamma) * g * g
    delta = g * np.sqrt((u + epsilon) / (v + epsilon))
    u = gamma * u + (1 - gamma) * delta * delta
    return theta - eta * delta, u, v


@editable()
def adam(
    theta: Array, g: Array, m: Array, v: Array, t: int, eta: float, beta1: float, beta2: float, epsilon: float
) -> tuple[Array, Array, Array]:
    """Step by −η m̂ / (√v̂ + ε), where m and v are running means of g and g², which decay by β₁ and β₂.

    Both start at zero, and m̂ = m / (1 − β₁ᵗ) and v̂ = v / (1 − β₂ᵗ) remove that bias.
    theta, g, m, v: (weights,). t counts the updates from 1. Returns the new θ, m and v.
    """
    m = beta1 * m + (1 - beta1) * g
    v = beta2 * v + (1 - beta2) * g * g
    m_share, root_v_share = 1 - beta1**t, (1 - beta2**t) ** 0.5
    direction = m / (np.sqrt(v) + epsilon * root_v_share) * (root_v_share / m_share)
    return theta - eta * direction, m, v


Memory = tuple[Array, Array]  # the running averages: m or u, and v


class Constants(Protocol):
    @property
    def momentum(self) -> float: ...
    @property
    def beta1(self) -> float: ...
    @property
    def beta2(self) -> float: ...
    @property
    def epsilon(self) -> float: ...


class Optimiser(NamedTuple):
    rule: Callable[..., Any]
    formulas: tuple[str, ...]
    memory_names: tuple[str, str] = ("", "")

    def update(
        self, theta: Array, g: Array, memory: Memory, t: int, eta: float, c: Constants
    ) -> tuple[Array, Memory]:
        """The new θ and memory. It gives every rule the same arguments."""
        m, v = memory
        if self.rule is adam:
            theta, m, v = adam(theta, g, m, v, t, eta, c.beta1, c.beta2, c.epsilon)
        elif self.rule is adadelta:
            theta, m, v = adadelta(theta, g, m, v, eta, c.momentum, c.epsilon)
        elif self.rule is rmsprop:
            theta, v = rmsprop(theta, g, v, eta, c.momentum, c.epsilon)
        elif self.rule is momentum:
            theta, m = momentum(theta, g, m, eta, c.momentum)
        else:
            theta = gd(theta, g, eta)
        return theta, (m, v)

    def direction(self, g: Array, memory: Memory, t: int, c: Constants) -> tuple[Array, Memory]:
        """What the rule subtracts from θ when η is 1, and the new memory."""
        moved, memory = self.update(np.zeros_like(g), g, memory, t, 1.0, c)
        return -moved, memory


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
