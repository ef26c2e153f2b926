"""A folder of picture files: which class each picture has, and whether it is for training or testing."""

import os
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from algorithms.vision.pictures import MAX_PICTURES
from playground.limits import MAX_CLASSES, UserError
from playground.workbench.importing import ReportProgress
from playground.workbenches.images.files.found import Found, Layout, listed, squared
from playground.workbenches.images.files.parts import part_of, without_part
from playground.workbenches.images.files.picture_file import (
    PICTURE_SUFFIXES,
    Picture,
    conversion_notes,
    on_one_scale,
    read_picture,
)
from playground.workbenches.images.picture_set import check_count

File = tuple[str, ...]  # the parts of a path within the folder
_CLASS_AND_NUMBER = re.compile(r"([^\W\d_]+(?:[ _-][^\W\d_]+)*)[ ._-]*\(?\d.*")  # such as cat.12.jpg
_ALMOST_BLACK = 32
_FROM_FILE_NAMES = "There are no class folders, so each class was taken from the start of a file's name."


class _Sorted(NamedTuple):
    training: dict[File, str]  # each picture's class
    test: dict[File, str]
    notes: list[str]


def read_folder(folder: Path, like: Layout, progress: ReportProgress) -> Found:
    files, others = _pictures_in(folder, progress)
    training, test, notes = _sort(files)
    classes = training | test
    if not training:
        raise UserError(f"{folder.name!r} should hold a folder of PNG or JPEG pictures for each class.")
    if (count := len(set(classes.values()))) > MAX_CLASSES:
        raise UserError(f"There are {count:,} class folders, and the limit is {MAX_CLASSES}.")

    used = [file for file in files if file in classes]
    read, damaged = _read_each(folder, used, like.side, progress)
    named = {"/".join(file): picture for file, picture in read.items()}
    side = like.side or Counter(len(picture.grey) for picture in read.values()).most_common(1)[0][0]
    pixels = np.array(
        [g if len(g) == side else squared(Image.fromarray(g), side) for g in on_one_scale(named)]
    )
    if damaged:
        notes.append(f"Files left out because they are damaged or too large: {listed(damaged, 10)}.")
    notes += conversion_notes(named, side)
    # Pillow gives only the high byte of 16-bit colour, and some sets are saved with a few grey levels.
    brightest = like.brightest or int(pixels.max())
    if 0 < brightest < _ALMOST_BLACK and pixels.max() < _ALMOST_BLACK:
        pixels = np.rint(pixels * (255 / brightest)).clip(max=255).astype(np.uint8)
        notes.append(f"The pictures were almost black, so they were brightened {255 / brightest:.3g} times.")
    if unsorted := ["/".join(file) for file in files if file not in classes]:
        notes.append(f"Pictures left out because they are in no class that is used: {listed(unsorted)}.")
    if others:
        notes.append(f"Files left out because they are not pictures: {listed(others)}.")
    held_out = np.array([file in test for file in read]) if test else None
    layout = Layout(side, brightest=brightest)
    return Found(pixels, [classes[file] for file in read], layout, tuple(notes), len(damaged), held_out)


def holds_picture_files(folder: Path) -> bool:
    """Whether its folders hold pictures, so that NumPy files beside those folders are something else."""
    return any(path.suffix.lower() in PICTURE_SUFFIXES for path in folder.glob("*/**/[!.]*"))


def _sort(files: list[File]) -> _Sorted:
    """The folders are classes, or else parts such as `train` and `test` that each hold the classes."""
    depth = _branching_depth(files, 0)
    folders = defaultdict[str, list[File]](list)
    for file in files:
        if len(file) > depth + 1:
            folders[file[depth]].append(file)
    if not folders:
        return _Sorted(_by_file_name(files), {}, [_FROM_FILE_NAMES])
    parts = {name: part_of(name) for name in folders}
    trained = [name for name in folders if parts[name] == "training"]
    inner = {name: _by_folder(own, depth + 1) for name, own in folders.items()}
    # A class can be called "train" or "train_station" too, but then the other folders are classes.
    are_parts = None not in parts.values() or any(
        inner[name] and (not without_part(name) or {"test", "validation"} & {*parts.values()})
        for name in trained
    )
    if not (trained and are_parts):
        return _Sorted(_by_folder(files, depth), {}, _same_subfolders_notes(inner))

    has_folders = any(set(inner[name].values()) - {name} for name in trained)
    inner = inner if has_folders else {name: _by_file_name(own) for name, own in folders.items()}
    training = {file: label for name in trained for file, label in inner[name].items()}
    # A competition's test folder has no classes, and then the validation folder is the one to test on.
    known = set(training.values())
    labelled = [name for name in folders if not known.isdisjoint(inner[name].values())]
    held = next((name for part in ("test", "validation") for name in labelled if parts[name] == part), None)
    notes = [] if has_folders else [_FROM_FILE_NAMES]
    if held is not None:
        notes.append(f"It trains on {listed(trained)}, and tests on {held!r}.")
    return _Sorted(training, {} if held is None else inner[held], notes)


def _branching_depth(files: list[File], start: int) -> int:
    """The first level from `start` that has several folders. Unzipping often adds single folders above it."""
    depth = start
    while len(folders := {file[depth] for file in files if len(file) > depth + 1}) == 1:
        depth += 1
    return depth if folders else max(depth - 1, start)


def _by_folder(files: list[File], start: int) -> dict[File, str]:
    depth = _branching_depth(files, start)
    return {file: file[depth] for file in files if len(file) > depth + 1}


def _by_file_name(files: list[File]) -> dict[File, str]:
    classes = {file: named[1] for file in files if (named := _CLASS_AND_NUMBER.fullmatch(file[-1]))}
    return classes if 1 < len(set(classes.values())) <= MAX_CLASSES else {}


def _same_subfolders_notes(inner: dict[str, dict[File, str]]) -> list[str]:
    """Parts with names that are not known here, such as in another language, look like this."""
    shared = set.intersection(*(set(classes.values()) for classes in inner.values()))
    if len(inner) < 2 or len(shared) < 2:
        return []
    return [
        f"The classes are {listed(list(inner))}, but each holds the folders {listed(sorted(shared))}. "
        "If those are the classes, open only the training folder, or rename the outer folders to "
        "'train' and 'test' (--test also takes a folder)."
    ]


def _read_each(
    folder: Path, files: list[File], side: int | None, progress: ReportProgress
) -> tuple[dict[File, Picture], list[str]]:
    """The pictures, and the names of those that cannot be read."""
    read, damaged = {}, []
    for number, file in enumerate(files):
        progress(number / len(files))
        try:
            read[file] = read_picture(folder.joinpath(*file), side)
        except UserError:
            damaged.append("/".join(file))
    if not read:
        raise UserError(f"No picture could be read. These are damaged or too large: {listed(damaged)}.")
    return read, damaged


def _pictures_in(folder: Path, progress: ReportProgress) -> tuple[list[File], list[str]]:
    """Each picture's path within the folder, and the other files. Hidden system files are ignored."""
    pictures: list[File] = []
    others: list[str] = []
    seen: set[str] = set()

    def unreadable(error: OSError) -> None:
        raise UserError(f"Cannot open {Path(error.filename).name!r}: {error.strerror}.")

    for place, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        progress(0.0)
        if (real := os.path.realpath(place)) in seen:  # a link to a folder that was already read
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        inside = Path(place).relative_to(folder).parts
        for name in sorted(names):
            if name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini"):
                continue
            if name.lower().endswith(PICTURE_SUFFIXES):
                pictures.append((*inside, name))
            else:
                others.append("/".join((*inside, name)))
        check_count(len(pictures), at_least=True)
        if len(others) + len(seen) > 2 * MAX_PICTURES:
            raise UserError(
                f"{folder.name!r} holds too many other files. Choose the folder that holds the classes."
            )
    return pictures, others
