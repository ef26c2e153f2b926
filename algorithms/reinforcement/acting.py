"""What the agents share: episodes, their settings, and resuming in a world that has changed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, ClassVar, Self

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.settings import Limit, setting
from algorithms.core.skipping import updates_to_show
from algorithms.core.state import State, numbers
from algorithms.core.step import Explanation, Outcome, Step, Steps
from algorithms.reinforcement.agent import Agent, Move, Record, renumbered
from algorithms.reinforcement.learner import Problem, WorldLearner
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.model import Solution, presented
from algorithms.reinforcement.monitor import Monitor
from algorithms.reinforcement.state import record_state, restored_record
from algorithms.reinforcement.trouble import best_policy_ends, can_end, diagnose, shortfall

HOPELESS_EPISODES = 5
NEGLIGIBLE = 1e-3  # of a reward, after discounting
MAX_REMEMBERED = 2_000_000  # moves


@dataclass(frozen=True, eq=False)
class Learned(Solution):
    stored_tables: ClassVar[dict[str, str]] = {}  # each table's name in a file → its field

    record: Record

    @property
    def returns(self) -> Array:
        """The discounted return of every finished episode."""
        return self.record.returns.copy()

    def resized(self, mdp: MDP, numbers: Array) -> Self:
        """The same model for a grid of another size. Its tables hold −∞ for the new cells."""
        tables: dict[str, Any] = {
            name: renumbered(table, numbers, -np.inf)
            for name, table in vars(self).items()
            if isinstance(table, np.ndarray)
        }
        return replace(self, mdp=mdp, record=self.record.renumbered(numbers), **tables)


@dataclass(frozen=True, eq=False)
class QTable(Learned):
    stored_tables: ClassVar[dict[str, str]] = {"q": "table"}

    table: Array  # (S + 1, A): the last row is the end state; an unavailable action has −∞

    @property
    def q(self) -> Array:
        return presented(self.mdp, self.table)


Update = tuple[Learned, Callable[[], Explanation]]


class Diverged(ArithmeticError):
    """The numbers have diverged. The message says what to try."""


class Acting(WorldLearner):
    family = "Learning by acting"
    epoch_name = "episode"
    remembers: ClassVar[bool] = False  # whether it keeps every move
    steerable: ClassVar[bool] = False
    usual_moves: ClassVar[int] = 1000

    episodes: int = setting(
        1500,
        "Episodes",
        "How many episodes the agent plays.",
        ge=1,
        le=1_000_000,
        slider=(1, 10_000),
        log=True,
    )
    max_moves: Limit = setting(
        None,
        "Longest episode",
        "An episode is stopped after this many moves: usually 300 to 1,000, and fewer in a world where it "
        "cannot end.",
        unset="auto",
        ge=1,
        le=1_000_000,
        slider=(10, 10_000),
        log=True,
    )
    exploring_starts: bool = setting(
        False, "Start anywhere", "Begin each episode in a random state, so that the agent sees them all."
    )

    def updates(self, agent: Agent, data: Problem, earlier: Any) -> Iterator[Update]:
        """Yield the model before any update, and after each. It resumes from the `earlier` one, if given."""
        raise NotImplementedError

    @property
    def is_optimistic(self) -> bool:
        """Whether it assumes that untried actions have the highest possible value."""
        return False

    def remedy(self) -> str:
        """What to try when the agent is stuck."""
        return "Restart it, with Start anywhere or with more episodes."

    def suitable_moves(self, mdp: MDP) -> int:
        """The automatic limit on moves. Without an exit, it is where discounted rewards become tiny."""
        # An optimistic agent finds a loop of rewards, and then stays in it although there is an exit.
        if self.discount == 1 or (
            best_policy_ends(mdp, self.discount) if self.is_optimistic else can_end(mdp)
        ):
            return self.usual_moves
        return int(np.clip(np.log(NEGLIGIBLE) / np.log(max(self.discount, 0.5)), 100, self.usual_moves))

    @property
    def resumes_after_edit(self) -> bool:
        return True

    def can_resume(self, data: Problem, start: Step[Any]) -> bool:
        if start.state != self.key:
            return False
        if not data.mdp.matches(start.model.mdp) and start.model.mdp.numbers_in(data.mdp) is None:
            return False
        steered = start.model.record.steered
        return bool(data.steered[: len(steered)] == steered)

    def state_of(self, step: Step[Any]) -> State | None:
        model = step.model
        tables = {name: getattr(model, field) for name, field in model.stored_tables.items()}
        return tables | record_state(model.record)

    def with_state(self, first: Step[Any], state: State) -> Step[Any]:
        model = first.model
        tables = {
            field: numbers(state, name, getattr(model, field).shape, may_be_minus_infinity=True).astype(float)
            for name, field in model.stored_tables.items()
        }
        return replace(first, model=replace(model, record=restored_record(state, model.mdp), **tables))

    def closing_note(self, data: Problem, step: Step[Any]) -> str:
        if step.note or step.has_diverged or (data.waits and self.steerable):
            return ""
        return shortfall(step.model, step.model.record.visits)

    def steps(self, data: Problem, start: Step[Any] | None) -> Steps[Learned]:
        earlier = None if start is None else start.model
        if earlier is not None and not data.mdp.matches(earlier.mdp):
            earlier = earlier.resized(data.mdp, earlier.mdp.numbers_in(data.mdp))
        agent = Agent(
            data.mdp,
            self.discount,
            self.max_moves or self.suitable_moves(data.mdp),
            self.rng(0, 0 if earlier is None else earlier.record.moves),
            remembers=self.remembers,
            starts_anywhere=self.exploring_starts,
            earlier=None if earlier is None else earlier.record,
        )
        note, hopeless = diagnose(data.mdp, self.discount)
        budget = min(self.episodes, HOPELESS_EPISODES) if hopeless else self.episodes
        done, moves = agent.finished.count, agent.moves
        agent.last_episode, agent.budget = done + budget, budget
        monitor = Monitor(agent, self.remedy())
        early_end: Outcome | None = None

        def observed() -> Iterator[tuple[Update, int]]:
            """Each update, with the episode that it belongs to."""
            nonlocal early_end
            try:
                for update in self.updates(agent, data, earlier):
                    monitor.observe(update[0])
                    yield update, agent.finished.count + (agent.playing and agent.length > 0)
                    if self.remembers and agent.moves >= max(MAX_REMEMBERED, moves + 1):
                        early_end = Outcome("stopped", f"Its memory of {MAX_REMEMBERED:,} moves is full.")
                        return
            except Diverged as error:
                early_end = Outcome("diverged", str(error))

        updates = observed()
        for skipped, ((model, explain), episode) in chain(
            enumerate(islice(updates, 1)), updates_to_show(updates)
        ):
            skipped += agent.skipped
            yield Step(
                model, model.distance, explain, episode, note or monitor.note, state=self.key, skipped=skipped
            )
        if early_end is not None:
            return early_end
        if data.waits and self.steerable:
            return Outcome("stopped", "Steer the agent with clicks or keys.", "Waiting")
        if hopeless and budget < self.episodes:
            return Outcome("stopped", note)
        return Outcome("stopped", _played_text(budget, again=bool(done)))


def _played_text(episodes: int, again: bool) -> str:
    if episodes == 1:
        return "It played one more episode." if again else "It played one episode."
    return f"It played {'another' if again else 'all'} {episodes:,} episodes."


def q_table(mdp: MDP, initial: float, earlier: Array | None) -> Array:
    """A new Q table, (S + 1, A), which starts from the `earlier` table if there is one."""
    Q = np.full((mdp.states + 1, mdp.actions), initial) if earlier is None else earlier.copy()
    Q[np.isneginf(Q)] = initial
    Q[:-1][~mdp.allowed] = -np.inf
    Q[mdp.ends] = 0.0
    return Q


def move_facts(mdp: MDP, move: Move, cause: str = "") -> dict[str, Any]:
    action = mdp.action_name(move.s, move.a) + (f" ({cause})" if cause else "")
    return {"s": mdp.state_name(move.s), "a": action, "r": move.r, "s′": mdp.state_name(move.s2)}
