"""What Q-learning, SARSA and Dyna-Q share: a table of Q that changes at every move, and steering."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

from algorithms.core.arrays import Array
from algorithms.core.settings import inherited, setting
from algorithms.core.skipping import is_watched
from algorithms.core.step import Explanation
from algorithms.reinforcement.acting import MAX_REMEMBERED, QTable, Update, move_facts, q_table
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.schedules import (
    SCHEDULE_HELP,
    Automatic,
    Exploring,
    Schedule,
    Scheduled,
    is_given,
    optimism_gained,
    optimistic_value,
    schedule_formula,
    scheduled,
)
from algorithms.reinforcement.unwatched import AfterMove, play_on_lists, uniform_numbers


class Backup(NamedTuple):
    """The numbers of one update: Q(s, a) moved from `old` towards r + γ `future`."""

    old: float
    future: float
    alpha: float
    next_action: int | None = None  # the action whose Q is `future`; None means the best action
    planned: tuple[tuple[int, int], ...] = ()  # the pairs (s, a) that were then updated from memory


@dataclass(frozen=True, eq=False)
class UpdatedTable(QTable):
    backup: Backup | None = None


USUAL_RATE = 0.15


class TemporalDifference(Exploring):
    steerable = True
    main_settings: ClassVar[tuple[str, ...]] = ("discount", "learning_rate", "epsilon")

    learning_rate: Automatic = setting(
        None,
        "Learning rate α",
        f"How far Q(s, a) moves towards each new estimate. Auto starts at {USUAL_RATE:g} and falls.",
        unset="auto",
        gt=0,
        le=1,
        slider=(0.01, 1),
        log=True,
    )
    rate_schedule: Schedule = setting("linear", "Schedule of α", SCHEDULE_HELP)
    initial: Automatic = setting(
        None,
        "Starting Q",
        "The initial value of an untried action. Auto is optimistic, so that the agent tries everything.",
        unset="auto",
        ge=-1e9,
        le=1e9,
        slider=(-2, 2),
        restarts=True,
    )

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Numbers that the user gives act as in a textbook: they stay constant, and Q starts at 0."""
        return super().dependent_defaults(values) | {
            "rate_schedule": "constant" if is_given(values, "learning_rate") else "linear",
            "initial": 0.0 if is_given(values, "epsilon") else None,
        }

    def rate(self, agent: Agent) -> Scheduled:
        return scheduled(self.learning_rate or USUAL_RATE, self.rate_schedule, agent)

    def schedule_formulas(self) -> dict[str, str]:
        return schedule_formula("alpha", self.rate_schedule) | schedule_formula(
            "epsilon", self.epsilon_schedule
        )

    @property
    def is_optimistic(self) -> bool:
        return self.initial is None

    def remedy(self) -> str:
        if self.epsilon is not None:
            return "Set Exploration ε and Starting Q to auto."
        if self.initial is not None:
            return "Set Starting Q to auto, so that it tries every action."
        return super().remedy()

    def _first_table(self, mdp: MDP, earlier: QTable | None) -> Array:
        table = None if earlier is None else earlier.table
        if self.initial is not None:
            return q_table(mdp, self.initial, table)
        if earlier is not None:
            table = earlier.table + optimism_gained(earlier.mdp, mdp, self.discount)
        return q_table(mdp, optimistic_value(mdp, self.discount), table)

    def backups(self, agent: Agent, Q: Array) -> Iterator[Backup | None]:
        """The rule, which changes Q in place. It begins with `unwatched`."""
        raise NotImplementedError

    def unwatched(
        self, agent: Agent, Q: Array, on_policy: bool = False, after: AfterMove | None = None
    ) -> Iterator[None]:
        """If nobody watches, play all the episodes but the last quickly. It yields when a check is due."""

        def is_left() -> bool:
            has_room = not self.remembers or agent.moves + agent.max_moves < MAX_REMEMBERED
            return agent.finished.count < agent.last_episode - 1 and has_room

        def goes_on() -> bool:
            return agent.finished.count < agent.next_check and is_left()

        rate, exploration = self.rate(agent), self.exploration(agent)
        while agent.forced is None and not is_watched() and is_left():
            with uniform_numbers(agent) as numbers:
                play_on_lists(agent, numbers, Q, rate, exploration, goes_on, on_policy, after)
            agent.skipped -= 1  # the last of those moves gets a model
            yield None

    def updates(self, agent: Agent, data: Problem, earlier: Any) -> Iterator[Update]:
        Q = self._first_table(data.mdp, earlier)

        def update(backup: Backup | None, cause: str = "") -> Update:
            model = UpdatedTable(data.mdp, self.discount, agent.record(), Q.copy(), backup)
            return model, partial(_explanation, model, cause)

        yield update(None)
        # Each move that the user steers has its own random numbers, so that replaying the moves gives the
        # same results as making them one key press at a time.
        for action in data.steered[len(agent.steered) :]:
            agent.rng, agent.forced = self.rng(1, agent.moves), action
            backup = next(self.backups(agent, Q))
            agent.last_episode += not agent.playing  # the user's episodes do not count towards the limit
            yield update(backup, "yours")
        if not data.waits:
            agent.rng = self.rng(1, agent.moves)
            for backup in self.backups(agent, Q):
                is_random = agent.explored and backup is not None and backup.next_action is None
                yield update(backup, "at random" if is_random else "")


class WithoutReplay(TemporalDifference):
    """It learns from each move only once, so its optimistic initial values take many episodes to correct."""

    episodes: int = inherited(TemporalDifference, "episodes", default=3000)

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        owner = TemporalDifference if is_given(values, "epsilon") else cls
        return super().dependent_defaults(values) | {"episodes": owner.describe()["episodes"].default}


def _explanation(model: UpdatedTable, cause: str) -> Explanation:
    move, backup, mdp = model.record.last, model.backup, model.mdp
    if move is None or backup is None:
        return Explanation({"episodes played": model.record.finished})
    facts = move_facts(mdp, move, cause)
    if mdp.ends[move.s2]:
        facts["value after the end"] = 0.0
    elif backup.next_action is None:
        facts["max Q(s′, a′)"] = float(backup.future)
    else:
        facts |= {"a′": mdp.action_name(move.s2, backup.next_action), "Q(s′, a′)": float(backup.future)}
    target = move.r + model.discount * float(backup.future)
    facts |= {"γ": model.discount, "target": target, "α": backup.alpha, "Q(s, a) before": float(backup.old)}
    after = (
        backup.old + backup.alpha * (target - backup.old) if backup.planned else model.table[move.s, move.a]
    )
    facts["Q(s, a) after"] = float(after)
    if backup.planned:
        facts["updates from memory"] = len(backup.planned)
        facts["Q(s, a) after those"] = float(model.table[move.s, move.a])
    return Explanation(facts)
