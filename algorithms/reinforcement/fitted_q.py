"""Fitted Q iteration."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.core.settings import inherited
from algorithms.core.step import Explanation
from algorithms.descent.settings import Descent
from algorithms.reinforcement.acting import Update
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.q_network import NetworkActing, QFunction, QNetwork
from algorithms.reinforcement.tally import Tally


def fitted_q(
    agent: Agent,
    Q: QFunction,
    weights: Array,
    fit: Callable[[Array, Array, Array], Array],
    settings: "FittedQ",
) -> Iterator[Array]:
    """Play an episode, then fit the network to y = r + γ max Q(s′, a′) on all the experience so far.

    Moves with the same s and a make one example, whose target is the mean of theirs. s, a and y: (n,).
    """
    tally, gamma = Tally(agent.mdp), settings.discount
    for state in agent.episodes():
        table, epsilon = Q.table(weights), settings.exploration(agent)
        while agent.playing:
            checkpoint()
            state = agent.act(agent.choose(state, table[state], epsilon)).s2
        tally = tally.including(agent.experience)
        _, s2 = tally.columns()
        future = Q.best(weights, np.arange(agent.mdp.states + 1))[s2]
        sums, tries = (
            tally.by_pair(tally.rewards + gamma * tally.counts * future),
            tally.by_pair(tally.counts),
        )
        s, a = np.nonzero(tries)
        weights = fit(s, a, sums[s, a] / tries[s, a])
        yield weights


class FittedQ(NetworkActing):
    key = "fitted-q"
    title = "Fitted Q"
    summary = "After each episode, fits a network to all its experience as a plain regression."
    rule = (fitted_q,)
    main_settings = ("discount", "inputs", "hidden", "epsilon")

    learning_rate: float = inherited(Descent, "learning_rate", default=0.01, help="The size of a step.")
    batch_size: int = inherited(Descent, "batch_size", default=256, help="Examples in each update.")
    epochs: int = inherited(Descent, "epochs", default=40, help="Passes over the examples in each refit.")

    def updates(self, agent: Agent, data: Problem, earlier: Any) -> Iterator[Update]:
        objective = self.begin(data.mdp, earlier, endless=False)
        Q, first = objective.Q, objective.initial
        progress = None if earlier is None else earlier.progress
        model = QNetwork(data.mdp, self.discount, agent.record(), Q, first, first, progress)

        def fit(s: Array, a: Array, y: Array) -> Array:
            nonlocal progress
            objective.s, objective.a, objective.y = s, a, y
            for step in self.descent(objective, model.weights, progress):
                checkpoint()
                progress = step.state
            return step.model

        yield model, partial(Explanation, {"weights": len(first)})
        for weights in fitted_q(agent, Q, first, fit, self):
            facts = {
                "moves so far": agent.moves,
                "examples (s, a)": objective.n,
                "mean target y": float(objective.y.mean()),
                "squared error before": objective.data_loss(model.weights),
                "squared error after": objective.data_loss(weights),
            }
            model = QNetwork(data.mdp, self.discount, agent.record(), Q, weights, model.weights, progress)
            yield model, partial(Explanation, facts)

    def equations(self) -> dict[str, str]:
        return {
            "Objective of a refit": r"y = r + \gamma \max_{a'} Q(s',a';\theta_{\text{old}})"
            "\n"
            r"J = \frac{1}{n}\sum (Q(s,a;\theta) - y)^2" + self.penalty_formula(weights="W"),
            **self.update_formulas(),
        }
