"""Reptile: learn initial weights from which a few steps on a few points are enough to fit a new task."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, in_chunks
from algorithms.core.capabilities import Curve, Profile
from algorithms.core.data import Data
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Model
from algorithms.core.settings import setting
from algorithms.core.step import Explanation, Loss, Outcome, Step, Steps
from algorithms.core.tabular import TabularLearner
from algorithms.network import many
from algorithms.network.backpropagation import backward, forward


def reptile(start: Array, X: Array, y: Array, eta: float, steps: int, epsilon: float) -> Array:
    """Update the initial weights: adapt a copy to each task, then move towards the mean of the copies.

    start: (1, weights). X: (tasks, n, d). y: (tasks, n, 1).
    """
    *_, adapted = adapt(start, X, y, eta, steps)
    return np.asarray(start + epsilon * (adapted.mean(axis=0) - start))


def adapt(theta: Array, X: Array, y: Array, eta: float, steps: int) -> Iterator[Array]:
    """Plain gradient descent on each task's squared error. Yields θ, (tasks, weights), initial θ first."""
    yield theta
    for _ in range(steps):
        theta = theta - eta * many.gradient(theta, X, y)
        yield theta


SPAN, HEIGHTS = 5.0, (1.0, 4.0)  # of the practice curves
# updates per round, tasks per update, and points and steps per task
UPDATES, TASKS, POINTS, STEPS = 20, 4, 10, 10
TEST_TASKS, TEST_POINTS = 16, 5
MOST_POINTS = 1_000  # with more points, it adapts to a random sample
# Standardised points are stretched by these, to cover the practice curves.
INPUT_STRETCH, TARGET_STRETCH = 2.6, 2.0


class Waves(NamedTuple):
    """Sine curves h sin(w·x + φ). heights, phases: (tasks, 1, 1). slopes w: (tasks, d, 1)."""

    heights: Array
    slopes: Array
    phases: Array

    @classmethod
    def drawn(cls, tasks: int, d: int, frequency: float, rng: np.random.Generator) -> "Waves":
        directions = rng.normal(size=(tasks, d, 1))
        slopes = frequency * directions / np.linalg.norm(directions, axis=1, keepdims=True)
        return cls(rng.uniform(*HEIGHTS, (tasks, 1, 1)), slopes, rng.uniform(0, 2 * np.pi, (tasks, 1, 1)))

    def at(self, X: Array) -> Array:
        return np.asarray(self.heights * np.sin(X @ self.slopes + self.phases))

    def points(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        X = rng.uniform(-SPAN, SPAN, (len(self.slopes), n, self.slopes.shape[1]))
        return X, self.at(X)


class Practice(NamedTuple):
    """The settings that determine the learned initial weights. They do not depend on the user's points."""

    d: int
    rounds: int
    frequency: float
    eta: float
    epsilon: float
    seed: int

    def start(self, done: int) -> Array:
        """The initial weights after this many rounds. They are cached, so an edit repeats only the
        adapting.
        """
        known = _known_starts(self)
        for number in range(len(known), done + 1):
            known[number] = self._round(known[number - 1], number)
        return known[done]

    def outer_step(self, number: int) -> float:
        return self.epsilon * (1 - (number - 1) / self.rounds)

    def _round(self, start: Array, number: int) -> Array:
        rng, start = np.random.default_rng([self.seed, number]), start.astype(np.float32)  # for speed
        for _ in range(UPDATES):
            checkpoint()
            points = Waves.drawn(TASKS, self.d, self.frequency, rng).points(POINTS, rng)
            X, y = (part.astype(np.float32) for part in points)
            start = reptile(start, X, y, self.eta, STEPS, self.outer_step(number))
        return start.astype(float)

    def error_on_new_curves(self, start: Array) -> float:
        """The mean squared error along whole unseen curves, after adapting to five points of each."""
        rng = np.random.default_rng([self.seed, 0, 1])
        waves = Waves.drawn(TEST_TASKS, self.d, self.frequency, rng)
        *_, adapted = adapt(start, *waves.points(TEST_POINTS, rng), self.eta, STEPS)
        X, y = waves.points(30, rng)
        return float(np.mean((many.outputs(adapted, X) - y) ** 2))


@lru_cache(maxsize=6)
def _known_starts(practice: Practice) -> dict[int, Array]:
    return {0: many.random_weights(practice.d, np.random.default_rng(practice.seed))}


@dataclass(frozen=True, eq=False)
class Adapted(Model):
    """The initial weights after `rounds` of practice, and the steps taken since on the user's points."""

    practice: Practice
    stretch: tuple[float, float]  # of inputs and targets
    rounds: int
    path: tuple[Array, ...]  # θ after each step, beginning with the initial weights
    rival_path: tuple[Array, ...] = ()  # the same steps, from random initial weights
    errors: tuple[tuple[float, float], ...] = ()  # of both paths, on the user's points, after each step

    def outputs(self, Z: Array) -> Array:
        return self.outputs_of(self.path[-1], Z)

    def outputs_of(self, theta: Array, Z: Array) -> Array:
        return np.asarray(many.outputs(theta, self.stretch[0] * Z[None])[0] / self.stretch[1])

    def _curve(self, theta: Array, X: Array) -> Array:
        return self.context.target.undo(self.outputs_of(theta, self.standardised(X))[:, 0])

    def adaptation_curves(self, X: Array) -> tuple[list[Array], Array | None]:
        earlier = self.path[:-1][:: 1 + len(self.path) // 12]
        rival = self._curve(self.rival_path[-1], X) if self.rival_path else None
        return [self._curve(theta, X) for theta in earlier], rival

    def practice_task(self, X: Array) -> tuple[Array, Array, Array] | None:
        if self.rival_path or not self.rounds:
            return None
        rng, (across, up) = np.random.default_rng([self.practice.seed, self.rounds, 2]), self.stretch
        wave = Waves.drawn(1, self.practice.d, self.practice.frequency, rng)
        inputs, y = wave.points(POINTS, rng)
        *_, adapted = adapt(self.path[0], inputs, y, self.practice.eta, STEPS)
        undo = self.context.target.undo
        points = np.column_stack([self.context.inputs.undo(inputs[0] / across), undo(y[0] / up)])
        return undo(wave.at(across * self.standardised(X))[0, :, 0] / up), points, self._curve(adapted, X)

    def loss_on(self, X: Array, y: Array) -> float | None:
        return float(np.mean(((self.predict(X) - y) / self.context.target.scale) ** 2))

    def profiles(self) -> list[Profile]:
        rounds = np.unique(np.linspace(0, self.rounds, 13).astype(int))
        errors = np.array(
            [self.practice.error_on_new_curves(self.practice.start(r)) for r in rounds.tolist()]
        )
        found = [
            Profile("Error on new curves, from 5 points", "round", (Curve("", rounds, errors),), self.rounds)
        ]
        if self.errors:
            steps, (own, rival) = np.arange(len(self.errors)), np.array(self.errors).T
            curves = Curve("learned start", steps, own), Curve("random start", steps, rival, "prior")
            found.insert(0, Profile("Error on your points", "step", curves))
        return found

    def parameters(self) -> dict[str, Any]:
        found = {"rounds": self.rounds, "adapting_steps": len(self.path) - 1}
        return found | ({"random_start_loss": self.errors[-1][1]} if self.errors else {})


class Reptile(TabularLearner):
    """Practise on many sine curves of one frequency, then adapt to the user's points.

    The loss is the mean squared error on those points. `standardize` rescales the target too.
    """

    key = "reptile"
    depends_on_rounding = True
    title = "Learning to learn (Reptile)"
    family = "Neural network"
    task = "regression"
    summary = "Practises on many sine curves, until a few points are enough for a new one."
    main_settings = ("rounds", "adapting_steps", "frequency")
    loss_name = "Squared error"
    scales_target = True
    rule = (reptile, adapt, many.gradient, forward, backward)

    rounds: int = setting(
        50,
        "Practice rounds",
        f"Each round practises on {UPDATES * TASKS} new sine curves, of any phase and of height 1 to 4.",
        ge=0,
        le=2_000,
        slider=(0, 200),
    )
    adapting_steps: int = setting(
        10,
        "Adapting steps",
        "Steps of gradient descent on your points.",
        ge=0,
        le=1_000,
        slider=(0, 50),
    )
    frequency: float = setting(
        0.7, "Frequency ω", "The practice curves are h sin(ωx + φ).", gt=0, le=100, slider=(0.2, 2)
    )
    learning_rate: float = setting(
        0.02,
        "Learning rate η",
        "The size of a step on one curve's points.",
        gt=0,
        le=1,
        slider=(0.002, 0.05),
        log=True,
    )
    outer_rate: float = setting(
        0.6,
        "Outer step ε",
        "The fraction by which the initial weights move towards the adapted weights. It falls to 0 over "
        "the rounds.",
        gt=0,
        le=2,
        slider=(0.05, 1),
    )

    def steps(self, data: Data, start: Step | None) -> Steps:
        practice = Practice(
            data.d, self.rounds, self.frequency, self.learning_rate, self.outer_rate, self.seed
        )
        stretch = (INPUT_STRETCH, TARGET_STRETCH) if self.standardize else (1.0, 1.0)
        for done in range(self.rounds + 1):
            model = Adapted(data.context, practice, stretch, done, (practice.start(done),))
            yield Step(model, partial(_measure, model, data), partial(_practice_explanation, model))

        rows = self.rng(3).permutation(data.n)[:MOST_POINTS]
        Z, y = data.X[rows], data.targets[rows]
        task = stretch[0] * Z[None], stretch[1] * y[None], self.learning_rate, self.adapting_steps
        model = replace(model, path=())
        for own, rival in zip(
            adapt(practice.start(self.rounds), *task), adapt(practice.start(0), *task), strict=True
        ):
            errors = tuple(float(np.mean((model.outputs_of(theta, Z) - y) ** 2)) for theta in (own, rival))
            model = replace(model, path=(*model.path, own), rival_path=(*model.rival_path, rival))
            model = replace(model, errors=(*model.errors, (errors[0], errors[1])))
            explain = partial(_adapting_explanation, model, len(rows))
            yield Step(model, partial(_measure, model, data), explain, begins_phase=len(model.path) == 1)
        return Outcome("converged", f"The last {self.adapting_steps:,} steps were on your points.")

    def closing_note(self, data: Data, step: Step) -> str:
        if self.standardize or (np.abs(data.X).max() < 2 * SPAN and np.abs(data.y).mean() < 2 * HEIGHTS[1]):
            return ""
        return (
            "These points lie far outside the practice curves, which keep within ±5. Switch Standardise on."
        )

    def equations(self) -> dict[str, str]:
        return {
            "A task": r"y = h \sin(\omega x + \phi), \text{ with random } h, \phi",
            "Adapt, from the start θ = s": r"\theta \leftarrow \theta - \eta\, \nabla_\theta "
            r"\frac{1}{n}\sum_i (f(x_i) - y_i)^2",
            "Move the start": r"s \leftarrow s + \epsilon\, (\text{mean adapted } \theta - s)",
        }


def _measure(model: Adapted, data: Data) -> Loss:
    return Loss(float(np.mean((in_chunks(model.outputs, data.X, model.rows_at_once) - data.targets) ** 2)))


def _practice_explanation(model: Adapted) -> Explanation:
    practice, start = model.practice, model.path[0]
    facts: dict[str, object] = {"this step": "practise" if model.rounds else "a random start"}
    if model.rounds:
        facts["curves so far"] = model.rounds * UPDATES * TASKS
        facts["ε"] = practice.outer_step(model.rounds)
        facts["the start moved by"] = np.linalg.norm(start - practice.start(model.rounds - 1))
    return Explanation(facts | {"error on new curves, from 5 points": practice.error_on_new_curves(start)})


def _adapting_explanation(model: Adapted, points: int) -> Explanation:
    facts: dict[str, object] = {"this step": "adapt to your points", "points": points}
    facts |= {"steps on them": len(model.path) - 1, "η": model.practice.eta}
    if len(model.path) > 1:
        facts["θ moved by"] = np.linalg.norm(model.path[-1] - model.path[-2])
        facts["error before"] = model.errors[-2][0]
    return Explanation(facts | {"error now": model.errors[-1][0], "from a random start": model.errors[-1][1]})
