"""Whether a hyperplane separates the points, by what margin, and what that promises the perceptron."""

import numpy as np

from algorithms.core.arrays import Array


def widest_margin(design: Array, signs: Array) -> float:
    """γ = max over unit θ of min_i y_i θ·x_i, or 0 if no hyperplane through the origin separates.

    design: (n, p). signs: (n,), ±1.

    γ is also the distance from the origin to the convex hull of the points y_i x_i. Its nearest point
    comes from one non-negative least squares problem.
    """
    from scipy.optimize import nnls

    radius = np.linalg.norm(design, axis=1).max()
    if radius == 0:
        return 0.0
    points = design * signs[:, None] / radius
    system = np.vstack([points.T, np.ones(len(points))])
    shares, _ = nnls(system, np.eye(len(system))[-1], maxiter=50 * max(system.shape))
    distance = np.linalg.norm(shares @ points / shares.sum())
    return float(distance * radius) if distance > 1e-10 else 0.0


def mistake_bound(design: Array, signs: Array) -> dict[str, object]:
    """R, γ and (R/γ)². With an offset they are measured on the points (x, 1), as `design` holds them."""
    radius = float(np.linalg.norm(design, axis=1).max())
    margins = np.array([widest_margin(design, column) for column in signs.T])
    facts: dict[str, object] = {
        "separable": "yes" if margins.all() else "no, so there is no bound",
        "R": radius,
    }
    if margins.all():
        # A step is a mistake of at least one of the perceptrons, so their bounds add up.
        facts |= {"γ": margins.squeeze(), "bound (R/γ)², from θ = 0": float(((radius / margins) ** 2).sum())}
    return facts
