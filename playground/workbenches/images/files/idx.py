"""Pictures in a pair of IDX files, as MNIST is published."""

import gzip
import re
import struct
from pathlib import Path

import numpy as np

from algorithms.core.arrays import Array
from playground.files.array_shapes import Header
from playground.limits import UserError
from playground.workbench.importing import ReportProgress
from playground.workbenches.images.files.binary import read_errors_as_user_errors, read_values, visible_files
from playground.workbenches.images.files.found import Found, Layout, class_names, from_numbers, listed
from playground.workbenches.images.files.parts import part_of, without_part
from playground.workbenches.images.picture_set import check_count

IDX_NAME = re.compile(r"idx\d|ubyte|\.idx(\.gz)?$", re.IGNORECASE)
_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def idx_files(folder: Path, holding: str) -> list[Path]:
    """The IDX files with "image" or "label" in their names."""
    return [
        path for path in visible_files(folder) if IDX_NAME.search(path.name) and holding in path.name.lower()
    ]


def read_idx_pair(path: Path, like: Layout, progress: ReportProgress) -> Found:
    """`path` is either file of the pair. The other one is found by the rest of its name."""
    given = _read_array(path, lambda share: progress(share / 2))
    wanted = "image" if given.ndim == 1 else "label"
    partners = [f for f in idx_files(path.parent, wanted) if _set_name(f) == _set_name(path) and f != path]
    if not partners:
        example = "train-images-idx3-ubyte and train-labels-idx1-ubyte"
        raise UserError(f"{path.name!r} needs its file of {wanted}s beside it, named as in {example}.")
    other = _read_array(partners[0], lambda _: progress(0.0))
    values, labels = (other, given) if given.ndim == 1 else (given, other)
    found = from_numbers(values, class_names(labels), like, lambda share: progress(0.5 + share / 2))
    return found._replace(may_be_transposed="emnist" in path.name.lower())


def read_idx_folder(files: list[Path], like: Layout, progress: ReportProgress) -> Found:
    """`files` hold pictures. As MNIST is downloaded, one is for training and another may be for testing."""
    tests = [file for file in files if part_of(file.name) == "test"]
    first = next((file for file in files if file not in tests), files[0])
    own = [file for file in tests if _family(file) == _family(first)]
    used = [first] if first in tests else [first, *(own or tests)[:1]]
    found = read_idx_pair(first, like, lambda share: progress(0.85 * share))
    if len(used) == 1:
        notes = [f"The pictures are those of {first.name!r}."]
    else:
        test = read_idx_pair(used[1], found.layout, lambda share: progress(0.85 + 0.15 * share))
        names = found.names + test.names
        held_out = np.arange(len(names)) >= len(found.names)
        found = found._replace(pixels=np.concatenate([found.pixels, test.pixels]), names=names, test=held_out)
        notes = [f"It trains on {first.name!r}, and tests on {used[1].name!r}."]
    if others := [file.name for file in files if _set_name(file) not in map(_set_name, used)]:
        notes.append(
            f"Files left out because they are other sets, which can be opened alone: {listed(others)}."
        )
    return found._replace(notes=(*found.notes, *notes))


def _set_name(file: Path) -> str:
    return re.sub(r"images?|labels?|idx\d?|ubyte|\.gz$|[-_.]", "", file.name.lower())


def _family(file: Path) -> str:
    return _set_name(Path(without_part(file.name)))


def _read_array(path: Path, progress: ReportProgress) -> Array:
    with read_errors_as_user_errors(path), path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        zeros, kind, axes = struct.unpack(">HBB", file.read(4))
        if zeros or kind not in _TYPES or not 1 <= axes <= 4:
            raise UserError(f"{path.name!r} is not an IDX file.")
        shape = struct.unpack(f">{axes}I", file.read(4 * axes))
        check_count(shape[0])
        return read_values(file, Header(shape, False, np.dtype(_TYPES[kind])), progress)
