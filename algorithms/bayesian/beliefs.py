"""Densities of the conjugate families, as curves to draw together.

A likelihood is drawn with area 1, which makes it a member of the same family.
"""

import math
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import Curve, Profile
from algorithms.generative.gaussians import normal_density, places_for_bells

CANVAS_SPAN = 5.0  # a prior needs a region before there are points: the one that the canvas first shows
ROLES: tuple[Any, ...] = ("prior", "likelihood", "posterior")


def gaussian_belief(name: str, beliefs: dict[str, tuple[Array, Array]], axis: int) -> Profile:
    moments = {role: (mean[axis], covariance[axis, axis]) for role, (mean, covariance) in beliefs.items()}
    means, variances = np.array(list(moments.values())).T
    xs = places_for_bells(means, np.sqrt(variances))
    curves = (Curve(role, xs, normal_density(xs, *moments[role]), role) for role in ROLES if role in moments)
    mean, variance = moments["posterior"]
    return Profile(f"Belief: {mean:.3g} ± {math.sqrt(variance):.2g}", name, tuple(curves))


def beta_density(xs: Array, a: float, b: float) -> Array:
    normaliser = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return np.asarray(np.exp(normaliser + (a - 1) * np.log(xs) + (b - 1) * np.log1p(-xs)))


def gamma_density(xs: Array, shape: float, rate: float) -> Array:
    return np.asarray(
        np.exp(shape * math.log(rate) - math.lgamma(shape) + (shape - 1) * np.log(xs) - rate * xs)
    )


def beta_belief(beliefs: dict[str, tuple[float, float]], class_index: int) -> Profile:
    a, b = np.array(list(beliefs.values())).T
    close = places_for_bells(a / (a + b), np.sqrt(a * b / (a + b + 1)) / (a + b))
    xs = np.union1d(np.linspace(0.002, 0.998, 200), close[(close > 0.002) & (close < 0.998)])
    curves = (Curve(role, xs, beta_density(xs, *beliefs[role]), role) for role in ROLES if role in beliefs)
    a, b = beliefs["posterior"]
    return Profile(
        f"Beta({a:g}, {b:g}), mean {a / (a + b):.3g}", "share", tuple(curves), class_index=class_index
    )


def gamma_belief(name: str, beliefs: dict[str, tuple[float, float]]) -> Profile:
    shapes, rates = np.array(list(beliefs.values())).T
    close = places_for_bells(shapes / rates, np.sqrt(shapes) / rates)
    xs = np.union1d(np.linspace(0, close.max(), 200)[1:], close[close > close.max() / 1000])
    curves = (Curve(role, xs, gamma_density(xs, *beliefs[role]), role) for role in ROLES if role in beliefs)
    shape, rate = beliefs["posterior"]
    return Profile(f"Gamma({shape:g}, {rate:g}), mean {shape / rate:.3g}", name, tuple(curves))
