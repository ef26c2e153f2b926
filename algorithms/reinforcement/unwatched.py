"""Q-learning, SARSA and Dyna-Q on Python lists, for the episodes of a run that nobody watches.

It makes the same moves and updates as their rules, from the same random numbers. It is faster because Q is
a list, and no move leaves a record.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from operator import length_hint
from types import SimpleNamespace
from typing import Any, cast

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.schedules import Scheduled

# Called after the update for each move, with Q, the move (s, a, r, s2), α, and the uniform random numbers.
AfterMove = Callable[[list[list[float]], tuple[int, int, float, int], float, Iterator[float]], None]
_DRAWN_AT_ONCE = 512
_MOVES_BETWEEN_CHECKPOINTS = 256


@contextmanager
def uniform_numbers(agent: Agent) -> Iterator[Iterator[float]]:
    """The numbers that `agent.rng.random()` would give, drawn many at a time. Unused ones are given back."""
    rng: Any = agent.rng
    if agent.starts is not None:  # each episode then also draws a whole number from the same stream
        yield iter(rng.random, None)
        return
    drawn: Iterator[float] = iter(())

    def draw_more() -> Iterator[float]:
        nonlocal drawn
        listed: list[float] = rng.random(_DRAWN_AT_ONCE).tolist()
        drawn = iter(listed)
        return drawn

    numbers = chain.from_iterable(iter(draw_more, None))
    agent.rng = cast(Any, SimpleNamespace(random=numbers.__next__))
    yield numbers
    rng.bit_generator.advance(-length_hint(drawn))
    agent.rng = rng


def play_on_lists(
    agent: Agent,
    numbers: Iterator[float],
    table: Array,
    rate: Scheduled,
    exploration: Scheduled,
    goes_on: Callable[[], bool],
    on_policy: bool,
    after: AfterMove | None,
) -> None:
    """Play whole episodes for as long as `goes_on`. The Q table is updated in place."""
    Q, visits, ends, choices = table.tolist(), agent.visits.tolist(), agent.ends, agent.choices
    gamma, max_moves, draw, rng, uniform = (
        agent.discount,
        agent.max_moves,
        agent.mdp.draw,
        agent.rng,
        agent.rng.random,
    )

    def choose(s: int) -> int:
        if (count := choices[s]) == 1:
            return 0
        if uniform() < epsilon:
            return int(uniform() * count)
        values: list[float] = Q[s] if count == len(Q[s]) else Q[s][:count]
        if values.count(most := max(values)) == 1:
            return values.index(most)
        best = [a for a, value in enumerate(values) if value == most]
        return best[int(uniform() * len(best))]

    for s in agent.episodes():
        alpha, epsilon, earned, length = rate(), exploration(), agent.earned, agent.length
        a = choose(s)
        while True:
            r, s2 = draw(s, a, rng)
            if r:
                earned += gamma**length * r
            length += 1
            visits[s] += 1
            future = Q[s2][a2 := choose(s2)] if on_policy else max(Q[s2])
            values = Q[s]
            values[a] += alpha * (r + gamma * future - values[a])
            if after is not None:
                after(Q, (s, a, r, s2), alpha, numbers)
            if ends[s2] or length >= max_moves:
                break
            s, a = s2, a2 if on_policy else choose(s2)
            if not length % _MOVES_BETWEEN_CHECKPOINTS:
                checkpoint()
        agent.skip_episode(earned, length)
        checkpoint()
        if not goes_on():
            break
    table[:], agent.visits[:] = Q, visits
