"""Training one network on each of many small data sets, with all of them in the same arrays.

On a small batch NumPy's cost per call outweighs the arithmetic, and here the networks share that cost.
Each takes the updates that `descend` would give it.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from algorithms.descent.loop import BLOW_UP, HUGE_SQUARED_NORM, STABLE_EPOCHS
from algorithms.descent.optimisers import OPTIMISERS
from algorithms.descent.settings import Descent
from algorithms.network.layers import Architecture, activation_of
from algorithms.network.model import Network
from algorithms.network.objective import NetworkObjective

NUMBERS_AT_ONCE = 100_000  # the weights and the units' values of the networks that train together
FEWEST = 4  # fewer networks train faster one by one


def train_together(settings: Descent, objectives: Sequence[NetworkObjective]) -> list[Network | None]:
    """The trained networks. None is for one that must train alone, such as one that may be diverging."""
    alike: dict[tuple[Architecture, int], list[NetworkObjective]] = {}
    for objective in objectives:
        batches = math.ceil(objective.n / settings.batch_size)
        alike.setdefault((objective.architecture, batches), []).append(objective)
    trained: dict[NetworkObjective, Network] = {}
    for (architecture, _), group in alike.items():
        batch = min(settings.batch_size, max(objective.n for objective in group))
        most = max(1, NUMBERS_AT_ONCE // (architecture.weight_count + batch * sum(architecture.sizes)))
        parts = math.ceil(len(group) / most)
        for part in (group[first::parts] for first in range(parts)):
            if len(part) >= FEWEST:
                trained |= _descend(settings, part, batch)
    return [trained.get(objective) for objective in objectives]


def _descend(
    settings: Descent, objectives: list[NetworkObjective], batch: int
) -> dict[NetworkObjective, Network]:
    sizes, penalty = np.array([objective.n for objective in objectives]), objectives[0].penalty
    batches, firsts = math.ceil(sizes[0] / batch), (sizes.cumsum() - sizes)[:, None]
    inputs = np.concatenate([objective.design for objective in objectives]).T.copy()
    targets = np.concatenate([objective.targets for objective in objectives]).T.copy()
    # A short batch is filled up with points that have no share in its mean.
    is_point = (np.arange(batches * batch) < sizes[:, None]).reshape(len(sizes), batches, batch)
    counts = is_point.sum(axis=2)
    shares = is_point / counts[..., None]
    shufflers = {n: settings.rng(1, 0) for n in set(sizes.tolist())}

    theta, t = np.array([objective.initial for objective in objectives]), 0
    memory, update = (np.zeros_like(theta), np.zeros_like(theta)), OPTIMISERS[settings.optimizer].update
    eta = settings.step_sizes(0, settings.epochs * batches)
    first_losses = np.array([objective.rough_value(objective.initial) for objective in objectives])
    ceilings, recent = (
        BLOW_UP * np.where(first_losses, first_losses, 1.0),
        np.full((STABLE_EPOCHS, len(sizes)), np.nan),
    )
    gradients = StackedPass(objectives[0].architecture, len(sizes), bool(objectives[0].data.class_count))
    is_training, trained = np.ones(len(sizes), bool), {}
    for epoch in range(1, settings.epochs + 1):
        rows, summed_losses = np.zeros((len(sizes), batches * batch), np.intp), np.zeros(len(sizes))
        for n, rng in shufflers.items():
            rows[sizes == n, :n] = rng.permutation(n)
        rows = (rows + firsts).reshape(shares.shape)
        for at, longest in enumerate(counts.max(axis=0).tolist()):
            checkpoint()
            t, these = t + 1, rows[:, at, :longest]
            losses, g = gradients(
                theta, inputs.take(these, 1), targets.take(these, 1), shares[:, at, :longest]
            )
            theta, memory = update(theta, penalty.add_gradient(g, theta), memory, t, eta(t), settings)
            summed_losses += losses * counts[:, at]

        squares = theta * theta
        penalties = (penalty.l2 / 2 * squares + penalty.l1 * abs(theta)) @ penalty.mask
        recent[epoch % STABLE_EPOCHS] = latest = summed_losses / sizes + penalties
        is_training &= (summed_losses + penalties <= ceilings) & (squares.sum(axis=1) < HUGE_SQUARED_NORM)
        calm = settings.tolerance * np.maximum(np.maximum(latest, 1e-12 * first_losses), 1e-300)
        ends = is_training & ((np.ptp(recent, axis=0) < calm) | (epoch == settings.epochs))
        for at in np.flatnonzero(ends).tolist():
            if objectives[at].rough_value(theta[at]) <= ceilings[at]:
                trained[objectives[at]] = objectives[at].model(theta[at].copy())
        is_training &= ~ends
        if not is_training.any():
            break
    return trained


class StackedPass:
    """`FusedPass` for many networks. A layer's values are (units + 1, networks, points), and end in ones."""

    def __init__(self, architecture: Architecture, networks: int, classifies: bool) -> None:
        self.sizes, self.classifies = architecture.sizes, classifies
        self.activate, self.slope_of = activation_of(architecture.activation)
        if architecture.activation == "tanh":
            self.activate = _tanh
        self.gradient = np.empty((networks, architecture.weight_count))
        self._gradients, self._units = self._matrices(self.gradient), dict[int, list[Array]]()

    def __call__(self, theta: Array, inputs: Array, targets: Array, shares: Array) -> tuple[Array, Array]:
        """Each network's mean loss, and its gradient, which the next call overwrites.

        theta: (networks, weights). inputs and targets are laid out as layers. shares: (networks, points).
        """
        if (points := shares.shape[1]) not in self._units:
            self._units[points] = [np.ones((size + 1, *shares.shape)) for size in self.sizes[1:-1]]
        weights, units, slopes = self._matrices(theta), [inputs, *self._units[points]], []
        for W, (before, after) in zip(weights, pairwise(units), strict=False):
            z = _product(W.mT, before, after[:-1])
            a = self.activate(z)
            slopes.append(self.slope_of(z, a))
            if a is not z:
                z[...] = a
        losses, delta = self._loss(_product(weights[-1].mT, units[-1], np.empty_like(targets)), targets)
        delta *= shares
        for layer in reversed(range(len(weights))):
            np.matmul(units[layer].swapaxes(0, 1), delta.transpose(1, 2, 0), out=self._gradients[layer])
            if layer:
                delta = _product(weights[layer][:, :-1], delta, np.empty(slopes[-1].shape))
                delta *= slopes.pop()
        return np.vecdot(losses, shares), self.gradient

    def _loss(self, scores: Array, targets: Array) -> tuple[Array, Array]:
        """Each point's softmax loss or squared error, and its derivative by the scores."""
        if not self.classifies:
            residuals = scores - targets
            return residuals[0] ** 2, 2 * residuals
        scores -= scores.max(axis=0)
        odds = np.exp(scores)
        sums = odds.sum(axis=0)
        return np.log(sums) - (scores * targets).sum(axis=0), odds / sums - targets

    def _matrices(self, vectors: Array) -> list[Array]:
        """Each layer's W over b, (networks, inputs + 1, units), as a view."""
        matrices, end = [], 0
        for inputs, units in pairwise(self.sizes):
            start, end = end, end + (inputs + 1) * units
            matrices.append(vectors[:, start:end].reshape(-1, inputs + 1, units))
        return matrices


def _product(matrices: Array, values: Array, out: Array) -> Array:
    """Multiply each network's values by its own matrix."""
    np.matmul(matrices, values.swapaxes(0, 1), out=out.swapaxes(0, 1))
    return out


def _tanh(z: Array) -> Array:
    """1 − 2 / (1 + e²ᶻ), which takes half as long as NumPy's. It overwrites z, as its slope needs only a."""
    z += z
    np.exp(z, out=z)
    z += 1
    np.divide(-2, z, out=z)
    z += 1
    return z
