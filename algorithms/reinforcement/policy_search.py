"""Policy search by REINFORCE."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from algorithms.core.arrays import Array, one_hot, softmax
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation
from algorithms.reinforcement.acting import Acting, Learned, Update, q_table
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.exact import greedy
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.model import presented

AVERAGING = 0.1  # how far an average of returns moves towards an episode's


def reinforce(
    agent: Agent, theta: Array, V: Array, alpha: float, gamma: float, baseline: bool, clip: float
) -> Iterator["Episode"]:
    """Climb the gradient of the start's value, making an action likelier if a high return followed it.

    theta: (S + 1, A), and π(a | s) is its softmax. V: (S + 1,), the usual return from each state.
    s, a, r and G: (moves,).
    """
    for first in agent.episodes():
        pi = softmax(theta)
        s, a, r = play(agent, first, pi)
        G = returns(r, gamma)
        weights = gamma ** np.arange(len(G)) * (G - V[s] if baseline else G)
        gradient = np.zeros_like(theta)
        np.add.at(gradient, s, weights[:, None] * (one_hot(a, pi.shape[1]) - pi[s]))  # the last is ∇ ln π
        size = np.linalg.norm(gradient)
        theta += alpha * gradient * (clip / size if size > clip > 0 else 1.0)
        yield Episode(s, a, G, float(V[first]), float(size), pi[first])
        average(V, s, G)


def returns(rewards: Array, gamma: float) -> Array:
    """G_t = r_t + γ G_{t+1}."""
    G = rewards.tolist()
    for t in reversed(range(len(G) - 1)):
        G[t] += gamma * G[t + 1]
    return np.array(G)


def play(agent: Agent, s: int, pi: Array) -> tuple[Array, Array, Array]:
    """One episode's states, actions and rewards."""
    sums, moves = pi.cumsum(axis=1), []
    while agent.playing:
        checkpoint()
        moves.append(agent.act(int(sums[s].searchsorted(agent.rng.random() * sums[s, -1], side="right"))))
        s = moves[-1].s2
    states, actions, rewards, _ = map(np.array, zip(*moves, strict=True))
    return states, actions, rewards


def average(table: Array, places: Array, G: Array) -> None:
    """Move each visited entry towards the mean of the returns that followed it."""
    seen, which = np.unique(places, return_inverse=True)
    table[seen] += AVERAGING * (np.bincount(which, G) / np.bincount(which) - table[seen])


class Episode(NamedTuple):
    s: Array
    a: Array
    G: Array
    baseline: float  # at its first state
    gradient_size: float
    chances: Array  # (A,) π at its first state, before the update


@dataclass(frozen=True, eq=False)
class SoftmaxPolicy(Learned):
    """Its V and Q are running averages of returns. The policy depends on θ alone."""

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
        return greedy(presented(self.mdp, self.theta))

    @property
    def followed(self) -> Array:
        return softmax(presented(self.mdp, self.theta))


class PolicySearch(Acting):
    key = "policy-search"
    title = "Policy search"
    summary = "Tunes the chance of each action directly, favouring those after which an episode went well."
    rule = (reinforce, returns)
    main_settings = ("discount", "learning_rate", "baseline")
    usual_moves = 500

    episodes: int = inherited(Acting, "episodes", default=2000)
    learning_rate: float = setting(
        0.3,
        "Learning rate α",
        "The size of a step up the gradient.",
        gt=0,
        le=1e3,
        slider=(0.001, 10),
        log=True,
    )
    baseline: bool = setting(
        True,
        "Baseline",
        "Judge a return against the usual one from that state, which makes steps less noisy.",
    )
    clip: float = setting(
        1.0,
        "Clip",
        "Shorten a gradient that is longer than this, so that no one episode settles things; 0 never does.",
        ge=0,
        le=1e12,
        slider=(0, 10),
    )

    def updates(self, agent: Agent, data: Problem, earlier: Any) -> Iterator[Update]:
        mdp = data.mdp
        theta = q_table(mdp, 0.0, None if earlier is None else earlier.theta)
        Q = q_table(mdp, 0.0, None if earlier is None else earlier.table)
        V = np.zeros(mdp.states + 1) if earlier is None else np.nan_to_num(earlier.V, neginf=0.0)

        def snapshot() -> SoftmaxPolicy:
            return SoftmaxPolicy(mdp, self.discount, agent.record(), theta.copy(), V.copy(), Q.copy())

        yield snapshot(), partial(Explanation, {"episodes played": agent.finished.count})
        for episode in reinforce(
            agent, theta, V, self.learning_rate, self.discount, self.baseline, self.clip
        ):
            average(Q.reshape(-1), episode.s * mdp.actions + episode.a, episode.G)
            s, a = int(episode.s[0]), int(episode.a[0])
            facts = {
                "moves": len(episode.G),
                "s₀": mdp.state_name(s),
                "a₀": mdp.action_name(s, a),
                "return G₀": float(episode.G[0]),
                **({"baseline V(s₀)": episode.baseline} if self.baseline else {}),
                "‖g‖": episode.gradient_size,
                "α": self.learning_rate,
                "π(a₀ | s₀) before": float(episode.chances[a]),
                "π(a₀ | s₀) after": float(softmax(theta[s])[a]),
            }
            yield snapshot(), partial(Explanation, facts)

    def formulas(self) -> dict[str, str]:
        weight = "(G_t - V(s_t))" if self.baseline else "G_t"
        scale = rf"\min(1, {self.clip:g} / \|g\|)\, " if self.clip else ""
        return {
            "Policy": r"\pi(a \mid s) = e^{\theta_{s,a}} / \sum_b e^{\theta_{s,b}}",
            "Update": rf"g = \sum_t \gamma^t\, {weight}\, \nabla_\theta \ln \pi(a_t \mid s_t)"
            "\n"
            rf"\theta \leftarrow \theta + \alpha\, {scale}g",
        }
