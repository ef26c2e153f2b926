"""Kernel ridge regression."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks, rows_for
from algorithms.core.caching import cached_property
from algorithms.core.data import Data
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import FastForm
from algorithms.core.model import Model
from algorithms.core.settings import setting
from algorithms.core.skipping import numbers_to_show
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.kernel.kernels import Kernel
from algorithms.kernel.settings import KernelSettings
from algorithms.linear.newton_system import conjugate_gradient


@editable(returns=lambda y: y)
def kernel_ridge(K: Array, y: Array, l2: float) -> Array:
    """Solve (K + nλI) α = y. The curve is then f(x) = Σ α_i k(x, x_i).

    K: (n, n), the kernel of every two points. y: (n,). Returns α: (n,).
    """
    n = len(y)
    A = K + n * l2 * np.eye(n)
    if n * l2 <= 1e-12 * np.abs(K).max():  # A may have no inverse, so take the shortest α that fits best
        return np.linalg.lstsq(A, y)[0]
    return np.linalg.solve(A, y)


MAX_POINTS = 2_000
LEAST_QUICK_PENALTY = 0.001
ROWS_AT_ONCE = 64


def by_conjugate_gradient(kernel: Kernel, X: Array, y: Array, l2: float) -> Array:
    """The same α for the RBF kernel, from products of K with vectors. Only the lower half of K is computed.

    The condition number of K + nλI is at most 1 + 1/λ, so few products are needed unless λ is tiny.
    """
    n, size, strips = len(y), np.abs(y).max() or 1.0, {}
    for first in range(0, n, ROWS_AT_ONCE):
        checkpoint()
        strips[first] = kernel.to(X[first : first + ROWS_AT_ONCE])(X[first:])

    def times(v: Array) -> Array:
        checkpoint()
        product = n * l2 * v
        for first, strip in strips.items():
            end = first + ROWS_AT_ONCE
            product[first:] += strip.dot(v[first:end])
            product[first:end] += v[end:].dot(strip[ROWS_AT_ONCE:])
        return product

    return np.asarray(size * conjugate_gradient(times, np.ones(n), -y / size, 1e-14))


@dataclass(frozen=True, eq=False)
class BumpSum(Model):
    """f(x) = Σ α_i k(x, x_i), over the first `added` rows in `order`."""

    data: Data
    kernel: Kernel
    solution: Array  # α, (n,)
    order: Array
    added: int

    @cached_property
    def _terms(self) -> tuple[Array, Array]:
        rows = self.order[: self.added]
        return self.data.X[rows], self.solution[rows]

    def outputs(self, Z: Array) -> Array:
        return self.kernel.sum_or_nan(Z, *self._terms)[:, None]

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        return self.kernel.sum_on_mesh(*self._terms, xs, ys)[..., None]

    def check_formulas(self, Z: Array) -> None:
        self.kernel.check(Z, self._terms[0])

    def bumps(self, X: Array, most: int) -> tuple[Array, Array | None]:
        Z, (points, alphas) = self.standardised(X), self._terms

        def bump(at: int) -> Array:
            return self.context.target.undo(self.kernel.sum_or_nan(Z, points[[at]], alphas[[at]]))

        with np.errstate(all="ignore"):
            largest = np.array([bump(at) for at in np.argsort(-np.abs(alphas))[:most]]).reshape(-1, len(Z))
            return largest, bump(-1) if 0 < self.added < self.data.n else None

    def measure(self, l2: float) -> Loss:
        fitted = self._outputs_in_chunks(self.data.X)[:, 0]
        squared_norm = self._terms[1] @ fitted[self.order[: self.added]]  # αᵀKα
        return Loss(float(np.mean((fitted - self.data.y) ** 2)), float(l2 * squared_norm))

    def parameters(self) -> dict[str, Any]:
        alphas, target = np.zeros(self.data.n), self.context.target
        alphas[self.order[: self.added]] = self._terms[1] * target.scale
        found: dict[str, Any] = {"alphas": alphas.tolist()}
        if not target.is_identity or not self.context.inputs.is_identity:
            inputs = self.context.inputs
            found["offset"] = target.mean.item()
            found["standardization"] = {"mean": inputs.mean.tolist(), "scale": inputs.scale.tolist()}
        return found


class KernelRidge(KernelSettings, TabularLearner):
    """Minimise (1/n) Σ (f(x_i) − y_i)² + λ αᵀKα, where f(x) = Σ α_i k(x, x_i). There is no offset.

    One solve gives every α. The steps then add the points' bumps to the curve, from left to right.
    `standardize` rescales the target too.
    """

    key = "kernel-ridge"
    title = "Kernel ridge regression"
    family = "Kernel"
    task = "regression"
    summary = "Builds the curve as a sum of bumps, with one bump for each point."
    main_settings = ("kernel", "kernel_formula", "gamma", "degree", "l2")
    scales_target = True
    rule = (kernel_ridge,)
    fast_form = FastForm(
        runs=(by_conjugate_gradient, conjugate_gradient),
        replaces=(kernel_ridge,),
        reason="It solves the same equations with a few dozen products of K and a vector.",
    )

    l2: float = setting(
        0.01,
        "L2 penalty λ",
        "Shrinks the bumps. The loss here is a mean: if your notes sum over n points, divide their λ by n.",
        ge=0,
        le=1e12,
        slider=(1e-6, 10),
        log=True,
    )

    def fast_form_in_use(self) -> FastForm | None:
        return self.fast_form if self.kernel == "rbf" and self.l2 >= LEAST_QUICK_PENALTY else None

    def steps(self, data: Data, start: Step | None) -> Steps:
        if data.n > MAX_POINTS:
            raise ValueError(
                f"Kernel ridge regression takes at most {MAX_POINTS:,} points, and there are {data.n:,}."
            )
        kernel = self.chosen_kernel()
        order = data.X[:, 0].argsort(kind="stable")
        empty = BumpSum(data.context, data, kernel, self._solve(kernel, data), order, 0)
        note = self.kernel_note(data.X)
        for skipped, added in numbers_to_show(data.n):
            model = replace(empty, added=added)
            yield Step(
                model,
                partial(model.measure, self.l2),
                partial(_explanation, model, self.l2),
                note=note,
                skipped=skipped,
            )
        return Outcome("converged", "The curve is the sum of all the bumps.")

    def _solve(self, kernel: Kernel, data: Data) -> Array:
        if self.fast_form_in_use() and not runs_user_code():
            return by_conjugate_gradient(kernel, data.X, data.y, self.l2)
        K = in_chunks(lambda rows: kernel(rows, data.X), data.X, rows_for(data.n * data.d))
        if not np.abs(K).max() < 1e250:
            raise ValueError("The kernel overflows on these inputs. Standardise, or lower the degree.")
        try:
            alphas = kernel_ridge(K, data.y, self.l2)
        except np.linalg.LinAlgError:
            raise ValueError("With this kernel, K + nλI has no inverse. Change the kernel or λ.") from None
        if not np.isfinite(alphas).all():
            raise ValueError("The weights α overflow. Standardise, or raise the L2 penalty.")
        return alphas

    def closing_note(self, data: Data, step: Step) -> str:
        if self.standardize or self.kernel != "rbf" or not abs(data.y.mean()) > 3 * data.y.std() > 0:
            return ""
        return "The targets are far from 0, and this model has no offset. Switch Standardise on."

    def equations(self) -> dict[str, str]:
        return {
            "Model": r"f(x) = \sum_i \alpha_i\, k(x, x_i)",
            "Objective": r"J = \frac{1}{n} \sum_i (f(x_i) - y_i)^2 + \lambda\, \alpha^\top K \alpha",
            "Solution": r"\alpha = (K + n \lambda I)^{-1} y",
        }


def _explanation(model: BumpSum, l2: float) -> Explanation:
    data = model.data
    facts: dict[str, Any] = {"bumps added": model.added, "nλ": data.n * l2}
    if not model.added:
        return Explanation(facts)
    row = model.order[model.added - 1]
    fitted = replace(model, added=data.n).outputs(data.X[[row]]).item()
    facts |= {
        "its point x": data.X[row].squeeze(),
        "its α": model.solution[row],
        "its y": data.y[row],
        "f(x) with all bumps": fitted,
    }
    if l2:
        facts["(y − f(x)) / nλ, which is α"] = (data.y[row] - fitted) / (data.n * l2)
    return Explanation(facts | {"every α": model.solution}, data.places([row]))
