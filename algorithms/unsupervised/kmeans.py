"""k-means, by Lloyd's algorithm."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, one_hot
from algorithms.core.data import Data
from algorithms.core.editable import Indices, editable, runs_user_code
from algorithms.core.learner import Code, FastForm
from algorithms.core.model import Model
from algorithms.core.skipping import updates_to_show
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.neighbours.distances import squares_to
from algorithms.unsupervised.fast_kmeans import FastSteps, assign_in_parts
from algorithms.unsupervised.starts import Clustering, plus_plus


def lloyd(X: Array, centres: Array) -> Iterator[tuple[Array, Array]]:
    """Lower Σ ‖x_i − μ_{z_i}‖² by alternating `assign` and `move`, until no point changes its cluster.

    X: (n, d). centres μ: (k, d). z: (n,), each point's cluster. Yields μ and z after each of the two steps.
    """
    z, fast = None, None if runs_user_code() else FastSteps(X, move)
    while True:
        before, z = z, fast.assign(centres) if fast else assign(X, centres)
        yield centres, z
        if before is not None and (z == before).all():
            return
        centres = fast.move(z, len(centres)) if fast else move(X, z, len(centres))
        yield centres, z


@editable(lambda X, centres: Indices(len(centres), (len(X),)))
def assign(X: Array, centres: Array) -> Array:
    """Give each point to its nearest centre. X: (n, d). centres: (k, d). Returns their indices, (n,)."""
    distances = ((X[:, None] - centres) ** 2).sum(axis=2)
    return np.asarray(distances.argmin(axis=1))


@editable()
def move(X: Array, z: Array, k: int) -> Array:
    """Move each centre to the mean of its points. An empty one jumps to the point farthest from its centre.

    X: (n, d). z: (n,), each point's cluster from 0 to k − 1. Returns the centres, (k, d).
    """
    sizes = np.bincount(z, minlength=k)
    sums = np.column_stack([np.bincount(z, column, k) for column in X.T])
    centres = sums / np.maximum(sizes, 1)[:, None]
    if not sizes.all():
        distances = ((X - centres[z]) ** 2).sum(axis=1)
        for empty in np.flatnonzero(sizes == 0):
            centres[empty] = X[distances.argmax()]
            distances = np.minimum(distances, ((X - centres[empty]) ** 2).sum(axis=1))
    return np.asarray(centres)


@dataclass(frozen=True, eq=False)
class Centres(Model):
    """Scores are minus the squared distances, so each place belongs to its nearest centre."""

    history: tuple[Array, ...]  # the centres, (k, d), at the start and after each move
    assignment: Array | None

    @property
    def centres(self) -> Array:
        return self.history[-1]

    @property
    def classes(self) -> Array:
        return np.arange(len(self.centres))

    @property
    def probabilistic(self) -> bool:
        return False

    def outputs(self, Z: Array) -> Array:
        return -squares_to(self.centres, Z).T

    def trail(self) -> Array:
        return self.context.inputs.undo(np.array(self.history))

    def memberships(self) -> Array | None:
        return None if self.assignment is None else one_hot(self.assignment, len(self.centres))

    def parameters(self) -> dict[str, Any]:
        return {"centres": self.trail()[-1].tolist()}


class KMeans(Clustering):
    """Minimise Σ ‖x_i − μ_{z_i}‖² by turns: assign each point to its nearest centre, then move each
    centre to the mean of its points. Neither half can make the sum larger.

    X: (n, d). centres μ: (k, d). assignment z: (n,).
    """

    key = "kmeans"
    title = "k-means"
    summary = "Gives each point to its nearest centre, moves each centre to its points, and repeats."
    main_settings = ("k", "init", "restarts")
    loss_name = "Sum of squared distances"
    rule = (lloyd, assign, move, plus_plus)
    fast_form = FastForm(
        runs=(FastSteps, assign_in_parts),
        replaces=(assign,),
        reason="With many points, a matrix product finds the nearest centres, apart from near ties.",
    )

    def rule_in_use(self) -> Code:
        return tuple(part for part in self.rule if self.init != "random" or part is not plus_plus)

    def steps(self, data: Data, start: Step | None) -> Steps:
        if (
            start is not None
            and isinstance(start.model, Centres)
            and start.model.centres.shape == (self.k, data.d)
        ):
            return self._lloyd(data, data.context.inputs.apply(start.model.trail()[-1]))
        return self.best_run(data, partial(self._lloyd, data))

    def _lloyd(self, data: Data, centres: Array) -> Steps:
        def halves() -> Iterator[tuple[Centres, Centres]]:
            model = first
            numbers = range(1, self.max_steps + 1)
            for number, (moved, assignment) in zip(numbers, lloyd(data.X, centres), strict=False):
                history = model.history if number % 2 else (*model.history, moved)
                before, model = model, Centres(data.context, history, assignment)
                yield before, model

        def step(model: Centres, facts: dict[str, object], note: str = "", skipped: int = 0) -> Step:
            def measure() -> Loss:
                assignment = (
                    assign_in_parts(data.X, model.centres) if model.assignment is None else model.assignment
                )
                return Loss(float(((data.X - model.centres.take(assignment, axis=0)) ** 2).sum()))

            explanation = partial(Explanation, facts | {"μ": data.context.inputs.undo(model.centres)})
            return Step(model, measure, explanation, (half_steps + 1) // 2, note, skipped=skipped)

        first, half_steps = Centres(data.context, (centres,), None), 0
        yield step(first, {"this step": "the start"})
        for skipped, (before, model) in updates_to_show(halves()):
            assert model.assignment is not None
            half_steps += 1 + skipped
            sizes = np.bincount(model.assignment, minlength=self.k)
            if half_steps % 2:
                is_first = before.assignment is None
                changed = data.n if is_first else np.count_nonzero(model.assignment != before.assignment)
                facts = {"this step": "assign", "points that changed": int(changed), "cluster sizes": sizes}
                note = "A centre has no points; it will jump to the point farthest from its centre."
            else:
                facts = {"this step": "move"}
                note = "A centre had no points, so it jumped to the point farthest from its centre."
            yield step(model, facts, "" if sizes.all() else note, skipped)
            if half_steps % 2 and not changed:
                return Outcome("converged", "No point changed its cluster.")
        return Outcome("stopped", "It reached the step limit.")

    def equations(self) -> dict[str, str]:
        return {
            "Objective": r"J = \sum_i \|x_i - \mu_{z_i}\|^2",
            "Assign": r"z_i \leftarrow \arg\min_k \|x_i - \mu_k\|",
            "Move": r"\mu_k \leftarrow \text{mean of the } x_i \text{ with } z_i = k",
        }
