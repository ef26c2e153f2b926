"""Checking, encoding and standardising what a learner is given."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from algorithms.core.arrays import Array, centre, one_hot
from algorithms.core.caching import cached_property

UNLABELLED = -1
MAX_CLASSES = 20
LARGEST_VALUE = 1e100  # sums of squares stay finite
SMALLEST_SPREAD = 1e-100  # and variances do not round to zero


@dataclass(frozen=True, eq=False)
class Scaler:
    """z = (x − mean) / scale, column by column."""

    mean: Array
    scale: Array

    @classmethod
    def identity(cls, columns: int) -> "Scaler":
        return cls(np.zeros(columns), np.ones(columns))

    @classmethod
    def fitted(cls, X: Array) -> "Scaler":
        return cls(centre(X), spread(X)) if len(X) else cls.identity(X.shape[1])

    @cached_property
    def is_identity(self) -> bool:
        return not self.mean.any() and bool((self.scale == 1).all())

    def apply(self, X: Array) -> Array:
        return np.asarray((X - self.mean) / self.scale)

    def undo(self, Z: Array) -> Array:
        return np.asarray(Z * self.scale + self.mean)

    def undo_covariance(self, covariance: Array) -> Array:
        return np.asarray(covariance * np.outer(self.scale, self.scale))


def spread(X: Array) -> Array:
    """Each column's standard deviation, or 1 where it is constant up to rounding."""
    size = np.abs(X).max(axis=0)
    size = np.where(size > 0, size, 1.0)
    relative = (X / size).std(axis=0)  # dividing first keeps the squares finite
    return np.where((relative > 1e-13) & (relative * size > SMALLEST_SPREAD), relative * size, 1.0)


@dataclass(frozen=True, eq=False)
class Context:
    """What a model needs in order to give its results in the user's labels and units."""

    inputs: Scaler
    target: Scaler
    classes: Array | None = None  # None in regression and without labels
    costs: Array | None = None
    columns: tuple[str, ...] | None = None  # the inputs' names, if they came in a data frame
    # The learner and some of X and y, from which a notebook draws the model.
    example: Any = field(default=None, repr=False)

    def has_classes(self, classes: Array) -> bool:
        return bool(classes.tolist() == ([] if self.classes is None else self.classes.tolist()))


@dataclass(frozen=True, eq=False)
class Data:
    """Training data as learners see it.

    X: (n, d) inputs, standardised if that was asked for.
    y: (n,) class indices (UNLABELLED where there is none), or targets.
    """

    X: Array
    y: Array
    context: Context

    @property
    def n(self) -> int:
        return len(self.X)

    @property
    def d(self) -> int:
        return int(self.X.shape[1])

    @property
    def class_count(self) -> int:
        return 0 if self.context.classes is None else len(self.context.classes)

    @property
    def targets(self) -> Array:
        """One-hot classes (n, classes), or the regression target as a column (n, 1)."""
        return one_hot(self.y, self.class_count) if self.class_count else self.y[:, None]

    @property
    def signs(self) -> Array:
        """±1 for one class against the rest: (n, classes), or (n, 1) for the later of two."""
        signs: Array = 2 * self.targets - 1
        return signs[:, 1:] if self.class_count == 2 else signs

    def places(self, rows: Any) -> Array:
        """The coordinates of these rows in the user's units. In regression the last column is the target."""
        inputs = self.context.inputs.undo(self.X[rows])
        if self.class_count or not len(self.y):
            return inputs
        return np.column_stack([inputs, self.context.target.undo(self.y[rows])])


def largest_size(values: Array) -> float:
    """The largest absolute value. It is NaN if any value is."""
    return float(np.maximum(values.max(initial=0), -values.min(initial=0)))


def as_numbers(values: Any, name: str) -> Array:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        numbers = np.array(values, dtype=float, order="C")
    except (TypeError, ValueError):
        if hasattr(values, "select_dtypes") and len(
            others := values.select_dtypes(exclude=["number", "bool"]).columns
        ):
            raise ValueError(
                f"The column {others[0]!r} of {name} does not hold numbers. "
                "Leave it out, or encode it, for example with pandas.get_dummies."
            ) from None
        if hasattr(values, "isna") and np.any(np.asarray(values.isna())):
            raise ValueError(f"{name} has missing values. Remove those rows or fill them in.") from None
        raise ValueError(f"{name} must hold real numbers, in rows of equal length.") from None
    size = largest_size(numbers)
    if not math.isfinite(size):
        raise ValueError(f"{name} contains NaN or infinity. Remove those rows or fill them in.")
    if size > LARGEST_VALUE:
        raise ValueError(f"{name} contains a value beyond {LARGEST_VALUE:g}. Rescale it.")
    return numbers


def as_inputs(X: Any, columns: int | None = None, columns_if_empty: int = 1) -> Array:
    """A private (n, d) copy of X."""
    inputs = as_numbers(X, "X")
    if inputs.shape == (0,):
        inputs = inputs.reshape(0, columns or columns_if_empty)
    if inputs.ndim != 2 or not inputs.shape[1]:
        raise ValueError(f"X must have the shape (points, features), not {inputs.shape}.")
    if columns is not None and inputs.shape[1] != columns:
        raise ValueError(f"X has {inputs.shape[1]} columns, but the model was trained on {columns}.")
    return inputs


def column_names(X: Any) -> tuple[str, ...] | None:
    """The names of a data frame's columns, if they are strings and all differ."""
    names = tuple(getattr(X, "columns", ()))
    return (
        names if all(isinstance(name, str) for name in names) and 0 < len(set(names)) == len(names) else None
    )


def in_trained_order(X: Any, trained: tuple[str, ...] | None) -> Any:
    """Put a data frame's columns in the order in which the model was trained on them."""
    if trained is None or (given := column_names(X)) in (None, trained):
        return X
    if given is None or set(given) != set(trained):
        raise ValueError(
            f"X has the columns {list(given or ())}, but the model was trained on {list(trained)}."
        )
    return X[list(trained)]


def as_column(y: Any, n: int) -> tuple[Array, Array]:
    """The known entries of y, and a mask of the n rows that have one.

    An entry is unknown if it is None or masked, or if pandas counts it as missing.
    """
    if y is None:
        if n:
            raise ValueError("This learner needs y: a label or a target for each point.")
        y = []
    if hasattr(y, "isna") and (gaps := np.asarray(y.isna())).any():
        # pandas has several markers for a missing value
        y = np.ma.masked_array(np.asarray(y, dtype=object), gaps)
    if isinstance(y, list | tuple) and not any(isinstance(entry, list | np.ndarray) for entry in y):
        column = np.fromiter(y, object, len(y))  # or NumPy would merge 1 with "1", and unpack tuples
    else:
        column = np.asarray(y, dtype=object if isinstance(y, list) else None)
    if column.shape not in ((n,), (n, 1)):
        raise ValueError(f"y must have one entry for each of the {n} points, not the shape {column.shape}.")
    column = column.reshape(n)
    known = ~np.ma.getmaskarray(y).reshape(n) if np.ma.isMaskedArray(y) else np.ones(n, bool)
    if column.dtype == object:
        known &= np.array([entry is not None and type(entry).__name__ != "NAType" for entry in column], bool)
    return column.copy() if known.all() else column[known], known


def encode_labels(labels: Array) -> tuple[Array, Array]:
    """The sorted classes, and each label's index among them."""
    if (labels != labels).any():
        raise ValueError("y contains NaN. Mark an unlabelled point with None.")
    try:
        classes, indices = _unique(labels)
    except TypeError:
        raise ValueError("The labels cannot be sorted: do not mix numbers and text.") from None
    if len(classes) > MAX_CLASSES:
        raise ValueError(f"There are {len(classes):,} classes, and the limit is {MAX_CLASSES}.")
    if classes.dtype == object and all(np.isscalar(label) for label in classes):
        typed = np.array(classes.tolist())
        classes = typed if typed.tolist() == classes.tolist() else classes
    return classes, indices


def _unique(labels: Array) -> tuple[Array, Array]:
    if labels.dtype.kind == "i" and len(labels) and labels.min() >= 0 and labels.max() < MAX_CLASSES:
        is_used = np.bincount(labels) > 0  # counting is quicker than sorting
        return np.flatnonzero(is_used).astype(labels.dtype), (is_used.cumsum() - 1).take(labels)
    classes, indices = np.unique(labels, return_inverse=True)
    return classes, indices


def per_class(values: tuple[float, ...], count: int, name: str) -> Array:
    if len(values) != count:
        raise ValueError(f"{name} needs one number for each of the {count} classes, not {len(values)}.")
    return np.array(values)
