"""The shapes of the arrays in a NumPy or MATLAB file, found without reading their values."""

import math
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
from numpy.lib import format as npy

_MOST_ARRAYS = 100  # that are looked at in one file
_MATLAB = b"MATLAB 5.0"


class Header(NamedTuple):
    shape: tuple[int, ...]
    fortran_order: bool
    dtype: np.dtype[np.generic]

    @property
    def size(self) -> int:
        """In bytes."""
        return math.prod(self.shape) * self.dtype.itemsize


def holds_stack(path: Path) -> bool:
    """Whether the file's largest array has three or more axes, as a stack of images does and a table does
    not.
    """
    try:
        largest = max(_shapes(path), key=math.prod, default=())
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, zipfile.BadZipFile):
        return False  # the file's reader will say what is wrong
    return sum(length > 1 for length in largest) > 2


def read_npy_header(file: IO[bytes]) -> Header:
    read = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
    try:
        return Header(*read(file))
    except Exception:  # NumPy parses the header as Python, which can raise many kinds of error
        raise EOFError from None


def npz_members(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if name.endswith(".npy")][:_MOST_ARRAYS]


def matlab_shapes(path: Path) -> list[tuple[int, ...]]:
    """Return the shapes of a MATLAB file's arrays, or [] if it is not a MATLAB file that SciPy reads."""
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        if file.read(len(_MATLAB)) != _MATLAB:
            return []
        from scipy import io as matlab  # it is slow to import

        try:
            return [shape for _, shape, _ in matlab.whosmat(file)]
        except Exception:  # SciPy raises many kinds of error for a damaged file
            raise EOFError from None


def _shapes(path: Path) -> list[tuple[int, ...]]:
    suffix, shapes = path.suffix.lower() if path.is_file() else "", []
    if suffix == ".mat":
        shapes = matlab_shapes(path)
    elif suffix == ".npy":
        with path.open("rb") as file:
            shapes.append(read_npy_header(file).shape)
    elif suffix == ".npz":
        with zipfile.ZipFile(path) as archive:
            for name in npz_members(archive):
                with archive.open(name) as member:
                    shapes.append(read_npy_header(member).shape)
    return shapes
