"""The Gaussian mixture, by expectation–maximisation."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from algorithms.core.arrays import Array, parts_of, rows_for
from algorithms.core.data import Data, spread
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.learner import FastForm
from algorithms.core.settings import MAX_NUMBER, setting
from algorithms.core.step import Explanation, Outcome, Step, Steps, known_loss
from algorithms.generative.gaussians import Gaussians, log_densities, widened
from algorithms.unsupervised.starts import Clustering


@editable()
def e_step(X: Array, priors: Array, means: Array, covariances: Array) -> tuple[Array, Array]:
    """Share each point among the components: r_ik ∝ π_k N(x_i; μ_k, Σ_k).

    X: (n, d). priors π: (k,). means μ: (k, d). covariances Σ: (k, d, d). Returns r: (n, k), and
    log p(x): (n,), whose mean neither step can lower.
    """
    log_joint = np.zeros((len(X), len(priors)))
    for k in range(len(priors)):
        deviations = X - means[k]
        squares = (deviations * np.linalg.solve(covariances[k], deviations.T).T).sum(axis=1)
        log_determinant = np.linalg.slogdet(2 * np.pi * covariances[k])[1]
        log_joint[:, k] = np.log(priors[k]) - (squares + log_determinant) / 2
    log_density = np.logaddexp.reduce(log_joint, axis=1)
    return np.exp(log_joint - log_density[:, None]), log_density


@editable()
def m_step(X: Array, r: Array) -> tuple[Array, Array, Array]:
    """Refit each component, weighting the points by r.

    X: (n, d). r: (n, k). Returns the priors π: (k,), the means μ: (k, d) and the covariances Σ: (k, d, d).
    """
    mass, means, covariances = r.sum(axis=0), [], []
    for k in range(len(mass)):
        means.append(r[:, k] @ X / mass[k])
        deviations = X - means[k]
        covariances.append((deviations.T * r[:, k]) @ deviations / mass[k])
    return mass / len(X), np.array(means), np.array(covariances)


def e_step_in_parts(X: Array, priors: Array, means: Array, covariances: Array) -> tuple[Array, Array]:
    """`e_step` in parts, which stay in the processor's cache and let the work be interrupted."""
    whiteners, size = np.linalg.inv(np.linalg.cholesky(covariances)), rows_for(4 * means.size)
    r, log_density = np.empty((len(X), len(priors)), order="F"), np.empty(len(X))
    for part in parts_of(len(X), size):
        log_joint = np.log(priors) + log_densities(X[part], means, covariances, whiteners)
        top = log_joint.max(axis=1, keepdims=True)
        joint = np.exp(log_joint - top)
        density = joint.sum(axis=1, keepdims=True)
        r[part], log_density[part] = joint / density, (top + np.log(density))[:, 0]
    return r, log_density


VARIANCE_FLOOR = 1e-6  # as a share of the data's variance
COLLAPSED = (
    "A component has collapsed onto a point or a line. Its likelihood would grow without bound, "
    "so its variance is held at a floor."
)


@dataclass(frozen=True, eq=False)
class Mixture(Gaussians):
    history: tuple[Array, ...]  # the means at the start and after each M step
    responsibilities: Array | None

    @property
    def classes(self) -> Array:
        return np.arange(len(self.priors))

    def trail(self) -> Array:
        return self.context.inputs.undo(np.array(self.history))

    def memberships(self) -> Array | None:
        return self.responsibilities


class GaussianMixture(Clustering):
    """Minimise −(1/n) Σ_i log Σ_k π_k N(x_i; μ_k, Σ_k) by turns: share each point among the components
    (E), then refit each component to its shares (M). Neither half can make the loss larger.

    responsibilities r: (n, k). π: (k,). μ: (k, d). Σ: (k, d, d).
    """

    key = "gmm"
    title = "Gaussian mixture"
    summary = "Shares each point among several Gaussians, refits the Gaussians, and repeats."
    main_settings = ("k", "covariance", "restarts")
    loss_name = "Negative log-likelihood"
    rule = (e_step, m_step)
    fast_form = FastForm((e_step_in_parts, log_densities), (e_step,), "It takes some points at a time.")

    covariance: Literal["full", "diagonal", "spherical"] = setting(
        "full", "Covariance", "Each component is any ellipse, an ellipse along the axes, or a circle."
    )
    tolerance: float = setting(
        1e-7,
        "Tolerance",
        "Stop when an E step and an M step together lower the loss by less than this.",
        ge=0,
        le=MAX_NUMBER,
        slider=(1e-10, 0.01),
        log=True,
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        if (
            start is not None
            and isinstance(start.model, Mixture)
            and start.model.means.shape == (self.k, data.d)
        ):
            scaler, (means, covariances) = data.context.inputs, start.model.gaussians()
            covariances = covariances / np.outer(scaler.scale, scaler.scale)
            return self._em(data, scaler.apply(means), covariances, start.model.priors)
        return self.best_run(data, partial(self._em, data))

    def _em(
        self, data: Data, means: Array, covariances: Array | None = None, priors: Array | None = None
    ) -> Steps:
        X = np.asfortranarray(data.X)  # NumPy is quicker along a long column than along many short rows
        unit = spread(X)
        if covariances is None:
            covariances = np.tile(np.diag(unit**2) / self.k**2, (self.k, 1, 1))
        priors = np.full(self.k, 1 / self.k) if priors is None else priors
        model = Mixture(data.context, priors, means, self._restricted(covariances, unit)[0], (means,), None)
        half_steps, previous, note = 0, np.inf, ""
        while True:
            share = e_step if runs_user_code() else e_step_in_parts
            r, log_density = share(X, model.priors, model.means, model.covariances)
            loss = -float(log_density.mean())
            yield _step(model, loss, half_steps, note)
            if self.tolerance and previous - loss < self.tolerance:
                return Outcome("converged", "The likelihood has stopped rising.")
            if half_steps + 2 > self.max_steps:
                return Outcome("stopped", "It reached the step limit.")

            yield _step(replace(model, responsibilities=r), loss, half_steps + 1, note)

            priors, means, covariances = _refitted(X, r, model)
            covariances, collapsed = self._restricted(covariances, unit)
            model = Mixture(data.context, priors, means, covariances, (*model.history, means), r)
            half_steps, previous, note = half_steps + 2, loss, COLLAPSED if collapsed.any() else ""

    def _restricted(self, covariances: Array, unit: Array) -> tuple[Array, Array]:
        identity = np.eye(len(unit))
        if self.covariance == "diagonal":
            covariances = covariances * identity
        elif self.covariance == "spherical":
            covariances = np.trace(covariances, axis1=1, axis2=2)[:, None, None] / len(unit) * identity
            unit = np.full(len(unit), np.sqrt(np.mean(unit**2)))
        return widened(covariances, unit, VARIANCE_FLOOR, VARIANCE_FLOOR)

    def equations(self) -> dict[str, str]:
        return {
            "Objective": r"J = -\frac{1}{n}\sum_i \log \sum_k \pi_k\, N(x_i;\ \mu_k, \Sigma_k)",
            "E step": r"r_{ik} \propto \pi_k\, N(x_i;\ \mu_k, \Sigma_k)",
            "M step": r"\pi_k = \frac{\sum_i r_{ik}}{n},\quad "
            r"\mu_k = \frac{\sum_i r_{ik}\, x_i}{\sum_i r_{ik}}"
            "\n"
            r"\Sigma_k = \frac{\sum_i r_{ik} (x_i - \mu_k)(x_i - \mu_k)^\top}{\sum_i r_{ik}}"
            + {"full": "", "diagonal": r",\text{ its diagonal}", "spherical": r",\text{ made round}"}[
                self.covariance
            ],
        }


def _refitted(X: Array, r: Array, model: Mixture) -> tuple[Array, Array, Array]:
    """The M step, in which a component with no weight stays where it is."""
    priors, means, covariances = np.zeros(len(model.priors)), model.means.copy(), model.covariances.copy()
    used = r.sum(axis=0) > 1e-200
    priors[used], means[used], covariances[used] = m_step(X, r if used.all() else r[:, used])
    return np.maximum(priors, 1e-300), means, covariances


def _step(model: Mixture, loss: float, half_steps: int, note: str) -> Step:
    def explain() -> Explanation:
        half = "the start" if not half_steps else "E: share the points" if half_steps % 2 else "M: refit"
        means, covariances = model.gaussians()
        shapes = {f"Σ of component {k + 1}": covariance for k, covariance in enumerate(covariances)}
        return Explanation({"this step": half, "π": model.priors, "μ": means, **shapes})

    return Step(model, known_loss(loss), explain, (half_steps + 1) // 2, note)
