"""MATLAB's .mat and NumPy's .npy and .npz. Nothing is ever unpickled."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from playground.limits import UserError

from .cells import quoted
from .numerals import STORED
from .plain import number_texts
from .reader import Reader
from .records import cell_of, table_of
from .table import Table

MAX_VALUES = 20_000_000
_NPY, _MAT = b"\x93NUMPY", b"MATLAB 5.0"
_INPUTS = re.compile(r"(?i)(train_?)?(x|data|features|inputs)(_?train)?")
_TARGET = re.compile(r"(?i)(train_?)?(y|t|labels?|targets?|class(es)?)(_?train)?")
_ROWS_AT_ONCE = 1_000

Arrays = dict[str, NDArray[Any]]


def is_array_file(data: bytes) -> bool:
    if data.startswith(b"PK\x03\x04"):  # the first member's name follows its header of 30 bytes
        return data[30 : 30 + int.from_bytes(data[26:28], "little")].endswith(b".npy")
    return data.startswith((_NPY, _MAT))


def read_arrays(data: bytes, chosen: str | None, reader: Reader) -> Table:
    """Read arrays as a table.

    The inputs are the array `chosen`, or else X, or else the largest. Vectors of the same length become
    further columns.
    """
    arrays = reader.report.during(lambda: load_arrays(data))
    if not arrays:
        raise UserError("The file holds no array with one or two dimensions.")
    if chosen is not None and chosen not in arrays:
        raise UserError(
            f"There is no array {quoted(chosen)}. The arrays are {', '.join(map(quoted, arrays))}."
        )
    main = chosen or max(arrays, key=lambda name: (bool(_INPUTS.fullmatch(name)), arrays[name].size))
    vectors = {name: array for name, array in arrays.items() if array.ndim == 1 and name != main}
    inputs = _row_for_each_point(arrays[main], set(map(len, vectors.values())))
    beside = [name for name, vector in vectors.items() if len(vector) == len(inputs)]
    target = _target_among(beside, main)
    beside = target or beside
    columns = [
        column
        for name in (main, *beside)
        for column in _columns(name, inputs if name == main else arrays[name])
    ]
    if len(columns) < 2:
        raise UserError(f"{quoted(main)} is a single column, and no other array is as long.")
    reader.kind.check_width(len(columns))
    names = [name for name, _ in columns] if main or inputs.dtype.names else []
    table = table_of(names, _rows([values for _, values in columns]), len(inputs), reader)
    unused = ", ".join(quoted(name) for name in arrays if name not in (main, *beside))
    note = f"These arrays were not read: {unused}. Name one to read it instead (--sheet)."
    last = len(columns) - 1 if target else None
    return replace(
        table,
        notes=(note,) if unused else (),
        sheets=tuple(arrays) if unused or chosen else (),
        sheet=main,
        declared_target=last if last in table.numeric else None,
        declared_label=None if last in table.numeric else last,
    )


def _row_for_each_point(inputs: NDArray[Any], vector_lengths: set[int]) -> NDArray[Any]:
    """Transpose the inputs if they have one column for each point, as the other vectors' lengths show."""
    if inputs.ndim != 2:
        return inputs
    rows, columns = inputs.shape
    return inputs.T if columns > rows and columns in vector_lengths and rows not in vector_lengths else inputs


def _target_among(names: list[str], inputs: str) -> list[str]:
    """Return a list with the target's name, or an empty list. For example, the target of Xval is yval."""
    partner = [name for name in names if name.lower() == inputs.lower().replace("x", "y")]
    return (partner or list(filter(_TARGET.fullmatch, names)))[:1]


def _columns(name: str, array: NDArray[Any]) -> list[tuple[str, NDArray[Any]]]:
    if array.dtype.names:
        return [(field, array[field]) for field in array.dtype.names]
    if array.ndim == 1:
        return [(name, array)]
    return [(f"{name}{position}", column) for position, column in enumerate(array.T, 1)]


def _rows(columns: list[NDArray[Any]]) -> Iterator[Iterable[str]]:
    def cells(values: NDArray[Any]) -> Iterable[str]:
        if values.dtype.kind in "biuf" and values.ndim == 1:  # as `cell_of` spells them, but all at once
            return [
                text and STORED + text.removesuffix(".0") for text in number_texts(values.astype(float) + 0.0)
            ]
        if values.dtype.kind == "S":
            values = np.char.decode(values, errors="replace")
        return map(cell_of, (values.astype("datetime64[s]") if values.dtype.kind == "M" else values).tolist())

    for start in range(0, len(columns[0]), _ROWS_AT_ONCE):
        yield from zip(*(cells(column[start : start + _ROWS_AT_ONCE]) for column in columns), strict=True)


def load_arrays(data: bytes) -> Arrays:
    try:
        with warnings.catch_warnings(action="ignore"):
            found = _load_matlab(data) if data.startswith(_MAT) else _load_numpy(data)
    except UserError:
        raise
    except Exception as error:  # the libraries raise many kinds for a damaged file
        if "pickle" in str(error):
            raise UserError(
                "The file holds Python objects, and unpickling them could run any code. Save plain arrays."
            ) from None
        raise UserError("The file of arrays is damaged. Save it again.") from None
    squeezed = {
        name: array.ravel() if array.ndim == 2 and 1 in array.shape else array
        for name, array in found.items()
    }
    return {name: array for name, array in squeezed.items() if array.ndim in (1, 2) and array.size > 1}


def _load_numpy(data: bytes) -> Arrays:
    if data.startswith(_NPY):
        return {"": np.load(io.BytesIO(data), allow_pickle=False)}
    _check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) // 8)
    with np.load(io.BytesIO(data), allow_pickle=False) as archive:
        return {name: array for name, array in archive.items() if isinstance(array, np.ndarray)}


def _load_matlab(data: bytes) -> Arrays:
    from scipy import io as matlab
    from scipy import sparse

    _check_size(sum(math.prod(shape) for _, shape, _ in matlab.whosmat(io.BytesIO(data))))
    variables = matlab.loadmat(io.BytesIO(data), simplify_cells=True)
    for fields in [value for value in variables.values() if isinstance(value, dict)]:
        variables = fields | variables  # a struct's fields count as variables
    arrays = {}
    for name, value in variables.items():
        if sparse.issparse(value):
            _check_size(math.prod(value.shape))
            arrays[name] = value.toarray()
        elif isinstance(value, np.ndarray):
            arrays[name] = value
    return arrays


def _check_size(values: int) -> None:
    if values > MAX_VALUES:
        raise UserError(f"The file's arrays hold more than {MAX_VALUES:,} values, which is the limit.")
