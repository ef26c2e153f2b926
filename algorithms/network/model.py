"""A network with given weights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import Array, in_chunks, one_hot, parts_of, rows_for, softmax
from algorithms.core.caching import cached_property
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Model
from algorithms.descent import losses
from algorithms.features import FeatureMap, pretty_term
from algorithms.formulas.formula import Formula
from algorithms.network.backpropagation import NORM_EPSILON, Layer, Statistics, Trace, forward
from algorithms.network.layers import Architecture, activation_of

SINGLE_PRECISION_LIMIT = 300.0  # beyond this, inputs or weights lose visible digits in float32


@dataclass(frozen=True, eq=False)
class Network(Model):
    features: FeatureMap
    architecture: Architecture
    vector: Array
    running: Statistics
    loss: losses.LossFunction

    @cached_property
    def layers(self) -> list[Layer]:
        return self.architecture.layers(self.vector)

    @property
    def rows_at_once(self) -> int:
        return max(64, rows_for(2 * sum(self.architecture.sizes)))

    @property
    def typed_activation(self) -> Formula | None:
        return None if isinstance(self.architecture.activation, str) else self.architecture.activation

    @np.errstate(all="ignore")
    def check_formulas(self, Z: Array) -> None:
        self.features.check(Z)
        if (formula := self.typed_activation) is None or not np.isfinite(self.vector).all():
            return
        for part in parts_of(len(Z), self.rows_at_once):
            for trace in self.trace(Z[part])[:-1]:
                if trouble := formula.why_not_finite(z=trace.z):
                    raise ValueError(trouble)

    def trace(self, Z: Array) -> list[Trace]:
        return forward(self.layers, self.features(Z), self.architecture.f, running=self.running)

    def last_scores(self, Z: Array) -> Array:
        return in_chunks(lambda rows: self.trace(rows)[-1].z, Z, self.rows_at_once)

    def outputs(self, Z: Array) -> Array:
        return self._linked(self.last_scores(Z))

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        """The same pass in single precision with a row per unit, which is several times faster."""
        layers = [self._folded(depth) for depth in range(len(self.layers))]
        largest = max(np.abs(part).max() for part in (xs, ys, *(W for W, _ in layers)))
        if self.typed_activation or not self.features.is_plain or not largest < SINGLE_PRECISION_LIMIT:
            return super().mesh_outputs(xs, ys)
        layers[0] = self.features(np.eye(2)) @ layers[0][0], layers[0][1]  # an input may be left out
        matrices = [np.vstack([W, b]).T for W, b in layers]
        activate = activation_of(self.architecture.activation).apply
        if self.architecture.activation == "tanh":
            matrices, activate = _for_falling_sigmoid(matrices), _falling_sigmoid
        is_binary = len(self.classes) == 2  # then only the difference of the two scores matters
        last = (matrices[-1][0] - matrices[-1][1] if is_binary else matrices[-1]).astype(np.float32)
        outputs = np.empty((len(ys) * len(xs), len(matrices[-1])))
        hidden = [W.astype(np.float32) for W in matrices[:-1]]
        for cells, units in self._last_inputs(hidden, activate, xs, ys):
            scores = (last @ units).astype(float)
            if is_binary:
                outputs[cells, 1] = later = 1 / (1 + np.exp(scores))
                outputs[cells, 0] = 1 - later
            else:
                outputs[cells] = self._linked(scores.T)
        return outputs.reshape(len(ys), len(xs), -1)

    def _last_inputs(
        self, matrices: list[Array], activate: Callable[[Array], Array], xs: Array, ys: Array
    ) -> Iterator[tuple[slice, Array]]:
        """Yield the last layer's inputs for one band of the mesh at a time.

        The arrays are reused for each band. Their last row is all ones, and multiplies the offset b.
        """
        rows = min(-(-self.rows_at_once // len(xs)), len(ys))
        units = [np.ones((size + 1, rows * len(xs)), np.float32) for size in (2, *map(len, matrices))]
        units[0][0] = np.tile(xs, rows)
        for first in range(0, len(ys), rows):
            checkpoint()
            first = min(first, len(ys) - rows)
            units[0][1] = ys[first : first + rows].repeat(len(xs))
            for W, inputs, outputs in zip(matrices, units, units[1:], strict=False):
                z = np.matmul(W, inputs, out=outputs[:-1])
                z[:] = activate(z)
            yield slice(first * len(xs), (first + rows) * len(xs)), units[-1]

    def _folded(self, depth: int) -> tuple[Array, Array]:
        """In prediction batch normalisation is affine, so it folds into W and b."""
        W, b, gain = self.layers[depth]
        if gain is None:
            return W, b
        mean, variance = self.running[depth]
        factor = gain / np.sqrt(variance + NORM_EPSILON)
        return W * factor, b - mean * factor

    def _linked(self, scores: Array) -> Array:
        return softmax(scores) if len(self.classes) else scores

    def targets_for(self, y: Array) -> Array:
        return one_hot(y, len(self.classes)) if len(self.classes) else self.context.target.apply(y[:, None])

    def loss_on(self, X: Array, y: Array) -> float | None:
        return self.loss(self.last_scores(self.standardised(X)), self.targets_for(y))[0] / len(X)

    def margins(self, X: Array) -> Array | None:
        return self.last_scores(self.standardised(X)) @ [-1.0, 1.0] if len(self.classes) == 2 else None

    def parameters(self) -> dict[str, Any]:
        layers = [self._folded(depth) for depth in range(len(self.layers))]
        found: dict[str, Any] = {"activation": self.architecture.activation, "terms": self.features.terms}
        if self.typed_activation:
            found |= {"activation": "typed", "activation_formula": str(self.typed_activation)}
        inputs, target = self.context.inputs, self.context.target
        if (raw := self.features.in_raw_units(inputs, np.vstack(layers[0]))) is not None:
            found["terms"], layers[0] = raw[0], (raw[1][:-1], raw[1][-1])
        else:
            found["standardization"] = {"mean": inputs.mean.tolist(), "scale": inputs.scale.tolist()}
        layers[-1] = layers[-1][0] * target.scale, target.undo(layers[-1][1])
        return found | {"layers": [{"weights": W.tolist(), "offset": b.tolist()} for W, b in layers]}

    def vector_names(self) -> list[str]:
        names = []
        for depth, (W, b, gain) in enumerate(self.layers, 1):
            names += [f"W{depth}[{i + 1}→{j + 1}]" for i, j in np.ndindex(W.shape)]
            for letter in ("b",) if gain is None else ("b", "gain"):
                names += [f"{letter}{depth}[{j + 1}]" for j in range(len(b))]
        return names

    def penalised(self) -> Array:
        mask = np.zeros(len(self.vector), bool)
        for layer in self.architecture.layers(mask):
            layer.W[:] = True
        return mask

    def with_vector(self, vector: Array) -> Self:
        return replace(self, vector=vector)

    def embeddings(self) -> dict[str, list[str]]:
        spaces = {} if self.features.is_plain else {"Features": [pretty_term(t) for t in self.features.terms]}
        for depth, units in enumerate(self.architecture.sizes[1:-1], 1):
            spaces[f"Hidden layer {depth}"] = [f"unit {unit + 1}" for unit in range(units)]
        return spaces

    def embed(self, X: Array, space: str) -> Array:
        depth = 0 if space == "Features" else int(space.split()[-1])
        return in_chunks(lambda Z: self.trace(Z)[depth].inputs, self.standardised(X), self.rows_at_once)

    def read_out(self, coordinates: Array, space: str) -> Array | None:
        weights = self.read_out_weights(space)
        return None if weights is None else self._linked(coordinates @ weights[:-1] + weights[-1])

    def read_out_weights(self, space: str) -> Array | None:
        return np.vstack(self.layers[-1][:2]) if space == list(self.embeddings())[-1] else None


def _falling_sigmoid(z: Array) -> Array:
    """1 / (1 + eᶻ), in place."""
    np.exp(z, out=z)
    z += 1
    return np.divide(1, z, out=z)


def _for_falling_sigmoid(matrices: list[Array]) -> list[Array]:
    """Rewrite a tanh network with tanh z = 1 − 2 / (1 + e²ᶻ), since exp takes half as long as tanh.

    Each matrix is (units, inputs + 1), with the offsets in its last column.
    """
    later = [np.column_stack([-2 * W[:, :-1], W.sum(axis=1)]) for W in matrices[1:]]
    *hidden, last = matrices[0], *later
    return [*(2 * W for W in hidden), last]
