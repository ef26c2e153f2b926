"""A matrix of ratings in a MATLAB or NumPy file. An array has no empty cells to mark its gaps."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from algorithms.core.arrays import Array
from algorithms.core.interruption import checkpoint
from playground.files import tables
from playground.files.tables import Table, quoted
from playground.files.tables.arrays import load_arrays
from playground.files.tables.numerals import shortest
from playground.workbenches.ratings.files.form import KIND
from playground.workbenches.ratings.files.rows import listed, zeros_may_be_gaps

_SUFFIXES = (".mat", ".npy", ".npz")


def read_array_matrix(path: Path, choices: Mapping[str, str]) -> Table | None:
    """The file's matrix with its gaps empty, or None if the usual reader of tables should read the file.

    Gaps are given by a second array of 0s and 1s, as with Y and R in Andrew Ng's course. Without one, a
    matrix with many zeros has its gaps there, unless the user lists the values that mean missing.
    """
    if path.suffix.lower() not in _SUFFIXES or not path.is_file() or path.stat().st_size > KIND.max_bytes:
        return None
    arrays = load_arrays(path.read_bytes())
    matrices = {name: a for name, a in arrays.items() if a.ndim == 2 and a.dtype.kind in "buif"}
    masks = [name for name, a in matrices.items() if ((a == 0) | (a == 1)).all()]
    name = choices.get("sheet") or max(matrices, key=lambda n: (matrices[n].size, n not in masks), default="")
    if name not in matrices:
        return None
    values, missing = (
        matrices[name],
        [value for value in choices.get("missing", "").split(",") if value.strip()],
    )
    mask = next((other for other in masks if other != name and matrices[other].shape == values.shape), None)
    if mask is not None and name not in masks:
        rated, note = matrices[mask] != 0, f"Cells in which {quoted(mask)} is 0 were read as not rated."
    elif not missing and values.shape[1] > 3 and np.isfinite(values).all() and zeros_may_be_gaps(values):
        rated = values != 0
        note = "Every 0 was read as not rated. If 0 is a rating, list only NaN as missing (--missing=NaN)."
    else:
        return None
    KIND.check_width(values.shape[1] + 1)
    table = tables.read_pasted(_as_text(values, rated), kind=KIND, decimal=".", missing=missing)
    notes = [note]
    if unused := [other for other in arrays if other not in (name, mask)]:
        notes.append(f"These arrays were not read: {listed(unused)}. Name one to read it instead (--sheet).")
    sheets = tuple(other for other in matrices if other != mask)
    return replace(table, notes=tuple(notes), sheets=sheets, sheet=name, encoding=None)


def _as_text(values: Array, rated: Array) -> str:
    """Rows and columns are named by their numbers from 1, as ids usually are in the files beside these."""
    lines = [",".join(["", *map(str, range(1, values.shape[1] + 1))])]
    for number, (row, is_rated) in enumerate(zip(values, rated, strict=True), 1):
        checkpoint()
        cells = [""] * len(row)
        for column in np.flatnonzero(is_rated).tolist():
            cells[column] = shortest(float(row[column]))
        lines.append(",".join([str(number), *cells]))
    return "\n".join(lines)
