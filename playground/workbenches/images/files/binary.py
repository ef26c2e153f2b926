"""Reading a binary array in pieces, for IDX and NumPy files. Nothing is unpickled."""

import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from typing import IO

import numpy as np

from algorithms.core.arrays import Array
from playground.files.array_shapes import Header
from playground.limits import UserError
from playground.workbench.importing import ReportProgress

MAX_ARRAY_BYTES = 450_000_000  # all of MNIST as 64-bit numbers
_PIECE = 1_000_000


@contextmanager
def read_errors_as_user_errors(path: Path) -> Iterator[None]:
    """Turn what a damaged or unreadable file raises into a message that names the file."""
    try:
        yield
    except UserError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        RuntimeError,
        struct.error,
        zlib.error,
        zipfile.BadZipFile,
    ) as error:
        reason = getattr(error, "strerror", None) or "it is damaged or cut short"
        raise UserError(f"Cannot read {path.name!r}: {reason}.") from None


def visible_files(folder: Path) -> list[Path]:
    """Without hidden files, such as the `._` file that macOS puts beside each file on a foreign disk."""
    with read_errors_as_user_errors(folder):
        return sorted(path for path in folder.iterdir() if not path.name.startswith(".") and path.is_file())


def check_bytes(size: int) -> None:
    if size > MAX_ARRAY_BYTES:
        raise UserError(
            f"The pictures take more than {MAX_ARRAY_BYTES // 10**6} MB unpacked, which is the limit."
        )


def read_values(file: IO[bytes] | BufferedIOBase, header: Header, progress: ReportProgress) -> Array:
    """Reading in pieces allows cancelling, and a header that claims too much costs no memory."""
    check_bytes(header.size)
    data = bytearray()
    while len(data) < header.size:
        progress(len(data) / header.size)
        if not (piece := file.read(min(_PIECE, header.size - len(data)))):
            raise EOFError
        data += piece
    file.read(1)  # a compressed file's checksum is tested only when its end is reached
    return np.frombuffer(data, header.dtype).reshape(header.shape, order="F" if header.fortran_order else "C")
