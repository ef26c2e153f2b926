"""A network as Q: what deep Q and fitted Q share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from pydantic import Field

from algorithms.core.arrays import ALL, Array, Rows, in_chunks, largest
from algorithms.core.settings import Listed, inherited, setting
from algorithms.core.state import WEIGHTS, State, numbers_like
from algorithms.core.step import Step, Steps
from algorithms.descent.loop import descend
from algorithms.descent.objective import Objective, Penalty
from algorithms.descent.settings import Descent, FirstOrder, optimizer_setting
from algorithms.descent.state import optimiser_state, restored_optimiser
from algorithms.network.backpropagation import backward, forward
from algorithms.network.layers import Architecture, flattened
from algorithms.network.mlp import NetworkLearner
from algorithms.reinforcement.acting import Acting, Diverged, Learned
from algorithms.reinforcement.agent import Agent
from algorithms.reinforcement.learner import Problem
from algorithms.reinforcement.mdp import MDP
from algorithms.reinforcement.model import presented

MAX_WEIGHTS = 200_000
CHUNK = 128  # states


@dataclass(frozen=True, eq=False)
class QFunction:
    """A network from a state's inputs to a Q for each action. Its weights are a flat vector."""

    mdp: MDP
    architecture: Architecture
    coding: str

    def inputs(self, s: Array) -> Array:
        """(n,) states → (n, inputs)."""
        X, grid = np.zeros((len(s), self.architecture.sizes[0])), self.mdp.grid
        every = np.arange(len(s))
        if grid is None or self.coding == "cell":
            X[every, s] = 1
        elif self.coding == "row-column":
            X[every, s // grid.width] = X[every, grid.height + s % grid.width] = 1
        else:
            X[:, 0], X[:, 1] = (
                (2 * (s % grid.width) + 1) / grid.width,
                (2 * (s // grid.width) + 1) / grid.height,
            )
            X -= 1
        return X

    def __call__(self, weights: Array, s: Array) -> Array:
        """(n,) states → (n, A)."""
        first, *others = self.architecture.layers(weights)
        if self.mdp.grid is None or self.coding == "cell":  # a one-hot input only picks out a row of W
            return forward([first._replace(W=first.W[s]), *others], np.eye(len(s)), self.architecture.f)[-1].z
        return forward([first, *others], self.inputs(s), self.architecture.f)[-1].z

    def best(self, weights: Array, s: Array) -> Array:
        """max Q(s, a) over the available actions, or 0 where the episode has ended: (n,) → (n,)."""
        inside = np.minimum(s, self.mdp.states - 1)
        Q = np.where(self.mdp.allowed[inside], in_chunks(partial(self, weights), inside, CHUNK), -np.inf)
        return np.where(self.mdp.ends[s], 0.0, largest(Q))

    def table(self, weights: Array) -> Array:
        """(S, A)"""
        return in_chunks(partial(self, weights), np.arange(self.mdp.states), CHUNK)


class Regression(Objective[Array]):
    """The mean of (Q(s, a) − y)² over examples that can be replaced. Its model is just the weights."""

    examples = "moves"

    def __init__(self, Q: QFunction, initial: Array, l2: float, l1: float, endless: bool) -> None:
        self.Q, self.initial, self.endless = Q, initial, endless
        mask = np.zeros_like(initial)
        for layer in Q.architecture.layers(mask):
            layer.W[:] = 1
        self.penalty = Penalty(mask, l2, l1)
        self.s = self.a = np.zeros(1, np.intp)
        self.y = np.zeros(1)
        self.latest_loss = 0.0

    @property
    def n(self) -> int:
        return len(self.y)

    def model(self, vector: Array) -> Array:
        return vector

    def adopt(self, model: Any) -> Array | None:
        return np.asarray(model)

    def batches(self, rows: Array | None, size: int, rng: np.random.Generator) -> Iterator[Rows]:
        while self.endless:  # the examples are a batch, and are replaced before each update
            yield ALL
        yield from super().batches(rows, size, rng)

    def data_loss(self, model: Any, rows: Rows = ALL) -> float:
        return float(np.mean((self.Q.table(model)[self.s[rows], self.a[rows]] - self.y[rows]) ** 2))

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        network, s = self.Q.architecture, self.s[rows]
        layers, taken = network.layers(vector), (np.arange(len(s)), self.a[rows])
        traces = forward(layers, self.Q.inputs(s), network.f)
        errors = traces[-1].z[taken] - self.y[rows]
        slopes = np.zeros_like(traces[-1].z)
        slopes[taken] = 2 * errors / len(s)  # only the action that was taken has a target
        self.latest_loss = float(errors @ errors) / len(s)
        return self.latest_loss, flattened(backward(layers, traces, slopes, network.f)[0])

    def rough_value(self, vector: Array) -> float:
        # The targets change, so divergence is measured against the rewards and not against the first loss.
        usual = max(1.0, float(abs(self.Q.mdp.outcomes.rewards).max())) ** 2
        return usual + float(np.mean(self.Q(vector, self.s[:64]) ** 2))


@dataclass(frozen=True, eq=False)
class QNetwork(Learned):
    Q: QFunction
    weights: Array
    target: Array  # the weights that gave the targets
    progress: Any  # of the descent

    @property
    def q(self) -> Array:
        if "_q" not in vars(self):
            vars(self)["_q"] = presented(self.mdp, self.Q.table(self.weights))
        return np.asarray(vars(self)["_q"])


class NetworkActing(Acting, Descent):
    family = "Networks as Q"
    remembers = True
    usual_moves = 300
    usual_rates: ClassVar[dict[str, float]] = {"gd": 0.05, "momentum": 0.005, "rmsprop": 0.002}

    episodes: int = inherited(Acting, "episodes", default=400)
    epsilon: float = setting(  # as for every agent; the optimiser's ε has another name here
        0.3,
        "Exploration ε",
        "The chance of a random action in place of the one that looks best.",
        ge=0,
        le=1,
        slider=(0, 1),
    )
    warm_up: int = setting(
        100,
        "Warm-up",
        "The number of episodes over which exploration falls from 1 to ε. It helps because an untrained "
        "network's values are misleading.",
        ge=0,
        le=1_000_000,
        slider=(0, 500),
    )
    optimizer_epsilon: float = inherited(
        Descent,
        "epsilon",
        default=1e-4,
        label="Optimiser's ε",
        help="Shortens the steps once the gradient is this small. Without it, noise raises every max Q.",
    )
    optimizer: FirstOrder = optimizer_setting("adam")
    batch_size: int = inherited(Descent, "batch_size", help="Moves in each update.")
    inputs: Literal["cell", "row-column", "position"] = setting(
        "cell",
        "Inputs",
        "The network's input: one-hot for the cell, one-hot for the row and the column, or just x and y.",
        restarts=True,
    )
    hidden: Annotated[tuple[Annotated[int, Field(ge=1, le=256)], ...], Listed] = inherited(
        NetworkLearner, "hidden", default=(64,)
    )
    activation: Literal["tanh", "relu", "sigmoid", "softplus"] = inherited(
        NetworkLearner, "activation", default="relu", help="The nonlinear function in each hidden unit."
    )

    @classmethod
    def dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        return {"learning_rate": super().dependent_defaults(values)["learning_rate"]}

    def exploration(self, agent: Agent) -> float:
        """The ε for the agent's present episode."""
        left = max(0.0, 1 - agent.finished.count / self.warm_up) if self.warm_up else 0.0
        return self.epsilon + (1 - self.epsilon) * left

    def can_resume(self, data: Problem, start: Step[Any]) -> bool:
        if not super().can_resume(data, start) or not data.mdp.matches(start.model.mdp):
            return False  # in a grid of another size, its inputs mean other cells
        return bool(
            (start.model.Q.architecture, start.model.Q.coding) == (self._architecture(data.mdp), self.inputs)
        )

    def state_of(self, step: Step[Any]) -> State | None:
        model = step.model
        networks = {WEIGHTS: model.weights, "target_weights": model.target}
        return {**networks, **optimiser_state(model.progress), **(super().state_of(step) or {})}

    def with_state(self, first: Step[Any], state: State) -> Step[Any]:
        step = super().with_state(first, state)
        weights, target = (
            numbers_like(state, name, step.model.weights) for name in (WEIGHTS, "target_weights")
        )
        progress = restored_optimiser(state, self.optimizer, weights)
        return replace(step, model=replace(step.model, weights=weights, target=target, progress=progress))

    def begin(self, mdp: MDP, earlier: QNetwork | None, endless: bool) -> Regression:
        network = self._architecture(mdp)
        if network.weight_count > MAX_WEIGHTS:
            raise ValueError(
                f"This network has {network.weight_count:,} weights, and the limit is {MAX_WEIGHTS:,}. "
                "Use fewer units, or other inputs."
            )
        weights, rng = np.zeros(network.weight_count), self.rng(2)
        # The last layer starts at zero, so that every Q does, as in a table.
        for depth, (W, _, _) in enumerate(network.layers(weights)[:-1]):
            W[:] = rng.normal(size=W.shape) / np.sqrt(len(W) if depth else 2)
        initial = weights if earlier is None else earlier.weights
        return Regression(QFunction(mdp, network, self.inputs), initial, self.l2, self.l1, endless)

    def descent(self, objective: Regression, weights: Array, progress: Any) -> Steps[Array]:
        """The shared descent, resumed from these weights. Its first step is the one before any update."""
        settings = self.model_copy(update={"epsilon": self.optimizer_epsilon})
        outcome = yield from descend(settings, objective, Step(weights, state=progress), every_step=True)
        if outcome.status == "diverged":
            raise Diverged(outcome.reason)
        return outcome

    def _architecture(self, mdp: MDP) -> Architecture:
        if mdp.grid is None or self.inputs == "cell":
            inputs = mdp.states
        else:
            inputs = mdp.grid.height + mdp.grid.width if self.inputs == "row-column" else 2
        return Architecture((inputs, *self.hidden, mdp.actions), self.activation, batch_norm=False)
