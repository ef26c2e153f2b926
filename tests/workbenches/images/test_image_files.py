"""Pictures in every form give the same set, and what cannot be read is named."""

import gzip
import json
import struct
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import io as matlab

from playground.cli import main
from playground.files.scene_file import read_scene, scene_bytes, scene_from_json
from playground.limits import UserError
from playground.resources import ASSETS
from playground.workbenches.images import edits
from playground.workbenches.images.files.picture_file import read_picture
from playground.workbenches.images.files.pixel_table import pictures_csv
from playground.workbenches.images.workbench import WORKBENCH

DIGITS = edits.sample_scene("digits").pictures
PIXELS, LABELS = DIGITS.pixels[:30], DIGITS.labels[:30]
FLAT = PIXELS.reshape(30, -1)
SUMS = {
    "digits": 13729983,
    "shapes": 8129306,
    "centred-shapes": 2933722,
    "ten-letters": 12891402,
    "few-letters": 6767842,
}
CORNER = np.kron([[0, 255], [255, 255]], np.ones((4, 4))).astype(np.uint8)  # dark at the top left


def read(path, progress=lambda _: None, **choices):
    return WORKBENCH.importer.read_file(path, None, choices, progress)


def assert_holds_the_digits(loaded):
    scene = loaded.scene
    names = [int(scene.class_names[label]) for label in scene.pictures.labels]
    found = sorted(zip(names, scene.pictures.pixels.tolist(), strict=True))
    assert found == sorted(zip(LABELS.tolist(), PIXELS.tolist(), strict=True))


def table(folder, rows, header=(), separator=",", name="digits.csv"):
    lines = [separator.join(map(str, row)) for row in ([header, *rows] if header else rows)]
    (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / name


def idx(folder, prefix="train", packed=False):
    for name, array in (("labels-idx1", LABELS), ("images-idx3", PIXELS)):
        data = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + array.tobytes()
        path = folder / f"{prefix}-{name}-ubyte{'.gz' if packed else ''}"
        path.write_bytes(gzip.compress(data) if packed else data)
    return path


def npz(folder, **arrays):
    np.savez(folder / "digits.npz", **arrays)
    return folder / "digits.npz"


def npy(folder, **arrays):
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    return with_apple_files(folder)


def mat(folder, **arrays):
    matlab.savemat(folder / "digits.mat", arrays)
    return folder / "digits.mat"


def with_apple_files(folder):
    for path in list(folder.iterdir()):
        path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7 Mac OS X")
    return folder


def class_folders(folder):
    for number, (pixels, label) in enumerate(zip(PIXELS, LABELS, strict=True)):
        (folder / str(label)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(folder / str(label) / f"{number}.PNG")
    return folder


NAMES = [f"p{number}" for number in range(64)]
FORMS = {
    "label first": lambda f: table(f, np.c_[LABELS, FLAT]),
    "label last": lambda f: table(f, np.c_[FLAT, LABELS], separator=" ", name="digits.tra"),
    "with ids": lambda f: table(f, np.c_[range(30), LABELS, FLAT], ["id", "label", *NAMES], ";"),
    "from 0 to 1": lambda f: table(f, np.c_[FLAT / 255, LABELS], [*NAMES, "target"]),
    "sorted by name, with a further column": lambda f: table(
        f, np.c_[LABELS, FLAT[:, np.argsort(NAMES)], LABELS % 2], ["Label", *sorted(NAMES), "writer"]
    ),
    "with ids and no header": lambda f: table(f, np.c_[range(30), LABELS, FLAT]),
    "idx": idx,
    "idx, gzipped": lambda f: idx(f, packed=True),
    "idx, by its labels": lambda f: idx(f).with_name("train-labels-idx1-ubyte"),
    "npz": lambda f: npz(f, images=PIXELS, labels=LABELS),
    "npz, flat and one-hot": lambda f: npz(f, X=FLAT / 127.5 - 1, Y=np.eye(10)[LABELS]),
    "npz, channels first": lambda f: npz(f, arr_0=PIXELS[:, None].repeat(3, 1), arr_1=LABELS.astype(str)),
    "one-hot last": lambda f: table(f, np.c_[FLAT, np.eye(10)[LABELS]], separator=" ", name="digits.data"),
    "one-hot first": lambda f: table(
        f, np.c_[np.eye(10, dtype=int)[LABELS], FLAT], [*(f"is_{d}" for d in range(10)), *NAMES]
    ),
    "idx, beside the files of macOS": lambda f: with_apple_files(idx(f).parent),
    "npz, ink in the alpha channel": lambda f: npz(f, x=np.stack([0 * PIXELS] * 3 + [PIXELS], -1), y=LABELS),
    "npy for each class": lambda f: npy(f, **{f"numpy_bitmap_{d}": FLAT[d == LABELS] for d in range(10)}),
    "npz, an array for each class": lambda f: npz(f, **{str(d): PIXELS[d == LABELS] for d in range(10)}),
    "npy of pictures and of labels": lambda f: npy(f, X=PIXELS, y=LABELS),
    "npy, by its pictures": lambda f: (
        npy(f, x_train=FLAT, y_train=LABELS, y_test=LABELS[::-1]) / "x_train.npy"
    ),
    "npy as a table": lambda f: npy(f, digits=np.c_[LABELS, FLAT]) / "digits.npy",
    "mat": lambda f: mat(f, X=FLAT, y=LABELS[:, None]),
    "mat, a column for each picture": lambda f: mat(f, data=FLAT.T, label=LABELS[None]),
    "mat, in colour and counted last": lambda f: mat(
        f, X=np.stack([PIXELS] * 3).transpose(2, 3, 0, 1), y=LABELS
    ),
    "mat, in structs": lambda f: mat(
        f, set={"train": {"images": FLAT, "labels": LABELS, "writers": LABELS * 0}}
    ),
    "mat as a table": lambda f: mat(f, digits=np.c_[LABELS, FLAT]),
    "folders": lambda f: class_folders(f / "digits"),
    "folders, wrapped by unzipping": lambda f: class_folders(f / "outer" / "digits").parent,
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_pictures(form, tmp_path):
    assert_holds_the_digits(read(FORMS[form](tmp_path)))


@pytest.mark.parametrize("form", ["label first", "idx", "npz", "folders"])
def test_reading_reports_progress_and_can_be_cancelled(form, tmp_path):
    class Cancelled(BaseException):
        pass

    def cancel(share):
        assert 0 <= share <= 1
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        read(FORMS[form](tmp_path), cancel)


def test_a_files_own_test_part_is_held_out(tmp_path):
    for name in ("train", "test"):
        class_folders(tmp_path / "split" / name)
    (mnist := tmp_path / "mnist").mkdir()
    idx(mnist, "train"), idx(mnist, "t10k", packed=True)
    keras = npz(tmp_path, x_train=PIXELS, y_train=LABELS, x_test=PIXELS, y_test=LABELS)
    for path in (tmp_path / "split", mnist, keras):
        test = read(path).scene.pictures.test
        assert (len(test), test.sum()) == (60, 30)


def test_a_test_file_is_scaled_and_named_like_the_training_file(tmp_path):
    loaded = read(npz(tmp_path, x=PIXELS / 255 * 16, y=LABELS))
    dim = PIXELS[7:9] // 2
    scene = WORKBENCH.importer.read_test_file(
        loaded, npz(tmp_path, x=dim / 255 * 16, y=LABELS[7:9]), {}
    ).scene
    test = scene.pictures.taken(scene.pictures.test)
    assert test.pixels.tolist() == dim.tolist() and test.labels.tolist() == [7, 8]


def test_a_folder_says_what_it_changed_and_left_out(tmp_path):
    folder = class_folders(tmp_path / "digits")
    Image.new("RGB", (300, 200), "red").save(folder / "0" / "photo.jpg")
    (folder / "1" / "cut.png").write_bytes((folder / "1" / "1.PNG").read_bytes()[:60])
    for name in ("2/notes.txt", ".DS_Store", "3/Thumbs.db", "3/._3.PNG"):
        (folder / name).write_text("not a picture", encoding="utf-8")
    loaded = read(folder)
    assert (len(loaded.scene.pictures), loaded.skipped) == (31, 1)
    assert loaded.notes == (
        "Files left out because they are damaged or too large: '1/cut.png'.",
        "1 of 31 pictures were resized to 8×8.",
        "1 of 31 pictures were turned from colour to grey.",
        "Files left out because they are not pictures: '2/notes.txt'.",
    )


def test_pictures_are_read_as_a_viewer_shows_them(tmp_path):
    upright, exif, black = Image.fromarray(CORNER), Image.Exif(), np.zeros_like(CORNER)
    exif[0x0112] = 6  # a phone held upright
    upright.resize((64, 64), Image.Resampling.NEAREST).rotate(90).save(tmp_path / "phone.jpg", exif=exif)
    upright.convert("CMYK").save(tmp_path / "print.jpg", quality=100)
    upright.convert("P").save(tmp_path / "palette.png")
    Image.fromarray(np.dstack([black, black, black, 255 - CORNER])).save(tmp_path / "transparent.png")
    Image.fromarray(CORNER.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    for path in tmp_path.iterdir():
        assert np.abs(read_picture(path, 8).grey - CORNER.astype(int)).max() < 30, path.name


def test_rows_with_a_gap_are_counted_and_the_first_is_named(tmp_path):
    rows = [*np.c_[LABELS, FLAT].tolist(), [3, "", *FLAT[0, 1:]]]
    loaded = read(table(tmp_path, rows, ["label", *NAMES]))
    assert_holds_the_digits(loaded)
    assert loaded.skipped == 1 and "32" in loaded.notes[-1]


def test_a_mistyped_label_is_pointed_out(tmp_path):
    loaded = read(npz(tmp_path, x=PIXELS, y=["Cat", *["cat"] * 14, *["dog"] * 15]))
    assert loaded.notes == ("Only one picture is labelled 'Cat'. Check the spelling.",)


def written(path, data):
    path.write_bytes(data)
    return path


REFUSED = {
    "no labels": lambda f: table(f, FLAT),
    "square number of pixels": lambda f: table(f, FLAT[:, :60]),
    "first or the last column": lambda f: table(f, np.c_[LABELS, FLAT[:, 1:], LABELS[::-1]]),
    "Any of 'age', 'mood'": lambda f: table(f, np.c_[LABELS, LABELS, FLAT], ["age", "mood", *NAMES]),
    '"p0" is empty': lambda f: table(f, [[1, "", *row[1:]] for row in FLAT], ["label", *NAMES]),
    "not unpickled": lambda f: npz(f, x=PIXELS, y=np.array([{}] * 30)),
    "as many labels": lambda f: npz(f, x=PIXELS, y=LABELS[:9]),
    "30 classes": lambda f: npz(f, x=PIXELS, y=np.arange(30)),
    "Picture 1 has a pixel that is missing": lambda f: npz(f, x=PIXELS * np.nan, y=LABELS),
    "limit is 70,000": lambda f: written(idx(f), struct.pack(">HBB3I", 0, 8, 3, 10**9, 28, 28)),
    "MB unpacked": lambda f: written(idx(f), struct.pack(">HBB3I", 0, 8, 3, 9, 10**5, 10**5)),
    "cut short": lambda f: written(idx(f), idx(f).read_bytes()[:-1]),
    "needs its file of labels": lambda f: idx(f).rename(f / "other-images-idx3-ubyte"),
    "for each class": lambda f: f,
    "open their folder": lambda f: npy(f, cat=FLAT, butterfly=FLAT) / "cat.npy",
    "arrays for 21 classes": lambda f: npy(f, **{f"c{at}": FLAT for at in range(21)}),
    "but it holds 'x_test": lambda f: npy(f, x_train=PIXELS, x_test=PIXELS),
    "'cat.jpg': it is damaged": lambda f: written(f / "cat.jpg", b"<html>"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_what_cannot_be_read_is_refused_with_its_cause(cause, tmp_path):
    with pytest.raises(UserError, match=cause):
        read(REFUSED[cause](tmp_path))


@pytest.mark.parametrize("form", ["idx", "idx, gzipped", "npz", "npy, by its pictures", "picture"])
def test_a_damaged_file_is_read_or_refused_in_one_line(form, tmp_path):
    path = FORMS[form](tmp_path) if form in FORMS else class_folders(tmp_path) / "0" / "0.PNG"
    whole, rng, refused = np.fromfile(path, np.uint8), np.random.default_rng(0), 0
    for _ in range(150):
        data, refused = whole.copy(), refused + 1
        data[rng.integers(-min(len(data), 130), min(len(data), 130), 2)] = rng.integers(256, size=2)
        with suppress(UserError):
            read(written(path, data.tobytes()))
            refused -= 1
    assert refused > 3


def test_exported_pictures_come_back_with_their_split(tmp_path):
    scene = edits.sample_scene("centred-shapes")
    back = read(written(tmp_path / "shapes.csv", pictures_csv(scene).encode())).scene
    assert np.array_equal(back.pictures.pixels, scene.pictures.pixels)
    assert np.array_equal(back.pictures.test, scene.pictures.test)
    assert [back.class_names[label] for label in back.pictures.labels[:4]] == list(scene.class_names)


def test_fit_reads_a_folder_and_a_test_file_of_another_form(tmp_path, capsys):
    files = [str(class_folders(tmp_path / "digits")), "--test", str(idx(tmp_path))]
    assert main(["fit", *files, "--model", "cnn", "--set", "epochs=80", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["rows"], report["classes"]["7"], report["test_error"]) == (30, 3, 0)


def test_a_scene_of_format_2_opens_whole():
    path = Path(__file__).with_name("fixtures") / "format-2.playground"
    scene = read_scene(path)
    assert scene.pictures.pixels.tolist() == PIXELS[:4].tolist() and scene.rows(test=True).tolist() == [3]
    assert (scene.class_names, scene.per_class, scene.pad.shift) == (("nought", "1", "2", "3"), 2, (1, -2))
    assert scene.pad.strokes == (((0.2, 0.1), (0.8, 0.9)),) and scene.kept.fit(scene.models[0].learner)
    assert scene_from_json(json.loads(scene_bytes(scene))) == scene


def test_generated_samples_never_change_since_scenes_only_name_them():
    sums = {key: int(edits.sample_scene(key).pictures.pixels.sum()) for key in SUMS}
    assert sums == pytest.approx(SUMS, rel=1e-5)


def test_the_stored_samples_are_small_and_credited():
    files = list((ASSETS / "data").glob("*.npz"))
    credits = (ASSETS / "data" / "CREDITS.md").read_text(encoding="utf-8")
    assert sum(file.stat().st_size for file in files) < 3e6 and all(file.name in credits for file in files)


def test_a_noisy_first_pixel_is_not_taken_for_the_label_of_a_few_pictures(tmp_path):
    rows = [[24 + 30 * at, (at * 5) % 7, *[0] * 61, 200 * (at % 2) + at, at % 2] for at in range(6)]
    with pytest.raises(UserError, match="first or the last column"):
        read(table(tmp_path, rows))
    assert read(table(tmp_path, rows), label="65").scene.class_names == ("0", "1")
