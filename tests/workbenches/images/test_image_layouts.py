"""Sets of pictures as they are published: their folders, the order of their pixels, and their depth."""

import numpy as np
import pytest
from PIL import Image

from playground.cli import main
from playground.limits import UserError
from playground.workbench.registry import workbench_for_file
from playground.workbenches.images.files import arrays
from playground.workbenches.images.files.picture_file import read_picture
from playground.workbenches.images.workbench import WORKBENCH
from tests.workbenches.images.test_image_files import (
    CORNER,
    FLAT,
    LABELS,
    PIXELS,
    assert_holds_the_digits,
    class_folders,
    idx,
    mat,
    npy,
    npz,
    read,
    table,
)


def folder_of(root, paths, pixels=CORNER):
    for path in paths.split():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(root / path)
    return root


def split_of(loaded):
    pictures, names = loaded.scene.pictures, loaded.scene.class_names
    return tuple(
        sorted(names[at] for at in pictures.labels[rows]) for rows in (~pictures.test, pictures.test)
    )


@pytest.mark.parametrize(
    ("training", "test", "further"),
    [
        ("training_set", "test_set", ""),
        ("Training", "TestData", "single_prediction/1.png"),
        ("pets/train", "pets/validation", ""),
        ("training_set/training_set", "test_set/test_set", ""),
        ("seg_train/seg_train", "seg_test/seg_test", "seg_pred/seg_pred/1.png"),
        ("train", "val", "test/1.png"),
        ("train", "valid", "test/unknown/1.png"),
        ("train", "test", "val/cat/1.png"),
    ],
)
def test_the_folders_of_parts_are_not_classes(training, test, further, tmp_path):
    paths = (
        f"{training}/cat/1.png {training}/cat/2.png {training}/dog/1.png {test}/cat/3.png {test}/dog/3.png"
    )
    loaded = read(folder_of(tmp_path, f"{paths} {further}"))
    assert split_of(loaded) == (["cat", "cat", "dog"], ["cat", "dog"])
    assert further in " ".join(loaded.notes)


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        ("train/1.png car/1.png", (["car", "train"], [])),
        ("train_station/in/1.png beach/1.png", (["beach", "train_station"], [])),
        ("train/cat.0.png train/dog.0.png test1/1.png", (["cat", "dog"], [])),
        ("train/cat.0.png train/dog.0.png test/dog.1.png test/cat_2.png", (["cat", "dog"], ["cat", "dog"])),
        ("great_dane_1.png pug_1.png pug_2.png", (["great_dane", "pug", "pug"], [])),
    ],
)
def test_classes_come_from_folders_or_else_from_file_names(paths, expected, tmp_path):
    assert split_of(read(folder_of(tmp_path, paths))) == expected


def test_parts_without_classes_are_refused(tmp_path):
    with pytest.raises(UserError, match="for each class"):
        read(folder_of(tmp_path, "training_set/1.png test_set/1.png"))


def test_parts_with_unknown_names_are_pointed_out(tmp_path):
    loaded = read(folder_of(tmp_path, "lernen/a/1.png lernen/b/1.png prüfen/a/1.png prüfen/b/1.png"))
    assert "each holds the folders 'a', 'b'" in loaded.notes[0] and "--test" in loaded.notes[0]


BY_COLUMNS = PIXELS.transpose(0, 2, 1).reshape(len(PIXELS), -1)


def test_pictures_that_are_stored_by_columns_can_be_transposed(tmp_path):
    matlab, text = mat(tmp_path, X=BY_COLUMNS, y=LABELS), table(tmp_path, np.c_[LABELS, BY_COLUMNS])
    assert "--transpose" in read(matlab).notes[0] and "--transpose" in read(text).remarks[0]
    assert "--transpose" in read(idx(tmp_path, "emnist-digits-train")).notes[0]
    for path in (matlab, text):
        assert_holds_the_digits(loaded := read(path, transpose="yes"))
        assert not loaded.notes
    for test in (text, class_folders(tmp_path / "upright")):
        scene = WORKBENCH.importer.read_test_file(loaded, test, {"transpose": "yes"}).scene
        assert sorted(scene.pictures.pixels[scene.pictures.test].tolist()) == sorted(PIXELS.tolist())


def test_a_folder_of_several_idx_sets_tests_on_the_set_that_it_trains_on(tmp_path):
    for name in ("a-test", "b-test", "b-train", "c-train"):
        idx(tmp_path, name)
    notes = " ".join(read(tmp_path).notes)
    assert "tests on 'b-test-images" in notes and "'c-train-images" in notes


def test_large_files_for_each_class_are_read_up_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(arrays, "MAX_PICTURES", 8)
    loaded = read(npy(tmp_path, bitmap_train=FLAT, bitmap_tram=np.asfortranarray(FLAT[10:])))
    assert split_of(loaded) == (["train"] * 4 + ["tram"] * 4, []) and "first 4 pictures" in loaded.notes[1]
    assert loaded.scene.pictures.pixels.tolist() == [*PIXELS[:4].tolist(), *PIXELS[10:14].tolist()]


def test_arrays_for_each_class_can_have_parts(tmp_path):
    loaded = read(mat(tmp_path, train0=FLAT[:2], train1=FLAT[2:5], test0=FLAT[5:7], test1=FLAT[7:9]))
    assert split_of(loaded) == ([*"00111"], [*"0011"])


@pytest.mark.parametrize("bits", [10, 12, 16])
@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_deep_pictures_fill_the_greys_and_stay_comparable(bits, suffix, tmp_path):
    bright = np.where(CORNER, 2**bits - 1, 0).astype(np.uint16)
    folder_of(tmp_path, f"bright/1.{suffix}", bright), folder_of(tmp_path, f"dim/1.{suffix}", bright // 5)
    assert read(tmp_path).scene.pictures.pixels.max(axis=(1, 2)).tolist() == pytest.approx([255, 51], abs=1)
    assert read_picture(tmp_path / "bright" / f"1.{suffix}").grey.tolist() == CORNER.tolist()


def test_an_almost_black_set_is_brightened_and_its_test_set_with_it(tmp_path):
    loaded = read(folder_of(tmp_path / "a", "x/1.png y/1.png", CORNER // 17))
    scene = WORKBENCH.importer.read_test_file(
        loaded, folder_of(tmp_path / "b", "x/1.png", CORNER // 51), {}
    ).scene
    assert scene.pictures.pixels.max(axis=(1, 2)).tolist() == [255, 255, 85]


@pytest.mark.parametrize("ink", [(0, 0, 0), (255, 255, 255), (215, 215, 215), (255, 255, 0), (0, 0, 255)])
def test_ink_that_is_only_in_the_alpha_channel_is_seen(ink, tmp_path):
    rgba = np.dstack([np.full((8, 8, 3), ink, np.uint8), CORNER])
    folder_of(tmp_path / "files", "a/1.png b/1.tif", rgba)
    for path in (tmp_path / "files", npz(tmp_path, x=[rgba, rgba], y=[0, 1])):
        for picture in read(path).scene.pictures.pixels.astype(int):
            assert abs(picture[0, 0] - picture[-1, -1]) > 200


@pytest.mark.parametrize("name", ["stack.tif", "film.gif"])
def test_further_pages_are_mentioned(name, tmp_path):
    first, *others = map(Image.fromarray, (CORNER, CORNER[::-1]))
    first.save(folder_of(tmp_path, "a/1.png") / "a" / name, save_all=True, append_images=others)
    for path in (tmp_path, tmp_path / "a" / name):
        loaded = read(path)
        assert loaded.scene.pictures.pixels[-1].tolist() == CORNER.tolist()
        assert "Only the first page" in loaded.notes[-1] and name in loaded.notes[-1]


@pytest.mark.parametrize("shown", ["points", "ratings", "worlds"])
def test_a_stack_of_pictures_is_opened_by_images(shown, tmp_path):
    stacks = npz(tmp_path, x=PIXELS, y=LABELS), mat(tmp_path, x=PIXELS, y=LABELS)
    assert {workbench_for_file(path, shown).key for path in stacks} == {"images"}
    assert workbench_for_file(npz(tmp_path, x=FLAT, y=LABELS), shown).key != "images"
    (tmp_path / "digits.npz").write_bytes(b"PK")
    assert workbench_for_file(tmp_path / "digits.npz", shown).key != "images"


def test_a_model_for_points_is_told_that_the_file_holds_pictures(tmp_path, capsys):
    assert main(["fit", str(npz(tmp_path, x_train=PIXELS, y_train=LABELS)), "--model", "knn"]) == 2
    assert "a model for images" in capsys.readouterr().err


def test_a_header_that_begins_with_numbers_can_be_declared(tmp_path):
    header = [*range(10), *(f"p{at}" for at in range(64))]
    assert_holds_the_digits(read(table(tmp_path, np.c_[np.eye(10)[LABELS], FLAT], header), header="yes"))


def test_test_pictures_that_are_also_training_pictures_are_counted(tmp_path):
    path = npz(tmp_path, x_train=PIXELS, y_train=LABELS, x_test=PIXELS[:2], y_test=LABELS[:2])
    loaded = workbench_for_file(path).importer.read_file(path, None, {}, lambda _: None)
    split = workbench_for_file(path).held_out.split(loaded.scene, loaded.scene.models[0])
    assert "repeats 2 of the 2 test examples" in split.overlap_note()
