"""What every trained model can do. A subclass supplies `outputs`, and may add a faster `mesh_outputs`."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, in_chunks, mesh
from algorithms.core.data import Context, as_inputs, as_numbers, in_trained_order


@dataclass(frozen=True, eq=False)
class Model:
    """An immutable predictor. Its public methods take and give the user's own labels and units."""

    context: Context

    def outputs(self, Z: Array) -> Array:
        """(n, d) standardised inputs → (n, classes) scores, or (n, 1) predictions."""
        raise NotImplementedError

    def mesh_outputs(self, xs: Array, ys: Array) -> Array:
        """`outputs` at every pair of the ascending xs and ys: (len(ys), len(xs), columns)."""
        return self._outputs_in_chunks(mesh(xs, ys)).reshape(len(ys), len(xs), -1)

    @property
    def probabilistic(self) -> bool:
        """Whether the scores are probabilities. If not, they are margins."""
        return True

    @property
    def rows_at_once(self) -> int:
        return 8192

    @property
    def classes(self) -> Array:
        return np.array([]) if self.context.classes is None else self.context.classes

    def scores(self, X: Any) -> Array:
        """(n, d) → (n, classes). In regression the one column is the prediction."""
        return self._in_target_units(self._outputs_in_chunks(self.standardised(X)))

    def predict(self, X: Any) -> Array:
        """(n, d) → (n,) labels or numbers. Of classes with equal scores, the earlier wins."""
        scores = self.scores(X)
        if np.isnan(scores).any():
            self.check_formulas(self.standardised(X))
        if not len(self.classes):
            return scores[:, 0]
        return np.asarray(self.classes[self.merits(scores).argmax(axis=-1)])

    def check_formulas(self, Z: Array) -> None:
        """Raise a ValueError if a typed formula has no value at one of these places, whose scores are NaN."""

    def merits(self, scores: Array) -> Array:
        """The values that `predict` maximises: the scores, weighted by the costs if there are any.

        Predicting k costs Σ_{j≠k} cost_j p_j on average, which is least where cost_k p_k is greatest.
        """
        return scores if self.context.costs is None else scores * self.context.costs

    def grid(self, xs: Any, ys: Any) -> Array:
        """Scores on a mesh, (len(ys), len(xs), classes): the fast path for drawing."""
        mean, scale = self.context.inputs.mean, self.context.inputs.scale
        if len(mean) != 2:
            raise ValueError(f"A grid needs a model of 2 inputs, and this one has {len(mean)}.")
        xs, ys = as_numbers(xs, "xs").ravel(), as_numbers(ys, "ys").ravel()
        if xs.size * ys.size == 0 or (np.diff(xs) <= 0).any() or (np.diff(ys) <= 0).any():
            scores = self.scores(mesh(xs, ys))
            return scores.reshape(len(ys), len(xs), scores.shape[1])
        with np.errstate(all="ignore"):
            outputs = self.mesh_outputs((xs - mean[0]) / scale[0], (ys - mean[1]) / scale[1])
        return self._in_target_units(outputs)

    def parameters(self) -> dict[str, Any]:
        """What was learned, in the data's own units, as plain lists and numbers."""
        return {}

    def standardised(self, X: Any) -> Array:
        scaler = self.context.inputs
        inputs = as_inputs(in_trained_order(X, self.context.columns), len(scaler.mean))
        return inputs if scaler.is_identity else scaler.apply(inputs)

    def _repr_png_(self) -> bytes | None:
        """The picture for Jupyter. The drawing code is outside this package, so it is imported late."""
        png: bytes | None = resolve_name("playground.scripting.pictures:model_png")(self)
        return png

    def _outputs_in_chunks(self, Z: Array) -> Array:
        with np.errstate(all="ignore"):
            return in_chunks(self.outputs, Z, self.rows_at_once)

    def _in_target_units(self, outputs: Array) -> Array:
        target = self.context.target
        return outputs if target.is_identity else target.undo(outputs)


@dataclass(frozen=True, eq=False)
class Blank(Model):
    """The model that has learned nothing: all classes are equally likely, and every target is 0."""

    def outputs(self, Z: Array) -> Array:
        count = len(self.classes)
        return np.full((len(Z), count), 1 / count) if count else np.zeros((len(Z), 1))
