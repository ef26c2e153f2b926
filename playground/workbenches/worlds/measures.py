"""The numbers that say how well a model does in a world, and the curves of an agent's episodes."""

from dataclasses import replace
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.step import Step
from algorithms.reinforcement.acting import Acting, Learned
from algorithms.reinforcement.journeys import best_exit_chance, mean_moves
from algorithms.reinforcement.learner import WorldLearner
from algorithms.reinforcement.policy_evaluation import PolicyEvaluation
from playground.workbench.measures import STEP_COUNT, Measure, loss_measure
from playground.workbench.painter import Curve
from playground.workbenches.worlds.pictures.layout import NEGLIGIBLE

SMOOTHED_OVER = 25  # episodes, or a fortieth of them if that is more
MOST_DRAWN = 2000


def _return(step: Step[Any]) -> float | None:
    return step.model.record.recent_return if isinstance(step.model, Learned) else None


def _episodes(step: Step[Any]) -> float | None:
    return step.model.record.finished if isinstance(step.model, Learned) else None


def _moves(step: Step[Any]) -> float | None:
    return step.model.record.moves if isinstance(step.model, Learned) else None


START = Measure(
    "start_value",
    "Estimate",
    "The model's estimate of the value of the start cell.",
    lambda step: step.model.start_value,
    headline="Estimate",
    negligible=NEGLIGIBLE,
)
POLICY = Measure(
    "policy_value",
    "Greedy policy",
    "What the actions that look best really earn from the start, worked out exactly in the true world.",
    lambda step: step.model.policy_value,
    headline="Policy",
    negligible=NEGLIGIBLE,
)
OPTIMAL = Measure(
    "optimal_value",
    "Best possible",
    "The most that any policy earns from the start.",
    lambda step: step.model.optimal_value,
    headline="Best",
    negligible=NEGLIGIBLE,
)
RETURN = Measure(
    "return",
    "Recent return",
    "The mean discounted return of the last 100 episodes, or of the later half if that is fewer. "
    "It includes the random actions.",
    _return,
    headline="Return",
    negligible=NEGLIGIBLE,
    optional=True,
)
OTHERS = (
    Measure(
        "best_exit",
        "Reaches the best exit",
        "The chance that the greedy policy ends at an exit with the highest payoff.",
        lambda step: best_exit_chance(step.model),
        is_share=True,
    ),
    Measure(
        "path_length",
        "Moves to an exit",
        "How many moves the greedy policy takes to reach an exit or the horizon, on average.",
        lambda step: mean_moves(step.model),
    ),
    Measure("episodes", "Episodes", "The episodes that the agent has finished.", _episodes),
    Measure("moves", "Moves made", "The moves that the agent has made in all its episodes.", _moves),
    STEP_COUNT,
)


def measures_for(learner: WorldLearner) -> tuple[Measure, ...]:
    """Every learner has the same measures, but those that matter most for it come first."""
    if isinstance(learner, Acting):
        first = POLICY, RETURN, OPTIMAL, START
    elif isinstance(learner, PolicyEvaluation):
        first = START, replace(POLICY, title="After improving"), OPTIMAL, RETURN
    else:
        first = START, POLICY, OPTIMAL, RETURN
    return *first, *OTHERS, loss_measure(learner, headline=False)


def episode_curves(model: Learned) -> tuple[Curve, ...]:
    episodes = model.record.episodes
    returns, count = episodes["return"], len(episodes)
    numbers, window = np.arange(1, count + 1), max(SMOOTHED_OVER, count // 40)
    sums, firsts = np.append(0, returns.cumsum()), np.maximum(numbers - window, 0)
    means = (sums[1:] - sums[firsts]) / (numbers - firsts)
    # The first episodes may be a hundred times worse than the rest, which would flatten the rest to a line.
    floor = min(4 * float(means[count // 4 :].min()), 0.0) if count > 4 * SMOOTHED_OVER else -np.inf
    return (
        Curve("Mean return", "Mean return", "episode", *_thinned(numbers, means), floor=floor or -np.inf),
        _greedy_curve(numbers, episodes["greedy"], model.optimal_value),
        Curve("Return of each episode", "Return of each episode", "episode", *_thinned(numbers, returns)),
        Curve(
            "Moves in each episode", "Moves in each episode", "episode", *_thinned(numbers, episodes["moves"])
        ),
    )


def _greedy_curve(numbers: Array, values: Array, best: float) -> Curve:
    """The greedy policy is evaluated only after some episodes. A value that is not finite leaves a gap."""
    valued = ~np.isnan(values)
    shown = np.where(np.isfinite(values), values, np.nan)[valued]
    floor = best - 4 * abs(best) if best and (shown > best - 4 * abs(best)).any() else -np.inf
    return Curve(
        "Value of the greedy policy",
        "Value of the greedy policy",
        "episode",
        numbers[valued],
        shown,
        floor=floor,
    )


def _thinned(xs: Array, values: Array) -> tuple[Array, Array]:
    """If there are more points than can be seen, keep the lowest and the highest of each stretch."""
    if len(xs) <= MOST_DRAWN:
        return xs, values.astype(float)
    size = -(-2 * len(xs) // MOST_DRAWN)
    stretches = np.pad(values, (0, -len(xs) % size), mode="edge").reshape(-1, size)
    rows = np.arange(0, len(xs), size) + np.array([stretches.argmin(axis=1), stretches.argmax(axis=1)])
    rows = np.unique(rows)
    return xs[rows], values[rows].astype(float)
