"""A network's objective, with its gradient by back-propagation."""

from collections.abc import Callable
from functools import cache, partial
from typing import Literal

import numpy as np

from algorithms.core.arrays import ALL, Array, Rows, parts_of, rows_for, take
from algorithms.core.data import Data
from algorithms.core.editable import agrees, runs_user_code
from algorithms.core.model import Model
from algorithms.descent.losses import LossFunction
from algorithms.descent.objective import Penalty, term_scale
from algorithms.descent.tabular import TabularObjective
from algorithms.features import FeatureMap
from algorithms.network.backpropagation import Layer, Statistics, Trace
from algorithms.network.fused import FusedPass
from algorithms.network.layers import Architecture, flattened
from algorithms.network.model import Network

Init = Literal["fan-in", "he", "zeros"]
VARIANCE_TIMES_FAN_IN = {"fan-in": 1.0, "he": 2.0, "zeros": 0.0}
RUNNING_SHARE = 0.1  # the weight of each new batch in the running statistics
MAX_BATCH_ACTIVATIONS = 10_000_000


class NetworkObjective(TabularObjective):
    def __init__(
        self,
        data: Data,
        features: FeatureMap,
        architecture: Architecture,
        loss: LossFunction,
        l2: float,
        l1: float,
        dropout: float,
        input_noise: float,
        back_propagate: Callable[..., tuple[float, list[Layer], list[Trace]]],
        fused: bool,
    ) -> None:
        """`fused` runs the fast form in place of `back_propagate`."""
        self.back_propagate, self.fused, self.loss = back_propagate, fused, loss
        self.data, self.features, self.architecture = data, features, architecture
        self.dropout, self.input_noise = dropout, input_noise
        self.design, self.targets = features.design(data.X), data.targets
        mask, self.term_scale = np.zeros(architecture.weight_count), np.ones(architecture.weight_count)
        for layer in architecture.layers(mask):
            layer.W[:] = 1
        if features.kind in ("poly", "typed"):
            architecture.layers(self.term_scale)[0].W[:] = term_scale(self.design)[:-1, None]
        self.penalty = Penalty(mask, l2, l1)
        hidden = architecture.sizes[1:-1] if architecture.batch_norm else ()
        self.running: Statistics = tuple((np.zeros(units), np.ones(units)) for units in hidden)
        # Batch normalisation needs the whole batch at once. Otherwise a large batch is split into chunks.
        self.rows_at_once = data.n if hidden else max(256, rows_for(sum(architecture.sizes)))
        self._fused_pass = cache(partial(FusedPass, architecture, self.loss))

    def initialise(self, init: Init, balanced: bool, rng: np.random.Generator) -> None:
        """Random weights break the symmetry between units; their variance keeps z near size 1."""
        vector = np.zeros(self.architecture.weight_count)
        for W, _, gain in self.architecture.layers(vector):
            W[:] = rng.normal(size=W.shape) * np.sqrt(VARIANCE_TIMES_FAN_IN[init] / len(W))
            if gain is not None:
                gain[:] = 1
        self.initial = vector * self.term_scale if balanced else vector

    def model(self, vector: Array) -> Network:
        return Network(self.data.context, self.features, self.architecture, vector, self.running, self.loss)

    def data_loss(self, model: Model, rows: Rows = ALL) -> float:
        assert isinstance(model, Network)
        scores = model.last_scores(self.data.X[rows])
        return self.loss(scores, self.targets[rows])[0] / len(scores)

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        inputs, targets = take(self.design, rows)[:, :-1], take(self.targets, rows)
        n = len(inputs)
        if self.input_noise:
            inputs = self.features(self.data.X[rows] + rng.normal(0, self.input_noise, (n, self.data.d)))
        if n <= self.rows_at_once:
            loss, gradient = self._back_propagate(vector, inputs, targets, rng)
            return loss / n, gradient / n
        loss, gradient = 0.0, np.zeros_like(vector)
        for part in parts_of(n, self.rows_at_once):
            part_loss, part_gradient = self._back_propagate(vector, inputs[part], targets[part], rng)
            loss, gradient = loss + part_loss, gradient + part_gradient
        return loss / n, gradient / n

    def _back_propagate(
        self, vector: Array, inputs: Array, targets: Array, rng: np.random.Generator
    ) -> tuple[float, Array]:
        if self.fused and not runs_user_code():
            return self._fused_pass(len(inputs))(vector, inputs, targets)
        layers, f = self.architecture.layers(vector), self.architecture.f
        loss, gradients, traces = self.back_propagate(
            layers, inputs, targets, f, self.loss, self.dropout, rng
        )
        if self.running and len(inputs) > 1:  # one point says nothing about a variance
            latest = (trace.normalised for trace in traces if trace.normalised is not None)
            self.running = tuple(
                (
                    mean + RUNNING_SHARE * (new.mean - mean),
                    variance + RUNNING_SHARE * (new.variance - variance),
                )
                for (mean, variance), new in zip(self.running, latest, strict=True)
            )
        gradient = flattened(gradients)
        if self.fused and agrees(
            gradient, (fast := self._fused_pass(len(inputs))(vector, inputs, targets))[1]
        ):
            return fast
        return loss, gradient

    def adopt(self, model: Model) -> Array | None:
        if not isinstance(model, Network) or model.architecture != self.architecture:
            return None
        if model.features.terms != self.features.terms or not self.data.context.has_classes(model.classes):
            return None
        self.running = model.running
        return model.vector
