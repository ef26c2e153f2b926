"""A ridge regression for every row of a sparse matrix, which is all that ALS and content-based models do."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from algorithms.core.arrays import Array
from algorithms.core.editable import editable, runs_user_code
from algorithms.core.interruption import checkpoint
from algorithms.core.learner import FastForm
from algorithms.recommenders.data import Side, row_of, with_entries
from algorithms.recommenders.factors import Factors

WIDEST_AT_ONCE = 24  # with more weights than this, a matrix product for each row is quicker
LARGEST_TABLE = 8_000_000  # numbers
CHUNK_WORK = 4_000_000  # multiplications between checkpoints
SOLVABLE = 1e-9  # below this share of XᵀX, λ no longer keeps the equations well conditioned


@editable()
def als_update(V: Array, r: Array, l2: float | Array) -> Array:
    """One user's w = [b, u] that minimises Σ (r − b(item) − b − u·v)² + λ‖w‖² over the items that they rated.

    V: (rated, 1 + k), each row [b(item), v]. r: (rated,), each rating minus μ. `rated` may be 0.
    l2: λ, or a penalty for each entry of w. Returns (1 + k,). For an item, users and items change places.
    """
    X = np.column_stack([np.ones(len(V)), V[:, 1:]])
    return ridge(X, r - V[:, 0], l2)


def ridge_for_each_row(R: csr_array, other: Array, l2: float | Array) -> Array:
    """For each row of R, the w = [b, u] that minimises Σ (r − μ − b(other) − b − u·v)² + λ‖w‖².

    R: (rows, others), sparse, holding r − μ. other: (others, 1 + k), each [b(other), v]. → (rows, 1 + k).
    """
    solved = np.zeros((R.shape[0], other.shape[1]))
    for row in range(R.shape[0]):
        checkpoint()
        rated, r = row_of(R, row)
        solved[row] = als_update(other[rated], r, l2)
    return solved


@editable()
def ridge(X: Array, y: Array, l2: float | Array) -> Array:
    """w = (XᵀX + λI)⁻¹ Xᵀy. If λ = 0 and there are many solutions, this returns the shortest.

    X: (n, d). y: (n,). l2: λ, or a penalty for each column of X. Returns (d,).
    """
    identity = np.eye(X.shape[1])
    if np.min(l2) > 1e-9 * np.vdot(X, X):  # λ keeps the equations well conditioned
        return np.asarray(np.linalg.solve(X.T @ X + l2 * identity, X.T @ y))
    taller = np.vstack([X, np.sqrt(l2) * identity]), np.append(y, np.zeros(len(identity)))
    return np.asarray(np.linalg.lstsq(*taller)[0])


def ridge_for_all_rows(R: csr_array, other: Array, l2: float | Array) -> Array:
    """`ridge_for_each_row`, quickly: one sparse product builds every row's XᵀX, and one call solves them."""
    width = other.shape[1]
    first, second = np.triu_indices(width)
    if runs_user_code() or width > WIDEST_AT_ONCE or len(other) * len(first) > LARGEST_TABLE:
        return ridge_for_each_row(R, other, l2)
    X = np.column_stack([np.ones(len(other)), other[:, 1:]])
    products = X.take(first, axis=1) * X.take(second, axis=1)
    square = np.empty((width, width), int)  # where each entry of XᵀX is in its upper triangle
    square[first, second] = square[second, first] = np.arange(len(first))

    def solve(rows: csr_array) -> Array:
        checkpoint()
        gram = (with_entries(rows, np.ones(rows.nnz)) @ products).take(square, axis=1)
        moments = with_entries(rows, rows.data - other[:, 0].take(rows.indices)) @ X
        nearly_singular = ~(np.min(l2) > SOLVABLE * np.einsum("jkk->j", gram))
        if nearly_singular.any():  # many of these are singular; the others can be solved like the rest
            sizes = np.linalg.eigvalsh(gram[nearly_singular])
            nearly_singular[nearly_singular] = ~(sizes[:, 0] + np.min(l2) > SOLVABLE * sizes[:, -1])
            gram[nearly_singular] = np.eye(width)
        gram += l2 * np.eye(width)
        solved: Array = np.linalg.solve(gram, moments[..., None])[..., 0]
        if nearly_singular.any():
            solved[nearly_singular] = ridge_for_each_row(rows[np.flatnonzero(nearly_singular)], other, l2)
        return solved

    work = R.indptr.astype(np.int64) * len(first) + np.arange(len(R.indptr)) * width**3
    if work[-1] <= CHUNK_WORK:
        return solve(R)
    edges = np.unique([*np.searchsorted(work, np.arange(0, work[-1], CHUNK_WORK)), R.shape[0]])
    return np.concatenate([solve(R[start:end]) for start, end in pairwise(edges)])


ALL_ROWS_AT_ONCE = FastForm(
    runs=(ridge_for_all_rows,),
    replaces=(als_update, ridge_for_each_row, ridge),
    reason="It solves all rows together. It leaves very wide or nearly singular ones to the plain rule.",
)


class Regression(NamedTuple):
    """One user's, or item's, ridge regression, with the numbers that someone needs to check it by hand."""

    others: Array  # the items that it rated, or the users who rated it
    ratings: Array
    X: Array
    y: Array
    matrix: Array  # XᵀX + λI
    moments: Array  # Xᵀy
    weights: Array  # the model's own row


def regression(model: Factors, side: Side, row: int) -> Regression:
    other = model.table("item" if side == "user" else "user")
    rated, r = row_of(model.ratings.rows(side), row)
    X, y = np.column_stack([np.ones(len(rated)), other[rated, 1:]]), r - other[rated, 0]
    matrix = X.T @ X + np.diag(model.penalties)
    return Regression(rated, r + model.ratings.mean, X, y, matrix, X.T @ y, model.table(side)[row])


def regression_facts(model: Factors, row: int | None = None) -> dict[str, object]:
    """The regression that this model's step solved for one row: by default, the one with fewest ratings."""
    side = model.solved
    if side is None:
        return {"μ": model.ratings.mean}
    if row is None:
        counts = model.ratings.counts(side)
        row = int(np.where(counts > 0, counts, counts.max() + 1).argmin())
    solved = regression(model, side, row)
    return {
        side: str(model.ratings.names(side)[row]),
        "μ": model.ratings.mean,
        "λ": model.l2,
        **({} if model.scale == 1 else {"c": model.scale}),
        "X": solved.X,
        "y": solved.y,
        f"XᵀX + {model.penalty_name}": solved.matrix,
        "Xᵀy": solved.moments,
        "w": solved.weights,
    }
