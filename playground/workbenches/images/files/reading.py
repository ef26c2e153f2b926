"""Read any kind of file or folder that holds pictures, and make a scene of them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from algorithms import create
from algorithms.core.interruption import checkpoint
from playground.files.array_shapes import holds_stack
from playground.limits import MAX_CLASSES, UserError
from playground.scene.scene import ModelEntry
from playground.workbench.importing import FileChoices, Loaded, ReportProgress, of_test_file
from playground.workbenches.images.edits import MAX_NAME, first_pad, in_natural_order, with_pictures
from playground.workbenches.images.files.array_files import numpy_files
from playground.workbenches.images.files.arrays import (
    ARRAY_SUFFIXES,
    read_array_file,
    read_array_folder,
)
from playground.workbenches.images.files.folders import holds_picture_files, read_folder
from playground.workbenches.images.files.found import Found, Layout, listed
from playground.workbenches.images.files.idx import IDX_NAME, idx_files, read_idx_folder, read_idx_pair
from playground.workbenches.images.files.picture_file import PICTURE_SUFFIXES, conversion_notes, read_picture
from playground.workbenches.images.files.pixel_table import read_pixel_table
from playground.workbenches.images.picture_set import PictureSet
from playground.workbenches.images.scene import ImagesScene

_TRANSPOSE_NOTE = (
    "MATLAB and EMNIST files often store pictures column by column. "
    "If the pictures look mirrored and turned on their side, choose that order (--transpose)."
)


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and not path.is_dir()


def is_only_for_images(path: Path) -> bool:
    """Other files that hold pictures, such as a table of pixels, could also hold points."""
    return path.is_dir() or is_picture(path) or bool(IDX_NAME.search(path.name)) or holds_stack(path)


def table_options(path: Path) -> tuple[str, ...]:
    """The options for tables that can apply to this file. A single array can be a table, but is not text."""
    if is_only_for_images(path) or path.suffix.lower() == ".npz":
        return ()
    return ("label",) if path.suffix.lower() in ARRAY_SUFFIXES else ("label", "header", "encoding", "decimal")


def find_pictures(path: Path, like: Layout, choices: FileChoices, progress: ReportProgress) -> Found:
    """The pictures as they are stored, which is before any transposing."""
    if path.is_dir():
        if files := idx_files(path, "image"):
            return read_idx_folder(files, like, progress)
        if numpy_files(path) and not holds_picture_files(path):
            return read_array_folder(path, like, progress)
        return read_folder(path, like, progress)
    if is_picture(path):
        picture = read_picture(path, like.side)
        notes = conversion_notes({path.name: picture}, len(picture.grey))
        return Found(picture.grey[None], [path.stem], Layout(len(picture.grey)), tuple(notes))
    suffix = path.suffix.lower()
    has_chosen_columns = suffix != ".npz" and bool({"label", "sheet"} & choices.keys())
    if suffix in ARRAY_SUFFIXES and not has_chosen_columns:
        if (found := read_array_file(path, like, progress)) is not None:
            return found
    elif IDX_NAME.search(path.name):
        return read_idx_pair(path, like, progress)
    found = read_pixel_table(path, like, choices, progress)
    return found._replace(may_be_transposed=suffix == ".mat" or "emnist" in path.name.lower())


def read_file(
    path: Path, learner: Any, choices: FileChoices, progress: ReportProgress
) -> Loaded[ImagesScene]:
    found = find_pictures(path, Layout(), choices, progress)
    return as_scene(found, learner or create("filter" if is_picture(path) else "cnn"), "transpose" in choices)


def as_scene(found: Found, learner: Any, transpose: bool) -> Loaded[ImagesScene]:
    pictures, names = _labelled(found, (), transpose)
    scene = ImagesScene((ModelEntry(learner),), pictures, names, first_pad(pictures))
    notes, remarks = [*found.notes, *_lone_class_notes(pictures, names)], []
    if transpose:
        remarks.append("The pixels were read column by column")
    elif found.may_be_transposed:
        notes.append(_TRANSPOSE_NOTE)
    elif found.layout.is_of_numbers:
        remarks.append("The pixels were read row by row (--transpose reads them column by column)")
    return Loaded(scene, found.skipped, tuple(remarks), tuple(notes), found.layout)


def read_test_file(loaded: Loaded[ImagesScene], path: Path, choices: FileChoices) -> Loaded[ImagesScene]:
    scene = loaded.scene
    like = loaded.layout or Layout(scene.pictures.side)
    found = find_pictures(path, like, choices, lambda _: checkpoint())
    # Picture files are upright even if the arrays that were trained on are stored by columns.
    is_stored_alike = loaded.layout is None or found.layout.is_of_numbers == like.is_of_numbers
    test, names = _labelled(found, scene.class_names, "transpose" in choices and is_stored_alike)
    if test.test.any():  # it has a test part of its own
        test = test.taken(test.test)
    training = scene.pictures.taken(~scene.pictures.test)
    unknown = [names[label] for label in np.setdiff1d(test.labels, training.labels)]
    if len(unknown) == len(np.unique(test.labels)):
        raise UserError(f"None of its classes, such as {unknown[0]!r}, is among the training pictures.")
    notes = [*of_test_file(found.notes)]
    if unknown:
        notes.append(
            f"No training picture is of the class {', '.join(map(repr, unknown))}, so those count as wrong."
        )
    pictures = training.joined(replace(test, test=np.ones(len(test), bool)))
    scene = replace(with_pictures(scene, pictures), class_names=names)
    return loaded._replace(scene=scene, notes=(*loaded.notes, *notes))


def _lone_class_notes(pictures: PictureSet, names: tuple[str, ...]) -> list[str]:
    """A class with a single picture, beside larger classes, is usually a mistyped label."""
    counts = np.bincount(pictures.labels)
    lone = [names[label] for label in np.flatnonzero(counts == 1)]
    note = f"Only one picture is labelled {listed(lone)}. Check the spelling."
    return [note] if lone and np.median(counts) >= 3 else []


def _labelled(found: Found, known: tuple[str, ...], transpose: bool) -> tuple[PictureSet, tuple[str, ...]]:
    """The pictures, and the names of their classes, which begin with the `known` ones."""
    own = [name[:MAX_NAME].encode(errors="replace").decode().strip() or "unnamed" for name in found.names]
    names = (*known, *in_natural_order(set(own) - set(known)))
    if len(names) > MAX_CLASSES:
        raise UserError(f"There are {len(names):,} classes, and the limit is {MAX_CLASSES}.")
    places = {name: place for place, name in enumerate(names)}
    test = np.zeros(len(own), bool) if found.test is None else found.test
    pixels = np.ascontiguousarray(found.pixels.transpose(0, 2, 1)) if transpose else found.pixels
    return PictureSet(pixels, np.array([places[name] for name in own]), test), names
