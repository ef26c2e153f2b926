"""The soft-margin support vector machine."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.editable import agrees, editable, runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import FastForm
from algorithms.core.settings import MAX_COUNT, MAX_NUMBER, setting
from algorithms.core.skipping import is_watched
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.kernel.model import KernelModel
from algorithms.kernel.settings import KernelSettings
from algorithms.kernel.smo import Machine, optimise, optimise_pairs
from algorithms.kernel.warm_start import machines_near


@editable()
def smo_pair(K: Array, y: Array, alpha: Array, errors: Array, C: float) -> Array:
    """The best α for two points while all others stay fixed, with 0 ≤ α ≤ C and y·α unchanged.

    K: (2, 2), their kernel values. y: (2,), ±1. alpha: (2,). errors: (2,), f(x) − y. Returns the new α: (2,).
    """
    if y[0] == y[1]:
        low, high = max(0, alpha[0] + alpha[1] - C), min(C, alpha[0] + alpha[1])
    else:
        low, high = max(0, alpha[1] - alpha[0]), min(C, C + alpha[1] - alpha[0])
    curvature = max(K[0, 0] + K[1, 1] - 2 * K[0, 1], 1e-12)
    second = np.clip(alpha[1] + y[1] * (errors[0] - errors[1]) / curvature, low, high)
    first = alpha[0] + y[0] * y[1] * (alpha[1] - second)
    return np.array([first, second])


def smo(K: Array, y: Array, C: float, tolerance: float) -> Iterator[Array]:
    """Minimise ½ Σ α_i α_j y_i y_j K_ij − Σ α_i, with 0 ≤ α ≤ C and Σ α_i y_i = 0, a pair at a time.

    K: (n, n), the kernel of every two points. y: (n,), ±1. Yields α: (n,).
    """
    alpha, edge = np.zeros(len(y)), 1e-12 * C
    while True:
        errors = K @ (y * alpha) - y
        can_rise = np.where(y > 0, alpha < C - edge, alpha > edge)  # whether yα can
        can_fall = np.where(y > 0, alpha > edge, alpha < C - edge)
        i = np.where(can_rise, errors, np.inf).argmin()
        gaps = np.where(can_fall, errors - errors[i], 0)
        if gaps.max() < tolerance:
            return
        curvatures = np.maximum(K[i, i] + K.diagonal() - 2 * K[i], 1e-12)
        pair = [i, (gaps * np.abs(gaps) / curvatures).argmax()]  # the partner with which i gains most
        alpha[pair] = smo_pair(K[np.ix_(pair, pair)], y[pair], alpha[pair], errors[pair], C)
        yield alpha.copy()


def optimise_by_rule(
    machine: Machine, column: Callable[[int], Array], diagonal: Array, C: float, tolerance: float
) -> Iterator[Machine]:
    """The same as `optimise`. The fast form chooses each pair, and `smo_pair` gives its α."""
    proposals = optimise_pairs(machine, column, diagonal, C, tolerance)
    while (proposed := next(proposals, None)) is not None:
        pair = list(proposed.pair or ())
        y, residuals, columns = machine.signs[pair], machine.residuals(), np.array(list(map(column, pair)))
        alpha = smo_pair(columns[:, pair], y, y * machine.beta[pair], -residuals[pair], C)
        if agrees(np.append(y * alpha, C), np.append(proposed.beta[pair], C)):
            machine = proposed
        else:
            beta, change = machine.beta.copy(), y * alpha - machine.beta[pair]
            beta[pair] += change
            machine = proposed.at(beta, residuals - change @ columns, C)._replace(moved=float(change[0]))
            proposals = optimise_pairs(machine, column, diagonal, C, tolerance)
        yield machine


MAX_SETBACKS = 100  # with the user's code; a right step always lowers the objective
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
    rule = (smo_pair, smo)
    shows_negated_loss = True
    starts_from_last_solution = True
    fast_form = FastForm(
        runs=(optimise, optimise_pairs),
        replaces=(smo_pair, smo),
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
        to_all = kernel.columns(data.X)

        @lru_cache(maxsize=CACHE_BYTES // (8 * data.n))
        def column(i: int) -> Array:
            checkpoint()
            return to_all(data.X[i])

        machines = [Machine.at_zero(signs) for signs in data.signs.T.copy()]
        model = KernelModel(data.context, data, kernel, self.C, tuple(machines))
        # With an invalid kernel or the user's code, the result could depend on where the run starts.
        has_one_optimum = not (note or (self.kernel == "poly" and self.coef0 < 0) or runs_user_code())
        if (
            start
            and isinstance(start.model, KernelModel)
            and start.model.data.d == data.d
            and has_one_optimum
        ):
            machines = machines_near(start.model, model, column)
            model = replace(model, machines=tuple(machines))
        is_blank = not any(machine.dual for machine in machines)
        yield Step(model, model.measure, note=note, restarted=start is not None and is_blank)

        # Up to an equal share of the step limit, the order of the machines' turns makes no difference.
        unseen = 0 if is_watched() else self.max_steps // len(machines)
        solve = (
            optimise_by_rule if runs_user_code() else partial(optimise, unseen=unseen, machines=len(machines))
        )
        solvers = {at: solve(m, column, diagonal, self.C, self.tolerance) for at, m in enumerate(machines)}
        updates = setbacks = 0
        while solvers:
            index = min(solvers, key=lambda at: machines[at].updates)
            if (improved := next(solvers[index], None)) is None:
                del solvers[index]
                continue
            if updates == self.max_steps:
                return Outcome("stopped", "It reached the step limit. Lower C, or switch Standardise on.")
            if solve is optimise_by_rule and not improved.dual < machines[index].dual:
                setbacks += 1
                if setbacks > MAX_SETBACKS:
                    return Outcome("stopped", "The code's steps keep failing to lower the objective.")
            pairs = improved.updates - machines[index].updates
            machines[index], updates = improved, updates + pairs
            model = KernelModel(data.context, data, kernel, self.C, tuple(machines))
            latest = max(reversed(machines), key=lambda machine: machine.updates)
            yield Step(
                model, model.measure, partial(_explanation, model, latest), note=note, skipped=pairs - 1
            )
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
