"""How an agent's exploration and learning rate change during a run, and the settings for that."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Literal

import numpy as np

from algorithms.core.settings import OrNone, as_optional, setting
from algorithms.reinforcement.acting import Acting
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.mdp import MDP

Schedule = Literal["constant", "linear", "exponential"]
Automatic = Annotated[float | None, OrNone]  # None lets the agent choose
Scheduled = Callable[[], float]  # gives the value for the agent's present episode
SCHEDULE_HELP = "Over the episodes it stays constant, falls linearly to 0, or falls exponentially to 1%."


def scheduled(first: float, schedule: Schedule, agent: Agent) -> Scheduled:
    """A value that starts at `first`. A run that resumes goes through the schedule again."""

    def value() -> float:
        if schedule == "constant":
            return first
        return first * (1 - agent.progress if schedule == "linear" else float(0.01**agent.progress))

    return value


def schedule_formula(symbol: str, schedule: Schedule) -> dict[str, str]:
    if schedule == "constant":
        return {}
    factor = "(1 - k/K)" if schedule == "linear" else "0.01^{k/K}"
    name = {"alpha": "Learning rate", "epsilon": "Exploration"}[symbol]
    return {f"{name} after k of K episodes": rf"\{symbol} = \{symbol}_0 \cdot {factor}"}


def optimistic_value(mdp: MDP, discount: float) -> float:
    """What the world's largest reward could be worth: once if it ends the episode, or else at every move."""
    chances, successors, rewards = mdp.outcomes
    possible = (chances > 0) & mdp.live[:, None, None]
    final = np.append(mdp.ends, False)[successors]
    once, repeated = (float(rewards[possible & kind].max(initial=0.0)) for kind in (final, ~final))
    return max(once, repeated / (1 - min(discount, 0.99)))


def optimism_gained(before: MDP, after: MDP, discount: float) -> float:
    """What to add to learned values when a larger reward is painted, so that the agent explores again."""
    return max(optimistic_value(after, discount) - optimistic_value(before, discount), 0.0)


def is_given(values: dict[str, Any], name: str) -> bool:
    """Whether the user gave a number for a setting that can also be automatic."""
    return as_optional(values.get(name)) is not None


def auto_epsilon_setting(usual: float) -> Any:
    return setting(
        None,
        "Exploration ε",
        f"The chance of a random action. Auto starts at {usual:g} and falls, and also uses optimistic "
        "initial values.",
        unset="auto",
        ge=0,
        le=1,
        slider=(0, 1),
    )


class Exploring(Acting):
    """An ε-greedy agent with a table. An ε that the user gives stays constant by default."""

    usual_epsilon: ClassVar[float] = 0.2

    epsilon: Automatic = auto_epsilon_setting(usual_epsilon)
    epsilon_schedule: Schedule = setting("linear", "Schedule of ε", SCHEDULE_HELP)

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"epsilon_schedule": "constant" if is_given(values, "epsilon") else "linear"}

    def exploration(self, agent: Agent) -> Scheduled:
        first = self.usual_epsilon if self.epsilon is None else self.epsilon
        return scheduled(first, self.epsilon_schedule, agent)
