"""The built-in functions."""

from typing import NamedTuple

from algorithms.functions.descent import USUAL_RATES
from playground.render.view import View


class Sample(NamedTuple):
    title: str
    formula: str
    start: tuple[float, ...]
    view: View
    rates: dict[str, float] = USUAL_RATES  # a learning rate that suits this function, for each optimiser
    steps: int = 100
    credit: str = ""


SAMPLES = {
    "narrow-valley": Sample(
        "A narrow valley",
        "x^2 / 2 + 10 y^2",
        (-4.0, 1.5),
        View(-5, 2.5, -2.5, 2.5),
        USUAL_RATES | {"gd": 0.09, "momentum": 0.01, "adadelta": 3.0},
    ),
    "parabola": Sample("A parabola", "(x - 2)^2", (4.0,), View(-1.5, 5.5, -1.5, 10)),
    "two-minima": Sample(
        "Two minima",
        "x^4 / 4 - x^2 + x / 2",
        (2.4,),
        View(-2.8, 2.8, -2.6, 5),
        USUAL_RATES | {"gd": 0.05},
    ),
    "plateau": Sample(
        "A plateau",
        "1 - exp(-x^2)",
        (2.6,),
        View(-4, 4, -0.2, 1.3),
        USUAL_RATES | {"gd": 0.3, "momentum": 0.1},
    ),
    "saddle": Sample("A saddle", "x^2 - y^2 + y^4 / 8", (-2.5, 0.01), View(-3.2, 3.2, -3, 3)),
    "rosenbrock": Sample(
        "Rosenbrock's valley",
        "(1 - x)^2 + 100(y - x^2)^2",
        (-1.2, 1.0),
        View(-2, 2, -1, 2.5),
        USUAL_RATES | {"gd": 0.001, "momentum": 0.001, "rmsprop": 0.005},
        1000,
    ),
    "ripples": Sample(
        "Ripples",
        "(x^2 + y^2) / 8 - cos(2x) cos(2y) / 2",
        (-4.1, 2.7),
        View(-5, 5, -4, 4),
        USUAL_RATES | {"momentum": 0.1, "adam": 0.5},
    ),
}
