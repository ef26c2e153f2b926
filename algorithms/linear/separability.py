"""Whether a hyperplane separates the points, by what margin, and the perceptron's mistake bound."""

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint

POINTS_AT_ONCE = 300


def widest_margin(design: Array, signs: Array) -> float:
    """γ = max over unit θ of min_i y_i θ·x_i, or 0 if no hyperplane through the origin separates.

    design: (n, p). signs: (n,), ±1.

    γ is also the distance from the origin to the convex hull of the points y_i x_i. Its nearest point
    comes from a non-negative least squares problem.
    """
    from scipy.optimize import nnls

    radius = _radius(design)
    if radius == 0:
        return 0.0
    rows = np.arange(0, len(design), 1 + len(design) // POINTS_AT_ONCE)
    while True:
        checkpoint()
        points = design[rows] * signs[rows, None] / radius
        system = np.vstack([points.T, np.ones(len(points))])
        shares, _ = nnls(system, np.eye(len(system))[-1], maxiter=50 * max(system.shape))
        nearest = shares @ points / shares.sum()
        distance = float(np.linalg.norm(nearest))
        if distance <= 1e-10:
            return 0.0
        # Few points decide the margin, so start from a sample and add those that fall inside its margin.
        margins = signs * (design @ nearest) / (radius * distance)
        inside = np.setdiff1d(np.flatnonzero(margins < distance * (1 - 1e-9)), rows, assume_unique=True)
        if not len(inside):
            return distance * radius
        rows = np.append(rows, inside[margins[inside].argsort()[:POINTS_AT_ONCE]])


def _radius(design: Array) -> float:
    return float(np.sqrt(np.einsum("ij,ij->i", design, design).max()))


def mistake_bound(design: Array, signs: Array) -> dict[str, object]:
    """R, γ and (R/γ)². With an offset they are measured on the points (x, 1), as `design` holds them."""
    radius = _radius(design)
    margins = np.array([widest_margin(design, column) for column in signs.T])
    facts: dict[str, object] = {
        "separable": "yes" if margins.all() else "no, so there is no bound",
        "radius R": radius,
    }
    if margins.all():
        # A step is a mistake of at least one of the perceptrons, so their bounds add up.
        facts |= {
            "margin γ": margins.squeeze(),
            "bound (R/γ)², from θ = 0": float(((radius / margins) ** 2).sum()),
        }
    return facts
