"""Principal component analysis."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.learner import FastForm
from algorithms.core.model import Model
from algorithms.core.settings import MAX_COUNT, setting
from algorithms.core.step import Explanation, Step, known_loss
from algorithms.core.tabular import OneShot


@editable()
def principal_axes(X: Array) -> tuple[Array, Array, Array]:
    """The directions of greatest variance are the right singular vectors of the centred points.

    X: (n, d). Returns the mean: (d,), a unit axis in each row: (d, d), and the variance along each: (d,).
    The largest variance comes first, and variances divide by n.
    """
    n, d = X.shape
    mean = X[0] + (X - X[0]).mean(axis=0)  # measuring from one point makes it exact for a constant feature
    centred = np.vstack([X - mean, np.zeros((d, d))])  # the zeros give d axes even for fewer points
    _, singular_values, axes = np.linalg.svd(centred, full_matrices=False)
    return mean, axes, singular_values**2 / n


def axes_of_covariance(X: Array) -> tuple[Array, Array, Array]:
    """`principal_axes` for many points: the axes are also the eigenvectors of the covariance matrix.

    That loses digits where a variance is tiny or two are almost equal, so the plain rule then takes over.
    """
    if len(X) < max(MANY_POINTS, X.shape[1]):
        return principal_axes(X)
    centred = np.subtract(X, X[0], order="F" if X.shape[1] < 8 else "C")
    shift = np.ones(len(X)) @ centred / len(X)
    centred -= shift
    variances, vectors = np.linalg.eigh(centred.T @ centred / len(X))
    sizes = np.sort(np.abs(vectors), axis=0)
    has_no_clear_sign = (np.diff(sizes[-2:], axis=0) < 1e-9).any()  # an axis's largest entry is made positive
    if has_no_clear_sign or np.diff(variances, prepend=0).min() <= 1e-6 * variances[-1]:
        return principal_axes(X)
    return X[0] + shift, vectors.T[::-1].copy(), variances[::-1]


MANY_POINTS = 1_000


@dataclass(frozen=True, eq=False)
class Projection(Model):
    """Scores are the coordinates along the kept axes, (n, components); `predict` gives the first."""

    mean: Array
    axes: Array  # (d, d), a unit vector in each row
    variances: Array
    components: int

    def outputs(self, Z: Array) -> Array:
        return np.asarray((Z - self.mean) @ self.axes[: self.components].T)

    def reconstruct(self, X: Array) -> Array:
        return self.context.inputs.undo(self.mean + self.scores(X) @ self.axes[: self.components])

    @property
    def shares(self) -> Array:
        return np.asarray(self.variances / (self.variances.sum() or 1.0))

    def principal_axes(self) -> tuple[Array, Array, Array]:
        scaler = self.context.inputs
        return (
            scaler.undo(self.mean),
            np.sqrt(self.variances)[:, None] * self.axes * scaler.scale,
            self.shares,
        )

    def profiles(self) -> list[Profile]:
        curve = Curve("", np.arange(1, len(self.axes) + 1), 100 * self.shares)
        return [Profile("Variance explained, %", "component", (curve,), bars=True)]

    def parameters(self) -> dict[str, Any]:
        kept = slice(self.components)
        directions = self.axes[kept] * self.context.inputs.scale
        return {
            "mean": self.context.inputs.undo(self.mean).tolist(),
            "components": (directions / np.linalg.norm(directions, axis=1, keepdims=True)).tolist(),
            "variances": self.variances[kept].tolist(),
            "variance_explained": self.shares[kept].tolist(),
        }


class PrincipalComponents(OneShot):
    """Minimise (1/n) Σ ‖x_i − its projection‖² over subspaces through the mean.

    The best axes are the right singular vectors of the centred points, and the error is the variance
    along the axes that are left out.

    X: (n, d). axes: (d, d). variances: (d,), dividing by n.
    """

    key = "pca"
    title = "Principal components"
    family = "Projection"
    task = "unsupervised"
    summary = "Finds the directions along which the points vary most."
    main_settings = ("components",)
    loss_name = "Reconstruction error"
    rule = (principal_axes,)
    fast_form = FastForm((axes_of_covariance,), (), "With many points, it decomposes only a d × d matrix.")

    components: int = setting(1, "Components", "How many axes to keep.", ge=1, le=MAX_COUNT, slider=(1, 2))

    def solve(self, data: Data) -> Step:
        if self.components > data.d:
            raise ValueError(
                f"components is {self.components}, but the points have only {data.d} coordinates."
            )
        mean, axes, variances = (principal_axes if runs_user_code() else axes_of_covariance)(data.X)
        axes *= np.sign(axes[np.arange(data.d), np.abs(axes).argmax(axis=1)])[:, None]
        model = Projection(data.context, mean, axes, np.maximum(variances, 0), self.components)
        facts = {"mean": mean, "axes": axes, "variances": model.variances, "shares": model.shares}
        note = (
            "" if model.variances.any() else "The points are all in one place, so they vary in no direction."
        )
        return Step(
            model,
            known_loss(model.variances[self.components :].sum()),
            partial(Explanation, facts),
            note=note,
        )

    def equations(self) -> dict[str, str]:
        return {
            "Objective": r"J = \frac{1}{n}\sum_i \|(x_i - \mu) - U U^\top (x_i - \mu)\|^2",
            "Solution": r"\Sigma\, u_k = \lambda_k u_k",
        }
