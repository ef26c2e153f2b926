"""The named arrays in a .npy, .npz or .mat file, or in a folder of NumPy files."""

import math
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from playground.files.array_shapes import Header, matlab_shapes, npz_members, read_npy_header
from playground.limits import UserError
from playground.workbench.importing import ReportProgress
from playground.workbenches.images.files.binary import (
    check_bytes,
    read_errors_as_user_errors,
    read_values,
    visible_files,
)

NUMPY_SUFFIXES = (".npy", ".npz")


class Stored(NamedTuple):
    """An array whose values may still be in its file."""

    header: Header
    read: Callable[[int | None, ReportProgress], Array]  # given how many rows are wanted, or None for all


Arrays = dict[str, Stored]


def numpy_arrays(path: Path) -> Arrays:
    """The array of a .npy file is named like the file, and so is a lone array in a .npz file."""
    if path.suffix.lower() == ".npy":
        return {path.stem: _stored(path, path.stem, lambda: path.open("rb"))}
    with read_errors_as_user_errors(path), zipfile.ZipFile(path) as archive:
        members = npz_members(archive)
    names = [path.stem] if len(members) == 1 else [member.removesuffix(".npy") for member in members]
    return {
        name: _stored(path, name, partial(_open_member, path, member))
        for name, member in zip(names, members, strict=True)
    }


def numpy_files(folder: Path) -> list[Path]:
    return [path for path in visible_files(folder) if path.suffix.lower() in NUMPY_SUFFIXES]


def arrays_of_files(files: list[Path]) -> Arrays:
    """The arrays of several NumPy files. Those of a .npz file with several begin with the file's name."""
    return {
        name if name == path.stem else f"{path.stem}/{name}": stored
        for path in files
        for name, stored in numpy_arrays(path).items()
    }


@contextmanager
def _open_member(path: Path, member: str) -> Iterator[IO[bytes]]:
    with zipfile.ZipFile(path) as archive, archive.open(member) as file:
        yield file


def _stored(path: Path, name: str, opened: Callable[[], AbstractContextManager[IO[bytes]]]) -> Stored:
    def read(rows: int | None, progress: ReportProgress) -> Array:
        with read_errors_as_user_errors(path), opened() as file:
            header = read_npy_header(file)
            if header.dtype.hasobject:
                raise UserError(f"{name!r} holds Python objects, which are not unpickled. Save plain arrays.")
            if rows is not None and not header.fortran_order:
                header = header._replace(shape=(min(rows, header.shape[0]), *header.shape[1:]))
            values = read_values(file, header, progress)
            return values if rows is None else values[:rows]

    with read_errors_as_user_errors(path), opened() as file:
        return Stored(read_npy_header(file), read)


def matlab_arrays(path: Path) -> Arrays:
    """The fields of a struct are named like `dataset.train.images`."""
    from scipy import io as matlab  # it is slow to import

    with read_errors_as_user_errors(path), warnings.catch_warnings(action="ignore"):
        if not (shapes := matlab_shapes(path)):
            return {}
        check_bytes(max(path.stat().st_size, 8 * sum(map(math.prod, shapes))))
        try:
            variables = matlab.loadmat(path, simplify_cells=True)
        except Exception:  # SciPy raises many kinds of error for a damaged file
            raise EOFError from None
    return {
        name: Stored(Header(array.shape, False, array.dtype), partial(_first_rows, array))
        for name, array in _fields(variables, "")
    }


def _fields(variables: dict[str, Any], prefix: str) -> Iterator[tuple[str, Array]]:
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray) and not value.dtype.hasobject and not name.startswith("__"):
            yield prefix + name, value


def _first_rows(array: Array, rows: int | None, _: ReportProgress) -> Array:
    return array if rows is None else array[:rows]
