"""The soft-margin support vector machine."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache, partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.learner import FastForm
from algorithms.core.settings import MAX_COUNT, MAX_NUMBER, setting
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.kernel.model import KernelModel
from algorithms.kernel.settings import KernelSettings
from algorithms.kernel.smo import Machine, optimise, optimise_pairs


def smo(K: Array, y: Array, C: float, tolerance: float) -> Iterator[Array]:
    """Minimise ½ Σ α_i α_j y_i y_j K_ij − Σ α_i, with 0 ≤ α ≤ C and Σ α_i y_i = 0, a pair at a time.

    K: (n, n), the kernel of every two points. y: (n,), ±1. Yields α: (n,).

    In β = yα, raising one entry and lowering another by the same δ keeps the sum at 0.
    """
    beta, low, high = np.zeros(len(y)), np.minimum(0, C * y), np.maximum(0, C * y)
    while True:
        residuals = y - K @ beta
        i = np.where(beta < high, residuals, -np.inf).argmax()  # the largest residual whose β can rise
        gaps = np.where(beta > low, residuals[i] - residuals, 0)
        if gaps.max() < tolerance:
            return
        curvatures = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], 1e-12)
        j = (gaps * np.abs(gaps) / curvatures).argmax()  # the partner that lowers the objective most
        delta = min(gaps[j] / curvatures[j], high[i] - beta[i], beta[j] - low[j])
        beta[i] += delta
        beta[j] -= delta
        yield y * beta


MAX_POINTS = 20_000
CACHE_BYTES = 100_000_000


class SupportVectorMachine(KernelSettings, TabularLearner):
    """Minimise the dual ½ Σ_ij α_i α_j y_i y_j k(x_i, x_j) − Σ α_i, with 0 ≤ α ≤ C and Σ α_i y_i = 0.

    With more than two classes the machines, one per class against the rest, take turns.

    X: (n, d). signs: (n, machines), ±1. Each machine's α: (n,).
    """

    key = "svm"
    title = "Support vector machine"
    family = "Kernel"
    summary = "Finds the widest margin between the classes. A kernel lets the boundary curve."
    main_settings = ("kernel", "kernel_formula", "C", "gamma", "degree")
    loss_name = "Dual objective"
    loss_caption = "Dual"
    rule = (smo,)
    fast_form = FastForm(
        runs=(optimise, optimise_pairs),
        replaces=(smo,),
        reason="It updates the residuals after each pair, and computes only the kernel values that it needs.",
    )

    C: float = setting(
        1.0,
        "Cost C",
        "The penalty for a point inside the margin. A large C makes the margin hard.",
        gt=0,
        le=1e12,
        slider=(0.01, 1000),
        log=True,
    )
    tolerance: float = setting(
        0.001,
        "Tolerance",
        "Stop when no pair violates the optimality conditions by this much.",
        gt=0,
        le=MAX_NUMBER,
        slider=(1e-6, 1),
        log=True,
    )
    max_steps: int = setting(
        1_000_000,
        "Most steps",
        "The maximum number of pairs to optimise.",
        ge=1,
        le=MAX_COUNT,
        slider=(10, 10_000_000),
        log=True,
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        if data.n > MAX_POINTS:
            raise ValueError(f"A kernel SVM takes at most {MAX_POINTS:,} points, and there are {data.n:,}.")
        kernel = self.chosen_kernel()
        diagonal = kernel.diagonal(data.X)
        if not np.abs(diagonal).max() < 1e250:
            raise ValueError("The kernel overflows on these inputs. Standardise, or lower the degree.")
        note = self.kernel_note(data.X)
        by_column = np.asfortranarray(data.X)

        @lru_cache(maxsize=CACHE_BYTES // (8 * data.n))
        def column(i: int) -> Array:
            return kernel.of_one(data.X[i], by_column)

        machines = [Machine.at_zero(signs) for signs in data.signs.T.copy()]
        model = KernelModel(data.context, data, kernel, tuple(machines))
        yield Step(model, model.measure, note=note)

        turns = deque(enumerate(optimise(m, column, diagonal, self.C, self.tolerance) for m in machines))
        updates = 0
        while turns:
            index, solver = turns.popleft()
            if (improved := next(solver, None)) is None:
                continue
            if updates == self.max_steps:
                return Outcome("stopped", "It reached the step limit. Lower C, or switch Standardise on.")
            machines[index], updates = improved, updates + 1
            turns.append((index, solver))
            model = KernelModel(data.context, data, kernel, tuple(machines))
            yield Step(model, model.measure, partial(_explanation, model, improved), note=note)
        return Outcome("converged", "No pair of points can improve the margin.")

    def closing_note(self, data: Data, step: Step) -> str:
        if (
            not isinstance(step.model, KernelModel)
            or self.kernel == "typed"
            or step.outcome is None
            or step.outcome.status != "converged"
        ):
            return ""
        # No score can exceed C · Σ|k|, so with a small C none of them reaches the margins at ±1.
        reach = self.C * data.n * np.abs(step.model.kernel.diagonal(data.X - data.X.mean(axis=0))).mean()
        varies = max(np.ptp(m.signs[m.rows] - m.residuals()) for m in step.model.machines)
        flat = 0 < reach < 1 and varies < 0.2
        return "The cost C is so small that the model is almost flat. Raise it." if flat else ""

    def equations(self) -> dict[str, str]:
        return {
            "Objective: the dual, negated": r"\min_\alpha \frac{1}{2}\sum_{i,j} "
            r"\alpha_i \alpha_j y_i y_j k_{ij} - \sum_i \alpha_i"
            "\n"
            r"0 \le \alpha_i \le C,\quad \sum_i \alpha_i y_i = 0",
            "Update": r"\alpha_i \leftarrow \alpha_i + y_i \delta,\quad "
            r"\alpha_j \leftarrow \alpha_j - y_j \delta",
        }


def _explanation(model: KernelModel, machine: Machine) -> Explanation:
    pair = list(machine.pair or ())
    alpha, signs = np.abs(machine.beta[pair]), machine.signs[pair]
    facts = {
        "y of i, j": signs,
        "α before": np.round(alpha - signs * [machine.moved, -machine.moved], 14),
        "δ": machine.moved,
        "α after": alpha,
        "largest violation before": machine.violation,
        "support vectors": int(np.count_nonzero(machine.beta)),
    }
    return Explanation(facts, model.data.places(pair))
