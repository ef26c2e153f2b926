"""The descent loop."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, Rows
from algorithms.core.interruption import checkpoint
from algorithms.core.skipping import is_watched
from algorithms.core.step import Explanation, M, Outcome, Step, Steps
from algorithms.descent.objective import Objective
from algorithms.descent.optimisers import OPTIMISERS, Memory
from algorithms.descent.settings import Descent


def descend_one_epoch(
    theta: Array,
    memory: Memory,
    t: int,
    batches: Iterable[Rows],
    gradient: Callable[[Array, Rows], tuple[float, Array]],
    optimiser: Callable[[Array, Array, Memory, int, float], tuple[Array, Memory]],
    eta: Callable[[int], float],
) -> Iterator["Update"]:
    """For each batch, step against the gradient g of its mean loss plus the penalty.

    theta, g: (weights,). t counts the updates. Plain descent takes θ − ηg; the other
    optimisers mix g with their `memory` of earlier gradients.
    """
    for batch in batches:
        t += 1
        loss, g = gradient(theta, batch)
        before = theta
        theta, memory = optimiser(theta, g, memory, t, eta(t))
        yield batch, t, loss, g, memory, before, theta


Update = tuple[Rows, int, float, Array, Memory, Array, Array]
Explain = Callable[[], Explanation]


BLOW_UP = 1e6  # a loss this many times the initial loss means divergence
STABLE_EPOCHS = 5  # the loss must stay within the tolerance for this long
HUGE_SQUARED_NORM = 1e12  # with weights this large, the loss may no longer be a finite number


class Progress(NamedTuple):
    """What a descent needs in order to resume, apart from the weights."""

    optimizer: str
    memory: Memory
    updates: int
    first_loss: float


def descend(
    settings: Descent,
    objective: Objective[M],
    start: Step[Any] | None,
    rows: Array | None = None,
    every_step: bool = False,
) -> Steps[M]:
    """Minimise the objective by one update per batch of `rows` (all points by default).

    If nobody watches, only the last update of each epoch gives a step, unless `every_step` is set.
    """
    theta, progress, epochs_done = _starting_point(settings, objective, start)
    _, memory, t, first_loss = progress
    n = objective.n if rows is None else len(rows)
    ceiling = BLOW_UP * max(abs(first_loss) or 1.0, 0.0 if start is None else objective.rough_value(theta))
    recent_losses: deque[float] = deque(maxlen=STABLE_EPOCHS)
    rng = settings.rng(1, t)
    gradient, optimiser = _gradient_and_optimiser(settings, objective, rng)
    eta = settings.step_sizes(t, settings.epochs * math.ceil(n / settings.batch_size))

    def step(
        model: Any, theta: Array, progress: Progress, epoch: int, explain: Explain, skipped: int
    ) -> Step[M]:
        measure = partial(objective.measure, model, theta)
        return Step(model, measure, explain, epoch, surface=objective.value, state=progress, skipped=skipped)

    def step_after(update: Update, model: Any, epoch: int, skipped: int) -> Step[M]:
        _, t, _, _, memory, _, theta = update
        explain = partial(_explanation, settings, objective, eta, update)
        return step(
            model, theta, Progress(settings.optimizer, memory, t, first_loss), epoch, explain, skipped
        )

    first = step(objective.model(theta), theta, progress, epochs_done, partial(Explanation, {"θ": theta}), 0)
    yield replace(first, restarted=start is not None and theta is objective.initial)
    every_step = every_step or is_watched()
    for epoch in range(epochs_done + 1, epochs_done + settings.epochs + 1):
        summed_loss, has_diverged, unshown = 0.0, False, 0
        batches = objective.batches(rows, settings.batch_size, rng)
        for update in descend_one_epoch(theta, memory, t, batches, gradient, optimiser, eta):
            batch, t, loss, _, memory, before, theta = update
            summed_loss += loss * (n if isinstance(batch, slice) else len(batch))
            if has_diverged := (not loss <= ceiling and not objective.rough_value(before) <= ceiling) or (
                not theta.dot(theta) < HUGE_SQUARED_NORM and not math.isfinite(objective.rough_value(theta))
            ):
                break
            latest = update, objective.model(theta)
            if every_step:
                yield step_after(*latest, epoch, 0)
            else:
                unshown += 1
                checkpoint()
        if unshown:
            yield step_after(*latest, epoch, unshown - 1)
        if has_diverged:
            return _diverged(settings)

        # The batch losses estimate the epoch's loss, which saves another pass over the points.
        recent_losses.append(summed_loss / n + objective.penalty.value(theta))
        if not recent_losses[-1] <= ceiling and not objective.rough_value(theta) <= ceiling:
            return _diverged(settings)
        change = max(recent_losses) - min(recent_losses)
        calm = settings.tolerance * max(abs(recent_losses[-1]), 1e-12 * first_loss, 1e-300)
        if len(recent_losses) == STABLE_EPOCHS and change < calm:
            return Outcome("converged", "The loss has stopped changing.")
    return (
        out_of_epochs(settings.epochs, epochs_done)
        if objective.rough_value(theta) <= ceiling
        else _diverged(settings)
    )


def out_of_epochs(epochs: int, earlier: int = 0) -> Outcome:
    if earlier:
        return Outcome(
            "stopped",
            f"It trained for another {epochs:,} epochs." if epochs > 1 else "It trained for one more epoch.",
        )
    return Outcome(
        "stopped", "It trained for one epoch." if epochs == 1 else f"It trained for all {epochs:,} epochs."
    )


def _gradient_and_optimiser(
    settings: Descent, objective: Objective[M], rng: np.random.Generator
) -> tuple[Any, Any]:
    """The gradient and the optimiser that these settings choose."""
    chosen = OPTIMISERS[settings.optimizer]
    scale = objective.term_scale if settings.balanced else None

    # Balancing is descent on θ / scale, so both the gradient and the step are multiplied by the scale.
    def gradient(theta: Array, batch: Rows) -> tuple[float, Array]:
        loss, g = objective.gradient(theta, batch, rng)
        return loss, g if scale is None else g * scale

    def optimiser(theta: Array, g: Array, memory: Memory, t: int, eta: float) -> tuple[Array, Memory]:
        if scale is None:
            return chosen.update(theta, g, memory, t, eta, settings)
        direction, memory = chosen.direction(g, memory, t, settings)
        return theta - eta * (direction * scale), memory

    return gradient, optimiser


def _starting_point(
    settings: Descent, objective: Objective[M], start: Step[Any] | None
) -> tuple[Array, Progress, int]:
    zeros = np.zeros_like(objective.initial)
    fresh = Progress(settings.optimizer, (zeros, zeros), 0, objective.rough_value(objective.initial))
    theta = None if start is None else objective.adopt(start.model)
    if start is None or theta is None or not math.isfinite(objective.rough_value(theta)):
        return objective.initial, fresh, 0
    same_optimiser = isinstance(start.state, Progress) and start.state.optimizer == settings.optimizer
    return theta, start.state._replace(first_loss=fresh.first_loss) if same_optimiser else fresh, start.epoch


def _diverged(settings: Descent) -> Outcome:
    return Outcome("diverged", settings.divergence_advice())


def _explanation(
    settings: Descent, objective: Objective[M], eta: Callable[[int], float], update: Update
) -> Explanation:
    batch, t, loss, gradient, memory, before, after = update
    points = objective.places(batch)
    count = objective.n if isinstance(batch, slice) else len(batch)
    names = OPTIMISERS[settings.optimizer].memory_names
    facts = {
        "t": t,
        f"{objective.examples} in the batch": count,
        "mean loss on the batch": loss,
        "η": eta(t),
        **{name: value for name, value in (("λ", settings.l2), ("λ₁", settings.l1)) if value},
        "θ before": before,
        **({"s": objective.term_scale} if settings.balanced else {}),
        "g": gradient,
        **{name: values for name, values in zip(names, memory, strict=True) if name},
        "θ after": after,
    }
    return Explanation(facts, None if count == objective.n > 1 else points)
