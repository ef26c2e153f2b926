"""Policy search, by an actor and a critic or by REINFORCE."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, one_hot, softmax
from algorithms.core.implied import Implication, WithImpliedChoice
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import Code
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation
from algorithms.reinforcement.acting import Acting, Learned, Update, q_table
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.exact import greedy
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.model import presented
from algorithms.reinforcement.schedules import (
    SCHEDULE_HELP,
    Schedule,
    Scheduled,
    optimism_gained,
    optimistic_value,
    schedule_formula,
    scheduled,
)

AVERAGING = 0.1  # how far an average of returns moves towards an episode's


def actor_critic(
    agent: Agent, theta: Array, V: Array, rate: Scheduled, gamma: float, clip: float
) -> Iterator["Episode"]:
    """Make an action more likely if its result, r + γ V(s′), is better than the critic's estimate V(s).

    theta: (S + 1, A), and π(a | s) is its softmax. V: (S + 1,), with zeros wherever an episode has ended.
    s, a, r, s2 and targets: (moves,).
    """
    for first in agent.episodes():
        pi, alpha = softmax(theta), rate()
        s, a, r, s2 = play(agent, first, pi)
        targets = r + gamma * V[s2]
        size = climb(theta, pi, s, a, targets - V[s], alpha, clip)
        expected = float(V[first])
        average(V, s, targets)
        yield Episode(s, a, targets, expected, size, alpha, pi[first])


def reinforce(
    agent: Agent, theta: Array, V: Array, rate: Scheduled, gamma: float, baseline: bool, clip: float
) -> Iterator["Episode"]:
    """Gradient ascent on the start's value: make an action more likely if a high return followed it.

    theta: (S + 1, A), and π(a | s) is its softmax. V: (S + 1,), the usual return from each state.
    s, a, r and G: (moves,).
    """
    for first in agent.episodes():
        pi, alpha = softmax(theta), rate()
        s, a, r, _ = play(agent, first, pi)
        G = returns(r, gamma)
        weights = gamma ** np.arange(len(G)) * (G - V[s] if baseline else G)
        size = climb(theta, pi, s, a, weights, alpha, clip)
        yield Episode(s, a, G, float(V[first]), size, alpha, pi[first])
        average(V, s, G)


def climb(theta: Array, pi: Array, s: Array, a: Array, weights: Array, alpha: float, clip: float) -> float:
    """Move θ, in place, along g = Σ weight · ∇ ln π(a | s). Returns the length of g before clipping."""
    gradient = np.zeros_like(theta)
    np.add.at(gradient, s, weights[:, None] * (one_hot(a, pi.shape[1]) - pi[s]))
    size = np.linalg.norm(gradient)
    theta += alpha * gradient * (clip / size if size > clip > 0 else 1.0)
    return float(size)


def returns(rewards: Array, gamma: float) -> Array:
    """G_t = r_t + γ G_{t+1}."""
    G = rewards.tolist()
    for t in reversed(range(len(G) - 1)):
        G[t] += gamma * G[t + 1]
    return np.array(G)


def play(agent: Agent, s: int, pi: Array) -> tuple[Array, Array, Array, Array]:
    """Play one episode with the policy pi. Returns its states, actions, rewards and next states."""
    sums, moves, listed = pi.cumsum(axis=1), [], dict[int, list[float]]()
    while agent.playing:
        checkpoint()
        row = listed.get(s) or listed.setdefault(s, sums[s].tolist())
        moves.append(move := agent.act(bisect_right(row, agent.rng.random() * row[-1])))
        s = move.s2
    states, actions, rewards, following = map(np.array, zip(*moves, strict=True))
    return states, actions, rewards, following


def average(table: Array, places: Array, G: Array) -> None:
    """Move each visited entry towards the mean of the returns that followed it."""
    counts = np.bincount(places)
    seen = counts.nonzero()[0]
    table[seen] += AVERAGING * (np.bincount(places, G)[seen] / counts[seen] - table[seen])


class Episode(NamedTuple):
    s: Array
    a: Array
    G: Array  # the return after each move, or the critic's estimate of it
    baseline: float  # at its first state
    gradient_size: float
    alpha: float
    chances: Array  # (A,) π at its first state, before the update


@dataclass(frozen=True, eq=False)
class SoftmaxPolicy(Learned):
    """Its V and Q are running averages of returns, or of the critic's targets. The policy is θ alone."""

    stored_tables: ClassVar[dict[str, str]] = {"preferences": "theta", "values": "V", "q": "table"}

    theta: Array  # (S + 1, A)
    V: Array  # (S + 1,)
    table: Array  # (S + 1, A)

    @property
    def q(self) -> Array:
        return presented(self.mdp, self.table)

    @property
    def values(self) -> Array:
        return np.where(self.mdp.live, self.V[:-1], 0.0)

    @property
    def greedy(self) -> Array:
        return self.mdp.offered(greedy(presented(self.mdp, self.theta)))

    @property
    def followed(self) -> Array:
        return self.mdp.offered(softmax(presented(self.mdp, self.theta)))


class PolicySearch(WithImpliedChoice, Acting):
    key = "policy-search"
    title = "Policy search"
    summary = "Tunes the chance of each action directly, favouring those that turn out better than expected."
    rule = (actor_critic, reinforce, returns, climb, average)
    main_settings = ("discount", "method", "actor_rate", "learning_rate", "baseline")
    implication = Implication("method", "reinforce", ("learning_rate", "baseline"))
    usual_moves = 500

    episodes: int = inherited(Acting, "episodes", default=2000)
    method: Literal["actor-critic", "reinforce"] = setting(
        "actor-critic",
        "Method",
        "A critic judges each move by where it led. REINFORCE uses the whole return, which is far noisier.",
    )
    actor_rate: float = setting(
        1.0,
        "Actor's rate α",
        "The size of a step up the gradient.",
        gt=0,
        le=1e3,
        slider=(0.001, 10),
        log=True,
        when=lambda s: s.method == "actor-critic",
    )
    learning_rate: float = setting(
        0.3,
        "Learning rate α",
        "The size of a step up the gradient.",
        gt=0,
        le=1e3,
        slider=(0.001, 10),
        log=True,
        when=lambda s: s.method == "reinforce",
    )
    rate_schedule: Schedule = setting("constant", "Schedule of α", SCHEDULE_HELP)
    baseline: bool = setting(
        True,
        "Baseline",
        "Compare each return with the average return from that state, which makes the steps less noisy.",
        when=lambda s: s.method == "reinforce",
    )
    clip: float = setting(
        1.0,
        "Clip",
        "Shorten any gradient that is longer than this, so that no single episode dominates. 0 turns this "
        "off.",
        ge=0,
        le=1e12,
        slider=(0, 10),
    )

    def updates(self, agent: Agent, data: Problem, earlier: Any) -> Iterator[Update]:
        mdp = data.mdp
        theta = q_table(mdp, 0.0, None if earlier is None else earlier.theta)
        Q = q_table(mdp, 0.0, None if earlier is None else earlier.table)
        V, has_critic = self._first_values(mdp, earlier), self.method == "actor-critic"
        rate = scheduled(self.actor_rate if has_critic else self.learning_rate, self.rate_schedule, agent)

        def snapshot() -> SoftmaxPolicy:
            return SoftmaxPolicy(mdp, self.discount, agent.record(), theta.copy(), V.copy(), Q.copy())

        yield snapshot(), partial(Explanation, {"episodes played": agent.finished.count})
        if has_critic:
            episodes = actor_critic(agent, theta, V, rate, self.discount, self.clip)
        else:
            episodes = reinforce(agent, theta, V, rate, self.discount, self.baseline, self.clip)
        for episode in episodes:
            average(Q.reshape(-1), episode.s * mdp.actions + episode.a, episode.G)
            model = snapshot()
            first = episode._replace(
                s=episode.s[:1].copy(),
                a=episode.a[:1].copy(),
                G=episode.G[:1].copy(),
                chances=episode.chances.copy(),
            )
            yield model, partial(self._explanation, model, first, len(episode.G))

    def _explanation(self, model: SoftmaxPolicy, episode: Episode, moves: int) -> Explanation:
        s, a, has_critic = int(episode.s[0]), int(episode.a[0]), self.method == "actor-critic"
        facts = {
            "moves": moves,
            "s₀": model.mdp.state_name(s),
            "a₀": model.mdp.action_name(s, a),
            "r + γ V(s₁)" if has_critic else "return G₀": float(episode.G[0]),
            **({"baseline V(s₀)": episode.baseline} if self.baseline or has_critic else {}),
            "‖g‖": episode.gradient_size,
            "α": episode.alpha,
            "π(a₀ | s₀) before": float(episode.chances[a]),
            "π(a₀ | s₀) after": float(softmax(model.theta[s])[a]),
        }
        return Explanation(facts)

    def _first_values(self, mdp: MDP, earlier: SoftmaxPolicy | None) -> Array:
        """A critic starts with optimistic values, which lead the actor to the states that it has not seen."""
        if self.method == "reinforce":
            return np.zeros(mdp.states + 1) if earlier is None else np.nan_to_num(earlier.V, neginf=0.0)
        optimistic = optimistic_value(mdp, self.discount)
        V = np.full(mdp.states + 1, optimistic)
        if earlier is not None:
            V = np.nan_to_num(earlier.V + optimism_gained(earlier.mdp, mdp, self.discount), neginf=optimistic)
        return np.where(mdp.ends, 0.0, V)

    @property
    def is_optimistic(self) -> bool:
        return self.method == "actor-critic"

    def remedy(self) -> str:
        return "Choose the method actor-critic." if self.method == "reinforce" else super().remedy()

    def rule_in_use(self) -> Code:
        return (reinforce, returns, climb) if self.method == "reinforce" else (actor_critic, climb, average)

    def equations(self) -> dict[str, str]:
        weight = r"\gamma^t\, (G_t - V(s_t))" if self.baseline else r"\gamma^t\, G_t"
        if self.method == "actor-critic":
            weight = r"(r_t + \gamma V(s_{t+1}) - V(s_t))"
        scale = rf"\min(1, {self.clip:g} / \|g\|)\, " if self.clip else ""
        return {
            "Policy": r"\pi(a \mid s) = e^{\theta_{s,a}} / \sum_b e^{\theta_{s,b}}",
            "Update": rf"g = \sum_t {weight}\, \nabla_\theta \ln \pi(a_t \mid s_t)"
            "\n"
            rf"\theta \leftarrow \theta + \alpha\, {scale}g",
            **schedule_formula("alpha", self.rate_schedule),
        }
