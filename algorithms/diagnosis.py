"""Notes that tell the user why training on a table went badly. They use a sample of the points."""

import numpy as np

from algorithms.core.arrays import Array, in_chunks, one_hot
from algorithms.core.caching import cached_property
from algorithms.core.data import Data
from algorithms.core.model import Model
from algorithms.features import FeatureMap

SAMPLE = 500
LARGE, SMALL = 20.0, 0.05  # the default step sizes and penalties suit values between these
UNEQUAL = 1000.0  # a ratio of two inputs' standard deviations that is worth a note


def scale_fault(X: Array, subject: str = "An input") -> str:
    """A clause that names the worst-scaled column of X, or "" if all are of ordinary size."""
    X = np.asfortranarray(X)  # sums down the columns are then many times quicker
    size, spread = np.sqrt((X * X).mean(axis=0)), X.std(axis=0)
    varies = spread > 1e-13 * size
    if size.max() > LARGE:
        return f"{subject} has values as large as {np.abs(X).max():,.6g}"
    if varies.any() and (least := spread[varies].min()) < SMALL:
        return f"{subject} varies by only about {least:.2g}"
    if (size > LARGE / 2 * spread)[varies].any():
        return f"{subject} lies far from 0 for how little it varies"
    return ""


def unequal_scales_note(X: Array, penalised: bool) -> str:
    """A note for a fit that reached its minimum, but whose weights are hard to read because the inputs have
    very different scales.
    """
    squares, sums = np.einsum("ij,ij->j", X, X), np.ones(len(X)) @ X
    if (squares - sums**2 / len(X)).min() > 2 * squares.max() / UNEQUAL**2:  # a quick test of the usual case
        return ""
    spread = X.std(axis=0)
    spread = spread[spread > 1e-13 * np.abs(X).max(axis=0)]
    if not len(spread) or spread.max() < UNEQUAL * spread.min():
        return ""
    effect = "the penalty treats them unequally" if penalised else "their weights cannot be compared"
    ratio = float(f"{spread.max() / spread.min():.2g}")
    return f"One input varies {ratio:,.6g} times as much as another, so {effect}. Standardise corrects this."


def lost_digits_note(X: Array, degree: int) -> str:
    """A note for inputs so far from 0 that their powers are almost multiples of each other."""
    size, spread = np.abs(X).max(axis=0), np.ptp(X, axis=0)
    varies = spread > 1e-13 * size
    if degree < 2 or not (degree * np.log10(4 * size[varies] / spread[varies]) > 9).any():
        return ""
    return (
        "Rounding may keep this fit above its minimum, because high powers of these inputs are almost alike. "
        "Switch Standardise on, or lower the degree."
    )


class Diagnosis:
    """Compares a model with two simple ones: the best constant, and least squares on the same features."""

    def __init__(self, data: Data, model: Model, features: FeatureMap, is_linear: bool = True) -> None:
        rows = np.random.default_rng(0).choice(data.n, min(SAMPLE, data.n), replace=False)
        self.X, self.y, self.classes = data.X[rows], data.y[rows], data.class_count
        self.targets = one_hot(self.y, self.classes) if self.classes else self.y[:, None]
        self.model, self.features, self.is_linear = model, features, is_linear

    @cached_property
    def _outputs(self) -> Array:
        return in_chunks(self.model.outputs, self.X, self.model.rows_at_once)

    @cached_property
    def _centred_features(self) -> Array:
        features = self.features(self.X)
        return np.asarray(features - features.mean(axis=0))

    @cached_property
    def _least_squares(self) -> Array:
        mean, size = self.targets.mean(axis=0), np.abs(self._centred_features).max(axis=0)
        columns = self._centred_features / np.where(size > 0, size, 1.0)
        return np.asarray(mean + columns @ np.linalg.lstsq(columns, self.targets - mean, rcond=1e-8)[0])

    def _error(self, outputs: Array) -> float:
        wrong = outputs.argmax(axis=1) != self.y if self.classes else (outputs[:, 0] - self.y) ** 2
        return float(wrong.mean())

    def _variation(self, outputs: Array) -> float:
        """How much these outputs vary from point to point, as a share of how much the targets do."""
        wanted = self.targets.var(axis=0).sum()
        return float(np.sqrt(outputs.var(axis=0).sum() / wanted)) if wanted > 0 else np.nan

    def has_learned_little(self) -> bool:
        """Whether the model's error is closer to a constant's error than to that of a useful linear fit."""
        error, constant = self._error(self._outputs), self._error(self.targets.mean(axis=0, keepdims=True))
        possible = self._error(self._least_squares)
        if possible < 0.8 * constant:
            return error > (possible + constant) / 2
        return not self.is_linear and error > 0.9 * constant > 0

    def is_flattened(self, l2: float, l1: float = 0.0) -> bool:
        """Whether the model is nearly constant because of its penalties, although the data has a pattern."""
        variation = self._variation(self._outputs)
        one_class = bool(self.classes) and not np.ptp(self._outputs.argmax(axis=1))
        if not (variation < 0.2 or one_class):
            return False
        size = float(self._centred_features.std(axis=0).max())
        if not self.is_linear:  # the later layers' inputs have a size of about 1
            size = 0.1 * min(size, 1.0)
        if not (l2 > 0.1 * size**2 or l1 > 0.05 * size * self.targets.std(axis=0).max()):
            return False
        possible = self._variation(self._least_squares) if self.is_linear else 0.5
        return possible > 0.3 and (variation < 0.2 * possible or (one_class and self.has_learned_little()))

    def flat_note(self, cause: str) -> str:
        small = self.X.std(axis=0).max() < 10 * SMALL
        remedy = "Lower it, or switch Standardise on" if small else "Lower it"
        return f"{cause} is so strong that the model is almost flat. {remedy}."

    def penalty_note(self, l2: float, l1: float = 0.0) -> str:
        if not (l2 or l1) or not self.is_flattened(l2, l1):
            return ""
        return self.flat_note("The penalty" if l2 and l1 else "The L2 penalty" if l2 else "The L1 penalty")
