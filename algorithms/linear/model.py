"""The linear model f(x) = θ·φ(x) + θ₀, and its objective under any loss."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from algorithms.core.arrays import ALL, Array, Rows, in_chunks, one_hot, rows_for, softmax, take
from algorithms.core.caching import cached_property
from algorithms.core.data import Data
from algorithms.core.editable import editable_of, runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.core.model import Model
from algorithms.core.step import ClassText
from algorithms.descent import losses
from algorithms.descent.objective import Penalty, term_scale
from algorithms.descent.tabular import TabularObjective
from algorithms.descent.typed_losses import MarginLoss, TypedLoss
from algorithms.features import FeatureMap, pretty_term, subscript

GradientRule = Callable[[Array, Array, Array], tuple[float, Array]]  # Φ, targets, θ → mean loss, gradient


@dataclass(frozen=True, eq=False)
class LinearModel(Model):
    """`vector` is a flattened (p + 1, m) matrix: θ, with θ₀ as its last row.

    m is 1 in regression and for two classes; otherwise each class has its own column.
    """

    features: FeatureMap
    vector: Array
    loss: losses.LossFunction

    @property
    def matrix(self) -> Array:
        return self.vector.reshape(len(self.features.terms) + 1, -1)

    @property
    def probabilistic(self) -> bool:
        return self.loss in (losses.log_loss, losses.softmax_loss)

    @property
    def rows_at_once(self) -> int:
        return rows_for(len(self.vector))

    def linear_scores(self, Z: Array) -> Array:
        return np.asarray(self.features(Z) @ self.matrix[:-1] + self.matrix[-1])

    def _linear_scores_of(self, X: Array) -> Array:
        return in_chunks(self.linear_scores, self.standardised(X), self.rows_at_once)

    def outputs(self, Z: Array) -> Array:
        return self._class_scores(self.linear_scores(Z))

    def check_formulas(self, Z: Array) -> None:
        self.features.check(Z)

    def _class_scores(self, scores: Array) -> Array:
        if len(self.classes) == 2 and scores.shape[1] == 1:
            # A sigmoid of f is a softmax of (0, f).
            scores = np.hstack([np.zeros_like(scores) if self.probabilistic else -scores, scores])
        return softmax(scores) if self.probabilistic else scores

    def loss_on(self, X: Array, y: Array) -> float | None:
        if self.loss is losses.mistakes:
            return None  # counts over sets of different sizes cannot be compared
        targets = one_hot(y, len(self.classes)) if len(self.classes) else y[:, None]
        if self.loss in (losses.hinge, losses.log_loss) or isinstance(self.loss, MarginLoss):
            targets = (2 * targets - 1)[:, -self.matrix.shape[1] :]
        return self.loss(self._linear_scores_of(X), targets)[0] / len(X)

    def typed_loss_note(self, Z: Array, targets: Array) -> str:
        if not isinstance(self.loss, TypedLoss):
            return ""
        return self.loss.note(in_chunks(self.linear_scores, Z, self.rows_at_once), targets)

    def raw_weights(self) -> tuple[list[str], Array] | None:
        """The terms and the matrix in the user's units, with a single column for two classes."""
        return self.features.in_raw_units(self.context.inputs, self._one_column_for_two(self.matrix))

    def parameters(self) -> dict[str, Any]:
        raw = self.raw_weights()
        terms, matrix = raw or (self.features.terms, self._one_column_for_two(self.matrix))
        columns = matrix[:, 0] if matrix.shape[1] == 1 else matrix
        found = {"weights": columns[:-1].T.tolist(), "offset": columns[-1].tolist(), "terms": terms}
        if raw is None:  # these weights have no form in the raw inputs
            scaler = self.context.inputs
            found["standardization"] = {"mean": scaler.mean.tolist(), "scale": scaler.scale.tolist()}
        return found

    def hyperplanes(self) -> tuple[Array, Array] | None:
        raw = self.raw_weights() if self.features.is_plain and len(self.classes) else None
        if raw is None:
            return None
        terms, matrix = raw
        normals = np.zeros((matrix.shape[1], len(self.features.low)))
        normals[:, [int(term[1:]) - 1 for term in terms]] = matrix[:-1].T
        return normals, matrix[-1]

    def margins(self, X: Array) -> Array | None:
        if len(self.classes) != 2:
            return None
        return self._one_column_for_two(self._linear_scores_of(X))[:, 0]

    def vector_names(self) -> list[str]:
        names = [f"θ{subscript(row + 1)}" for row in range(len(self.features.terms))]
        if self.features.kind in ("poly", "sine", "typed"):
            names = [f"{name} [{pretty_term(t)}]" for name, t in zip(names, self.features.terms, strict=True)]
        columns = self.matrix.shape[1]
        names.append("θ₀")
        if columns == 1:
            return names
        return [ClassText.of(f"{name}, class", column) for name in names for column in range(columns)]

    def penalised(self) -> Array:
        return np.arange(len(self.vector)) < self.matrix[:-1].size

    def with_vector(self, vector: Array) -> Self:
        return replace(self, vector=vector)

    def embeddings(self) -> dict[str, list[str]]:
        return {} if self.features.is_plain else {"Features": [pretty_term(t) for t in self.features.terms]}

    def embed(self, X: Array, space: str) -> Array:
        return self.features(self.standardised(X))

    def read_out(self, coordinates: Array, space: str) -> Array | None:
        return self._class_scores(coordinates @ self.matrix[:-1] + self.matrix[-1])

    def read_out_weights(self, space: str) -> Array | None:
        return self.matrix

    def _one_column_for_two(self, columns: Array) -> Array:
        return columns[:, 1:] - columns[:, :1] if columns.shape[1] == 2 else columns


class LinearObjective(TabularObjective):
    """The mean of loss(Φθ, targets) plus a penalty. Φ is (n, p + 1), its last column the offset's."""

    def __init__(
        self,
        data: Data,
        features: FeatureMap,
        loss: losses.LossFunction,
        targets: Array,
        l2: float = 0.0,
        l1: float = 0.0,
        offset: bool = True,
        gradient_rule: GradientRule | None = None,  # only a descent needs one
        in_batches: bool = False,
    ) -> None:
        self.gradient_rule = gradient_rule
        self.data, self.features, self.loss = data, features, loss
        self.targets = targets if in_batches else np.asfortranarray(targets)
        self.design = features.design(data.X, by_column=not in_batches)
        self.design[:, -1] = offset  # without an offset, θ₀ has no effect and no gradient
        self.shape = (self.design.shape[1], targets.shape[1])
        self.initial = np.zeros(self.shape).ravel()
        mask = np.ones(self.shape)
        mask[-1] = 0
        self.penalty = Penalty(mask.ravel(), l2, l1)
        self.has_offset = offset

    @cached_property
    def term_scale(self) -> Array:  # type: ignore[override]
        return np.repeat(term_scale(self.design), self.shape[1])

    def check_start(self) -> None:
        """Raise a ValueError if a typed loss has no finite value or slope before the first update."""
        if isinstance(self.loss, TypedLoss):
            scores = self.design @ self.initial.reshape(self.shape)
            if trouble := self.loss.why_not_finite(scores, self.targets):
                raise ValueError(trouble)

    def model(self, vector: Array) -> LinearModel:
        return LinearModel(self.data.context, self.features, vector, self.loss)

    def data_loss(self, model: Model, rows: Rows = ALL) -> float:
        assert isinstance(model, LinearModel)
        checkpoint()
        design = self.design[rows]
        return self.loss(design @ model.matrix, self.targets[rows])[0] / len(design)

    def data_gradient(self, vector: Array, rows: Rows, rng: np.random.Generator) -> tuple[float, Array]:
        X, y = take(self.design, rows), take(self.targets, rows)
        loss, gradient = self.rule_gradient(X, y, vector.reshape(self.shape))
        return loss, gradient.ravel()

    def rule_gradient(self, X: Array, y: Array, theta: Array) -> tuple[float, Array]:
        """`gradient_rule` for y: (n, m) and theta: (p + 1, m). The user's code gets a column at a time."""
        rule = self.gradient_rule
        assert rule is not None
        if not runs_user_code() or editable_of(rule) is None or self.loss is losses.softmax_loss:
            return rule(X, y, theta)
        columns = [rule(X, targets, weights) for targets, weights in zip(y.T, theta.T, strict=True)]
        return sum(loss for loss, _ in columns), np.column_stack([gradient for _, gradient in columns])

    def adopt(self, model: Model) -> Array | None:
        if not isinstance(model, LinearModel) or model.features.terms != self.features.terms:
            return None
        if model.matrix.shape != self.shape or not self.data.context.has_classes(model.classes):
            return None
        return model.vector if self.has_offset else model.vector * self.penalty.mask
