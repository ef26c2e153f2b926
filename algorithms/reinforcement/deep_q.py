"""Deep Q-learning."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.settings import inherited, setting
from algorithms.core.step import Explanation
from algorithms.descent.settings import Descent
from algorithms.reinforcement.acting import Update, move_facts
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.q_network import NetworkActing, QFunction, QNetwork


def deep_q(
    agent: Agent,
    Q: QFunction,
    weights: Array,
    target: Array,
    descend_once: Callable[[Array, Array, Array], Array],
    settings: "DeepQ",
) -> Iterator[tuple[Array, Array, Array]]:
    """After each move, take one gradient step on the mean of (Q(s, a) − y)², with the targets y fixed.

    weights and target: flat vectors for the network Q. batch: (n,) moves, the newest first. y: (n,).
    """
    for s in agent.episodes():
        epsilon = settings.exploration(agent)
        while agent.playing:
            s = agent.act(agent.choose(s, Q(weights, np.array([s]))[0], epsilon)).s2
            memory = agent.experience[-settings.memory :]
            picks = agent.rng.integers(len(memory), size=settings.batch_size if settings.replay else 1)
            picks[0] = -1
            batch = memory[picks]
            if not settings.target_network or agent.moves % settings.target_every == 0:
                target = weights
            y = batch["r"] + settings.discount * Q.best(target, batch["s2"])
            weights = descend_once(batch["s"], batch["a"], y)
            yield weights, target, y


class DeepQ(NetworkActing):
    key = "deep-q"
    title = "Deep Q"
    summary = "Q-learning with a network in place of the table, stabilised by replay and a target network."
    rule = (deep_q,)
    main_settings = ("discount", "inputs", "replay", "target_network")

    episodes: int = inherited(NetworkActing, "episodes", default=600)
    learning_rate: float = inherited(Descent, "learning_rate", default=0.003, help="The size of a step.")
    batch_size: int = inherited(
        NetworkActing, "batch_size", default=128, limits={"ge": 1, "le": 10_000}, when=lambda s: s.replay
    )
    epochs: int = inherited(Descent, "epochs", when=lambda s: False)
    tolerance: float = inherited(Descent, "tolerance", when=lambda s: False)
    replay: bool = setting(True, "Replay", "Learn from a batch of remembered moves, and not just the latest.")
    memory: int = setting(
        10_000,
        "Replay memory",
        "How many of the latest moves a batch is drawn from.",
        ge=1,
        le=1_000_000,
        slider=(10, 100_000),
        log=True,
        when=lambda s: s.replay,
    )
    target_network: bool = setting(
        True,
        "Target network",
        "Take the targets from an older copy of the network, so that they change less.",
    )
    target_every: int = setting(
        50,
        "Copy every",
        "The number of moves between updates of the target network.",
        ge=1,
        le=1_000_000,
        slider=(1, 1000),
        log=True,
        when=lambda s: s.target_network,
    )

    def updates(self, agent: Agent, data: Problem, earlier: Any) -> Iterator[Update]:
        objective = self.begin(data.mdp, earlier, endless=True)
        Q, weights = objective.Q, objective.initial
        target, progress = (weights, None) if earlier is None else (earlier.target, earlier.progress)
        descent = self.descent(objective, weights, progress)
        latest = next(descent)

        def descend_once(s: Array, a: Array, y: Array) -> Array:
            nonlocal latest
            objective.s, objective.a, objective.y = s, a, y
            latest = next(descent)
            return latest.model

        model = QNetwork(data.mdp, self.discount, agent.record(), Q, weights, target, latest.state)
        yield model, partial(Explanation, {"weights": len(weights)})
        for after, source, y in deep_q(agent, Q, weights, target, descend_once, self):
            before = model.weights
            model = QNetwork(data.mdp, self.discount, agent.record(), Q, after, source, latest.state)
            yield model, partial(_explanation, model, before, float(y[0]), len(y), objective.latest_loss)

    def equations(self) -> dict[str, str]:
        older = r"\theta^-" if self.target_network else r"\theta"
        return {
            "Objective": rf"y = r + \gamma \max_{{a'}} Q(s',a';{older})"
            "\n"
            r"J = \frac{1}{n}\sum (Q(s,a;\theta) - y)^2" + self.penalty_formula(weights="W"),
            **self.update_formulas(),
        }


def _explanation(model: QNetwork, before: Array, y: float, count: int, loss: float) -> Explanation:
    move = model.record.last
    assert move is not None
    s = np.array([move.s])
    facts = {
        "max Q(s′, a′)": float(model.Q.best(model.target, np.array([move.s2]))[0]),
        "target y": y,
        "Q(s, a) before": float(model.Q(before, s)[0, move.a]),
        "Q(s, a) after": float(model.Q(model.weights, s)[0, move.a]),
        "moves in the batch": count,
        "mean loss on the batch": loss,
    }
    return Explanation(move_facts(model.mdp, move) | facts)
