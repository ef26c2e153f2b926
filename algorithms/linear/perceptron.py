"""The perceptron."""

from collections.abc import Iterator
from functools import partial
from heapq import merge
from itertools import chain, groupby, pairwise, repeat
from typing import Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.data import Data
from algorithms.core.editable import Indices, editable, runs_user_code
from algorithms.core.learner import FastForm
from algorithms.core.settings import MAX_COUNT, setting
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


LOOK_AHEAD = 128  # points checked at once in the search for the next mistake


class Mistake(NamedTuple):
    visit: int  # how many visits to points came before this one
    point: int
    before: Array
    after: Array


def mistakes_made(
    design: Array, signs: Array, theta: Array, epochs: int, shuffler: np.random.Generator | None
) -> Iterator[Mistake]:
    """The same rule as `perceptron`, but for all classes at once, and checking many points at a time."""
    n = len(design)
    for epoch in range(epochs):
        order = np.arange(n) if shuffler is None else shuffler.permutation(n)
        x, y = (design, signs) if shuffler is None else (design[order], signs[order])
        position, clean = 0, True
        while position < n:
            ahead = slice(position, position + LOOK_AHEAD)
            wrong = y[ahead] * (x[ahead] @ theta) <= 0
            first = int(wrong.argmax()) // y.shape[1]
            if not wrong[first].any():
                position += LOOK_AHEAD
                continue
            i = position + first
            before, theta = theta, theta + x[i, :, None] * (y[i] * wrong[first])
            yield Mistake(epoch * n + i, int(order[i]), before, theta)
            position, clean = i + 1, False
        if clean:
            return


def mistakes_by_rule(
    design: Array, signs: Array, theta: Array, epochs: int, shuffler: np.random.Generator | None
) -> Iterator[Mistake]:
    """The same as `mistakes_made`, by calling `perceptron` for each class, and for each new order."""
    n, classes = signs.shape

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
            yield Mistake(visit, int(order[visit % n]), before, theta)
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
        runs=(mistakes_made,),
        replaces=(perceptron,),
        reason="It checks many points at a time in its search for the next mistake, for all classes "
        "together.",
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

        def step(theta: Array, epoch: int, explain: "partial[Explanation]") -> Step:
            vector = theta.ravel()
            model = objective.model(vector)
            return Step(model, lambda: Loss(count_wrong(vector)), explain, epoch, surface=count_wrong)

        adopted = None if start is None else objective.adopt(start.model)
        theta = (objective.initial if adopted is None else adopted).reshape(objective.shape)
        yield step(theta, 0, partial(Explanation, _weights(theta, "")))

        kept, fewest, summed = theta, count_wrong(theta), None
        shuffler = self.rng() if self.shuffle else None
        find_mistakes = mistakes_by_rule if runs_user_code() else mistakes_made
        mistakes = find_mistakes(objective.design, objective.targets, theta, self.epochs, shuffler)
        looks_ahead = self.variant == "averaged"
        pairs = pairwise(chain(mistakes, [None])) if looks_ahead else zip(mistakes, repeat(None))
        for count, (mistake, following) in enumerate(pairs, 1):
            assert mistake is not None
            theta = mistake.after
            if self.variant == "plain":
                kept = theta
            elif self.variant == "averaged":
                # These weights last until the next mistake, or to the end of the last epoch.
                until = self.epochs * data.n if following is None else following.visit
                summed = mistake.before * mistake.visit if summed is None else summed
                summed = summed + theta * (until - mistake.visit)
                kept = summed / until
            elif (wrong := count_wrong(theta)) < fewest:
                kept, fewest = theta, wrong
            yield step(
                kept, mistake.visit // data.n + 1, partial(self._explanation, objective, mistake, count, kept)
            )

        if count_wrong(theta) == 0:
            return Outcome("converged", "A whole pass over the points makes no mistake.")
        return Outcome(
            "stopped", f"It still makes mistakes after {self.epochs:,} epochs; perhaps no line fits."
        )

    def _objective(self, data: Data) -> LinearObjective:
        return LinearObjective(
            data, self.feature_map(data.X), losses.mistakes, data.signs, offset=self.offset
        )

    def _explanation(
        self, objective: LinearObjective, mistake: Mistake, count: int, kept: Array
    ) -> Explanation:
        x, y = objective.design[mistake.point], objective.targets[mistake.point]
        facts = {
            "mistakes so far": count,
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
