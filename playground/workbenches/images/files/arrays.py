"""Pictures in named arrays: an array of pictures with one of labels, or an array for each class."""

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from algorithms.core.arrays import Array
from algorithms.vision.pictures import MAX_PICTURES
from playground.files.array_shapes import Header
from playground.limits import MAX_CLASSES, UserError
from playground.workbench.importing import ReportProgress
from playground.workbenches.images.files.array_files import (
    NUMPY_SUFFIXES,
    Arrays,
    arrays_of_files,
    matlab_arrays,
    numpy_arrays,
    numpy_files,
)
from playground.workbenches.images.files.binary import check_bytes
from playground.workbenches.images.files.found import (
    Found,
    Layout,
    class_names,
    from_numbers,
    is_square,
    listed,
    without_common_start,
)
from playground.workbenches.images.files.parts import part_of, without_part
from playground.workbenches.images.picture_set import check_count

ARRAY_SUFFIXES = (*NUMPY_SUFFIXES, ".mat")
_LABELS = re.compile(r"(?i)label|target|class|gnd|(?<![a-z])y|y$")


class _Pair(NamedTuple):
    pictures: str
    labels: str
    axis: int  # the axis that counts the pictures: 0, or −1 as is usual in MATLAB


def read_array_file(path: Path, like: Layout, progress: ReportProgress) -> Found | None:
    """None if the file may be a table instead, with the labels in one of its columns."""
    is_matlab = path.suffix.lower() == ".mat"
    arrays = matlab_arrays(path) if is_matlab else numpy_arrays(path)
    if len(arrays) == 1 and not is_matlab and _is_stack(lone := arrays[path.stem].header):
        arrays |= _labels_beside(path, lone)
    found = _read(arrays, like, progress)
    if found is not None:
        return found._replace(may_be_transposed=is_matlab or "emnist" in path.name.lower())
    headers = [stored.header for stored in arrays.values()]
    is_table = len(headers) == 1 and len(headers[0].shape) <= 2 and not _is_stack(headers[0])
    if is_table or (is_matlab and all(len(header.shape) <= 2 for header in headers)):
        return None
    raise _refusal(path, arrays)


def read_array_folder(folder: Path, like: Layout, progress: ReportProgress) -> Found:
    arrays = arrays_of_files(numpy_files(folder))
    if (found := _read(arrays, like, progress)) is None:
        raise _refusal(folder, arrays)
    return found


def _labels_beside(path: Path, pictures: Header) -> Arrays:
    """Such as y_train.npy beside x_train.npy. An array shaped like the pictures is another class."""
    files = [
        f for f in numpy_files(path.parent) if _LABELS.search(f.stem) and _role(f.stem) == _role(path.stem)
    ]
    arrays = arrays_of_files(files)
    return {name: stored for name, stored in arrays.items() if stored.header.shape[1:] != pictures.shape[1:]}


def _refusal(path: Path, arrays: Arrays) -> UserError:
    for stored in arrays.values():
        if stored.header.dtype.hasobject:
            stored.read(None, lambda _: None)  # this refuses it, with the reason
    held = listed([f"{name} {stored.header.shape}" for name, stored in arrays.items()], 4) or "no arrays"
    message = f"{path.name!r} should hold pictures and as many labels, but it holds {held}."
    if len(arrays) == 1 and path.is_file():
        message += " If there is a file for each class, open their folder."
    return UserError(message)


def _read(arrays: Arrays, like: Layout, progress: ReportProgress) -> Found | None:
    roles = (
        {name: stored.header for name, stored in arrays.items() if _role(name) == role}
        for role in ("training", "test")
    )
    if pairs := [pair for headers in roles if (pair := _pair(headers))]:
        return _read_pairs(arrays, pairs, like, progress)
    return _read_classes(arrays, like, progress)


def _role(name: str) -> str:
    """Names such as Xtest run their words together, so this is less strict than `part_of`."""
    if "test" in name.lower():
        return "test"
    return "validation" if re.search("(?<![a-z])[xy]?val(?!ue)", name.lower()) else "training"


def _is_stack(header: Header) -> bool:
    is_flat = len(header.shape) == 2 and is_square(header.shape[1])
    return header.dtype.kind in "buif" and (is_flat or len(header.shape) > 2)


def _pair(headers: dict[str, Header]) -> _Pair | None:
    """The largest array of numbers, and the array with an entry for each picture that is most like labels."""
    stacks = [name for name, h in headers.items() if len(h.shape) > 1 and h.dtype.kind in "buif"]
    if not stacks:
        return None
    pictures = max(stacks, key=lambda name: (math.prod(headers[name].shape), len(headers[name].shape)))
    shape = headers[pictures].shape
    for axis in (0, -1):
        alike = [
            name
            for name, header in headers.items()
            if 1 <= len(header.shape) <= 2 and header.shape[axis] == shape[axis]
            if math.prod(header.shape) < math.prod(shape) and (axis == 0 or not _is_stack(header))
            if axis == 0 or math.prod(header.shape) <= MAX_CLASSES * shape[axis]
        ]
        candidates = list(filter(_LABELS.search, alike)) or alike
        if len(candidates) > 1:
            raise UserError(f"Any of {listed(candidates)} could be the labels. Keep only one in the file.")
        if candidates:
            return _Pair(pictures, candidates[0], axis)
    return None


def _read_pairs(arrays: Arrays, pairs: list[_Pair], like: Layout, progress: ReportProgress) -> Found:
    def read(name: str, axis: int) -> Array:
        return np.moveaxis(arrays[name].read(None, lambda share: progress(share / 2)), axis, 0)

    check_count(sum(arrays[pair.pictures].header.shape[pair.axis] for pair in pairs))
    check_bytes(sum(arrays[pair.pictures].header.size for pair in pairs))
    parts = [read(pair.pictures, pair.axis) for pair in pairs]
    if len({part.shape[1:] for part in parts}) > 1:
        raise UserError("The training and the test pictures differ in shape.")
    names = [name for pair in pairs for name in class_names(read(pair.labels, pair.axis))]
    held_out = np.arange(len(names)) >= len(parts[0]) if len(parts) > 1 else None
    values = np.concatenate(parts) if len(parts) > 1 else parts[0]
    del parts  # a copy of them was made
    found = from_numbers(values, names, like, lambda share: progress(0.5 + share / 2), held_out)
    if unused := [name for name in arrays if not any(name in pair for pair in pairs)]:
        note = f"Arrays left out because they are not the training or the test set: {listed(unused)}."
        return found._replace(notes=(*found.notes, note))
    return found


def _read_classes(arrays: Arrays, like: Layout, progress: ReportProgress) -> Found | None:
    """Read one array for each class, as in Quick, Draw! Names like train0 and test0 also give the split."""
    headers = {name: stored.header for name, stored in arrays.items()}
    if not all(map(_is_stack, headers.values())) or len({h.shape[1:] for h in headers.values()}) != 1:
        return None
    has_parts = all(map(part_of, arrays))
    names = [name for name in arrays if not has_parts or part_of(name) != "validation"]
    labels = without_common_start([without_part(name) if has_parts else name for name in names])
    if len(set(labels)) < 2:
        return None
    if len(set(labels)) > MAX_CLASSES:
        raise UserError(f"There are arrays for {len(set(labels)):,} classes, and the limit is {MAX_CLASSES}.")

    notes, counts = ["Each array was read as a class."], [headers[name].shape[0] for name in names]
    if sum(counts) > MAX_PICTURES:
        most = MAX_PICTURES // len(names)
        counts = [min(count, most) for count in counts]
        notes.append(f"Only the first {most:,} pictures of each were read, as the limit is {MAX_PICTURES:,}.")
    if unused := [name for name in arrays if name not in names]:
        notes.append(f"Arrays left out because they are a validation set: {listed(unused)}.")
    check_bytes(sum(counts) * max(h._replace(shape=h.shape[1:]).size for h in headers.values()))
    parts: list[Array] = []
    for name, count in zip(names, counts, strict=True):
        parts.append(arrays[name].read(count, lambda share: progress((len(parts) + share) / len(names) / 2)))
    is_test = np.repeat([has_parts and part_of(name) == "test" for name in names], counts)
    found = from_numbers(
        np.concatenate(parts),
        np.repeat(labels, counts).tolist(),
        like,
        lambda share: progress(0.5 + share / 2),
        None if is_test.all() else is_test,
    )
    return found._replace(notes=(*notes, *found.notes))
