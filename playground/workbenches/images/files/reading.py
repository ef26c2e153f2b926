"""From a file or a folder of any kind that holds pictures, to a scene."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from algorithms import create
from algorithms.core.interruption import checkpoint
from playground.limits import MAX_CLASSES, UserError
from playground.scene.scene import ModelEntry
from playground.workbench import FileChoices, Loaded, Progress, of_test_file
from playground.workbenches.images.edits import MAX_NAME, first_pad, in_order, with_pictures
from playground.workbenches.images.files.arrays import IDX_NAME, idx_files, read_idx_pair, read_npz
from playground.workbenches.images.files.folders import PICTURE_SUFFIXES, read_folder, read_picture
from playground.workbenches.images.files.found import Found, Layout, listed
from playground.workbenches.images.files.pixel_table import read_pixel_table
from playground.workbenches.images.picture_set import PictureSet
from playground.workbenches.images.scene import ImagesScene


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES and not path.is_dir()


def is_only_for_images(path: Path) -> bool:
    """A table or an .npz may also hold points."""
    return path.is_dir() or is_picture(path) or bool(IDX_NAME.search(path.name))


def find_pictures(path: Path, like: Layout, choices: FileChoices, progress: Progress) -> Found:
    if path.is_dir():
        pairs = [file for file in idx_files(path) if "image" in file.name.lower()]
        return _idx_folder(pairs, like, progress) if pairs else read_folder(path, like, progress)
    if is_picture(path):
        grey, (width, height), _ = read_picture(path, like.side)
        resized = f"The picture was resized from {width}×{height} to {len(grey)}×{len(grey)}."
        return Found(grey[None], [path.stem], Layout(len(grey)), (resized,) * ((height, width) != grey.shape))
    if path.suffix.lower() == ".npz":
        return read_npz(path, like, progress)
    if IDX_NAME.search(path.name):
        return read_idx_pair(path, like, progress)
    return read_pixel_table(path, like, choices, progress)


def _idx_folder(files: list[Path], like: Layout, progress: Progress) -> Found:
    """As MNIST is downloaded: a pair for training, and perhaps one for testing."""
    tests = [file for file in files if any(word in file.name.lower() for word in ("t10k", "test"))]
    first = next((file for file in files if file not in tests), files[0])
    found = read_idx_pair(first, like, lambda share: progress(0.85 * share))
    if not tests or first in tests:
        return found._replace(notes=(*found.notes, f"The pictures are those of {first.name!r}."))
    test = read_idx_pair(tests[0], found.layout, lambda share: progress(0.85 + 0.15 * share))
    names, said = found.names + test.names, f"It trains on {first.name!r}, and tests on {tests[0].name!r}."
    pixels = np.concatenate([found.pixels, test.pixels])
    return Found(
        pixels, names, found.layout, (*found.notes, said), 0, np.arange(len(names)) >= len(found.names)
    )


def read_file(path: Path, learner: Any, choices: FileChoices, progress: Progress) -> Loaded[ImagesScene]:
    found = find_pictures(path, Layout(), choices, progress)
    pictures, names = _labelled(found, ())
    entry = ModelEntry(learner or create("filter" if is_picture(path) else "cnn"))
    scene = ImagesScene((entry,), pictures, names, first_pad(pictures))
    return Loaded(scene, found.skipped, (), (*found.notes, *_lone_classes(pictures, names)), found.layout)


def read_test_file(loaded: Loaded[ImagesScene], path: Path, choices: FileChoices) -> Loaded[ImagesScene]:
    scene = loaded.scene
    found = find_pictures(path, loaded.layout or Layout(scene.pictures.side), choices, lambda _: checkpoint())
    test, names = _labelled(found, scene.class_names)
    if test.test.any():  # it has a test part of its own
        test = test.taken(test.test)
    training = scene.pictures.taken(~scene.pictures.test)
    strange = [names[label] for label in np.setdiff1d(test.labels, training.labels)]
    if len(strange) == len(np.unique(test.labels)):
        raise UserError(f"None of its classes, such as {strange[0]!r}, is among the training pictures.")
    notes = [*of_test_file(found.notes)]
    if strange:
        notes.append(
            f"No training picture is of the class {', '.join(map(repr, strange))}, so those count as wrong."
        )
    pictures = training.joined(replace(test, test=np.ones(len(test), bool)))
    scene = replace(with_pictures(scene, pictures), class_names=names)
    return loaded._replace(scene=scene, notes=(*loaded.notes, *notes))


def _lone_classes(pictures: PictureSet, names: tuple[str, ...]) -> list[str]:
    """Among larger classes, one of a single picture is usually a mistyped label."""
    counts = np.bincount(pictures.labels)
    lone = [names[label] for label in np.flatnonzero(counts == 1)]
    note = f"Only one picture is labelled {listed(lone)}. Check the spelling."
    return [note] if lone and np.median(counts) >= 3 else []


def _labelled(found: Found, known: tuple[str, ...]) -> tuple[PictureSet, tuple[str, ...]]:
    own = [name[:MAX_NAME].encode(errors="replace").decode().strip() or "unnamed" for name in found.names]
    names = (*known, *in_order(set(own) - set(known)))
    if len(names) > MAX_CLASSES:
        raise UserError(f"There are {len(names):,} classes, and the limit is {MAX_CLASSES}.")
    places = {name: place for place, name in enumerate(names)}
    test = np.zeros(len(own), bool) if found.test is None else found.test
    return PictureSet(found.pixels, np.array([places[name] for name in own]), test), names
