"""The perceptron."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from heapq import merge
from itertools import chain, count, groupby, pairwise, repeat
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, rows_for
from algorithms.core.data import Data, largest_size
from algorithms.core.editable import Indices, editable, runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import FastForm
from algorithms.core.settings import MAX_COUNT, setting
from algorithms.core.skipping import is_watched, updates_to_show
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.descent import losses
from algorithms.diagnosis import scale_fault
from algorithms.features import FeatureSettings
from algorithms.linear.model import LinearObjective
from algorithms.linear.separability import mistake_bound


@editable(lambda X, theta: (Indices(len(X)), theta), most_steps=lambda X, epochs: len(X) * epochs)
def perceptron(X: Array, y: Array, theta: Array, epochs: int) -> Iterator[tuple[int, Array]]:
    """Visit the points in order, and add yx to θ at each mistake. Yields the point and the new θ.

    X: (n, d + 1), ending in 1s, so that the last weight is θ₀. y: (n,), ±1. theta: (d + 1,).
    """
    for _ in range(epochs):
        mistakes = 0
        for i in range(len(X)):
            if y[i] * (X[i] @ theta) <= 0:
                theta = theta + y[i] * X[i]
                mistakes += 1
                yield i, theta
        if mistakes == 0:
            return


LOOK_AHEAD = 24  # points checked at once in the search for the next mistake
MOST_VISITS = 8_000  # between two checkpoints


class Mistake(NamedTuple):
    number: int  # from 1
    visit: int  # how many visits to points came before this one
    point: int
    before: Array
    after: Array


class Stretch(NamedTuple):
    """Consecutive visits, with the θ and the numbers of visits and of mistakes that came before them."""

    theta: Array
    visits: int
    mistakes: int
    points: Array
    wrong: Array  # (columns of θ, points), true at each mistake


def mistakes_made(
    design: Array, signs: Array, theta: Array, epochs: int, shuffler: np.random.Generator | None, every: bool
) -> Iterator[Mistake]:
    """The same rule as `perceptron`, for all classes. Unless `every`, it yields only the last mistake."""
    stretches = stretches_with_mistakes(design, signs, theta, epochs, shuffler)
    for theta, visits, mistakes, points, wrong in stretches if every else deque(stretches, maxlen=1):
        rows = np.flatnonzero(wrong.any(axis=0))
        points = points[rows]
        changes = design[points, :, None] * (signs[points] * wrong.T[rows])[:, None]
        thetas = np.concatenate([theta[None], changes]).cumsum(axis=0)
        for at in range(0 if every else len(rows) - 1, len(rows)):
            yield Mistake(
                mistakes + at + 1, visits + rows.item(at), points.item(at), *thetas[at : at + 2].copy()
            )


def stretches_with_mistakes(
    design: Array, signs: Array, theta: Array, epochs: int, shuffler: np.random.Generator | None
) -> Iterator[Stretch]:
    (n, columns), mistakes, largest = signs.shape, 0, largest_size(design)
    size = min(MOST_VISITS // columns, rows_for(theta.size))
    for epoch in range(epochs):
        order, earlier = np.arange(n) if shuffler is None else shuffler.permutation(n), mistakes
        for first in range(0, n, size):
            checkpoint()
            points = order[first : first + size]
            rows = slice(first, first + size) if shuffler is None else points
            x, y, after = design[rows], signs[rows], theta.copy()
            # A margin closer to 0 than this is computed again exactly as the plain rule computes it.
            doubt = 1e-15 * len(theta) ** 2 * largest * (largest_size(theta) + len(x) * largest)
            wrong = np.array([one_pass(x * y[:, at, None], after[:, at], doubt) for at in range(columns)])
            if found := np.count_nonzero(wrong.any(axis=0)):
                yield Stretch(theta, epoch * n + first, mistakes, points, wrong)
            theta, mistakes = after, mistakes + int(found)
        if mistakes == earlier:
            return


def one_pass(signed: Array, theta: Array, doubt: float) -> Array:
    """Visit the rows y x, change θ in place, and tell which of them were mistakes."""
    (n, size), below = signed.shape, -doubt
    wrong = bytearray(n + LOOK_AHEAD)
    if size <= 3:  # plain numbers are quickest
        u, v, w = [*theta.tolist(), 0.0][:3]
        for i, a, b, c in zip(count(), *[*(column.data for column in signed.T), repeat(0.0)][:3]):
            margin = a * u + b * v + c * w
            if margin <= doubt and (margin < below or signed[i].copy() @ (u, v, w)[:size] <= 0):
                u, v, w = u + a, v + b, w + c
                wrong[i] = 1
        theta[:] = (u, v, w)[:size]
        return np.frombuffer(wrong, bool, n)

    rows, weights, margins = np.zeros((n + LOOK_AHEAD, size)), theta.copy(), np.empty(LOOK_AHEAD)
    rows[:n] = signed  # the rows of zeros after them change nothing
    i, numbers = 0, margins.data  # the same memory, read as plain numbers
    while i < n:
        rows[i : i + LOOK_AHEAD].dot(weights, margins)
        for margin in numbers:
            i += 1
            if margin <= doubt and (margin < below or rows[i - 1] @ weights <= 0):
                weights += rows[i - 1]
                wrong[i - 1] = 1
                break
    theta[:] = weights
    return np.frombuffer(wrong, bool, n)


def mistakes_by_rule(
    design: Array, signs: Array, theta: Array, epochs: int, shuffler: np.random.Generator | None
) -> Iterator[Mistake]:
    """The same as `mistakes_made`, by calling `perceptron` for each class, and for each new order."""
    (n, classes), numbers = signs.shape, count(1)

    def updates(order: Array, column: int, epoch: int) -> Iterator[tuple[int, int, Array]]:
        previous, passes = -1, epochs if shuffler is None else 1
        for i, weights in perceptron(design[order], signs[order, column], theta[:, column].copy(), passes):
            epoch, previous = epoch + 1 if i <= previous else epoch, i
            yield epoch * n + i, column, weights

    for epoch in range(1 if shuffler is None else epochs):
        order, start = np.arange(n) if shuffler is None else shuffler.permutation(n), theta
        merged = merge(*(updates(order, column, epoch) for column in range(classes)))
        # With one class, each update is a step. Grouping would run the rule one update too far.
        visits = groupby(merged, lambda u: u[0]) if classes > 1 else ((u[0], [u]) for u in merged)
        for visit, changes in visits:
            before, theta = theta, theta.copy()
            for _, column, weights in changes:
                theta[:, column] = weights
            yield Mistake(next(numbers), visit, int(order[visit % n]), before, theta)
        if theta is start:
            return


class Perceptron(FeatureSettings):
    """Visit the points in order; whenever y(θ·x + θ₀) ≤ 0, add yx to θ and y to θ₀.

    The loss is the number of points with y(θ·x + θ₀) ≤ 0. With more than two classes there is one
    perceptron per class, against the rest.

    design: (n, p + 1), the features and a 1. signs: (n, m), ±1. theta: (p + 1, m), θ₀ last.
    """

    key = "perceptron"
    title = "Perceptron"
    family = "Linear"
    summary = "Moves a line towards each point that it gets wrong, until it makes no mistakes."
    main_settings = ("variant", "features", "formulas", "degree", "offset")
    loss_name = "Points on or over the line"
    rule = (perceptron,)
    fast_form = FastForm(
        runs=(mistakes_made, stretches_with_mistakes, one_pass),
        replaces=(perceptron,),
        reason="It finds the mistakes among many points first, and makes their steps afterwards. With more "
        "than two features, it checks several points at a time.",
    )

    offset: bool = setting(
        True, "Offset θ₀", "Without an offset a straight boundary passes through the origin."
    )
    variant: Literal["plain", "averaged", "pocket"] = setting(
        "plain",
        "Variant",
        "Predict with the latest weights, their average over all visits, or the best so far.",
    )
    shuffle: bool = setting(False, "Shuffle", "Visit the points in a new random order in each epoch.")
    epochs: int = setting(
        100,
        "Epochs",
        "The maximum number of passes over the data.",
        ge=1,
        le=MAX_COUNT,
        slider=(1, 10_000),
        log=True,
    )

    @property
    def keeps_origin(self) -> bool:
        return not self.offset

    def steps(self, data: Data, start: Step | None) -> Steps:
        objective = self._objective(data)

        def count_wrong(vector: Array) -> float:
            return losses.mistakes(objective.design @ vector.reshape(objective.shape), objective.targets)[0]

        def step(theta: Array, epoch: int, explain: "partial[Explanation]", skipped: int = 0) -> Step:
            vector = theta.ravel()
            model = objective.model(vector)
            return Step(
                model, lambda: Loss(count_wrong(vector)), explain, epoch, surface=count_wrong, skipped=skipped
            )

        adopted = None if start is None else objective.adopt(start.model)
        theta = (objective.initial if adopted is None else adopted).reshape(objective.shape)
        yield step(theta, 0, partial(Explanation, _weights(theta, "")))

        run = objective.design, objective.targets, theta, self.epochs, self.rng() if self.shuffle else None
        needs_every = is_watched() or self.variant != "plain"
        mistakes = mistakes_by_rule(*run) if runs_user_code() else mistakes_made(*run, needs_every)
        shown = 0
        for _, (mistake, kept) in updates_to_show(
            self._with_kept_weights(mistakes, theta, data.n, count_wrong)
        ):
            explain = partial(self._explanation, objective, mistake, kept)
            yield step(kept, mistake.visit // data.n + 1, explain, mistake.number - shown - 1)
            theta, shown = mistake.after, mistake.number

        if count_wrong(theta) == 0:
            return Outcome("converged", "A whole pass over the points makes no mistake.")
        return Outcome(
            "stopped", f"It still makes mistakes after {self.epochs:,} epochs; perhaps no line fits."
        )

    def _with_kept_weights(
        self, mistakes: Iterator[Mistake], kept: Array, n: int, count_wrong: Callable[[Array], float]
    ) -> Iterator[tuple[Mistake, Array]]:
        """Each mistake, and the weights with which this variant predicts after it."""
        if self.variant == "plain":
            yield from ((mistake, mistake.after) for mistake in mistakes)
        elif self.variant == "averaged":
            summed = None
            for mistake, following in pairwise(chain(mistakes, [None])):
                assert mistake is not None
                # These weights last until the next mistake, or to the end of the last epoch.
                until = self.epochs * n if following is None else following.visit
                summed = mistake.before * mistake.visit if summed is None else summed
                summed = summed + mistake.after * (until - mistake.visit)
                yield mistake, summed / until
        else:
            fewest = count_wrong(kept)
            for mistake in mistakes:
                if (wrong := count_wrong(mistake.after)) < fewest:
                    kept, fewest = mistake.after, wrong
                yield mistake, kept

    def _objective(self, data: Data) -> LinearObjective:
        return LinearObjective(
            data, self.feature_map(data.X), losses.mistakes, data.signs, offset=self.offset
        )

    def _explanation(self, objective: LinearObjective, mistake: Mistake, kept: Array) -> Explanation:
        x, y = objective.design[mistake.point], objective.targets[mistake.point]
        facts = {
            "mistakes so far": mistake.number,
            "x" if self.features == "none" else "φ(x)": x[:-1],
            "y": y.squeeze(),
            **_weights(mistake.before, " before"),
            "y(θ·x + θ₀)": (y * (x @ mistake.before)).squeeze(),
            **_weights(mistake.after, " after"),
            **({} if self.variant == "plain" else _weights(kept, f" {self.variant}")),
        }
        return Explanation(facts, objective.data.places([mistake.point]))

    def closing_note(self, data: Data, step: Step) -> str:
        stopped = step.outcome is not None and step.outcome.status == "stopped"
        fault = scale_fault(data.X) if stopped and not self.standardize else ""
        return fault and f"{fault}, which can slow the perceptron greatly: switch Standardise on."

    def guarantee(self, data: Data) -> dict[str, object]:
        objective = self._objective(data)
        return mistake_bound(objective.design, objective.targets)

    def equations(self) -> dict[str, str]:
        update = r"\theta \leftarrow \theta + y\,x" + (
            r",\quad \theta_0 \leftarrow \theta_0 + y" if self.offset else ""
        )
        return {
            "A mistake": r"y\,(\theta \cdot x + \theta_0) \le 0",
            "Update": update,
            "Bound": r"\text{mistakes} \le (R/\gamma)^2",
        }


def _weights(theta: Array, suffix: str) -> dict[str, Array]:
    columns = theta[:, 0] if theta.shape[1] == 1 else theta
    return {f"θ{suffix}": columns[:-1].T, f"θ₀{suffix}": columns[-1]}
